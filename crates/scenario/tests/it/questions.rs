//! Named questions give what the typed calls give.

use defilade::layers::{Combat, Faction, Strength};
use defilade::prelude::*;
use defilade::query::answers;
use defilade_scenario::{Answer, Asker, Board, Scratch, Unit};

use crate::game::{self, RULES, frame, play, rules, terrain};

fn board_asking(query: &str) -> Board {
    let mut board =
        Board::new(&rules(&format!("{RULES}[queries]\nq = {{ {query} }}")), terrain()).unwrap();
    play(&mut board, 0..6);
    board
}

#[test]
fn a_unit_asks_from_its_own_place_and_side_and_leaves_itself_out() {
    let mut board =
        board_asking("ask = 'best', walk = 4, weights = { fire.own = 1, fire.enemy = -0.5 }");
    play(&mut board, 6..10);
    let (stack, fire) = (board.stack(), board.stack().find::<Combat>("fire").unwrap());
    let ids: Vec<_> = board.units().map(|unit| unit.id()).collect();
    let many = board.ask_many(&mut Scratch::new(), "q", ids.iter().copied()).unwrap();
    for (&id, answer) in ids.iter().zip(many) {
        // What it reads is what there would be without it.
        let mut without = Board::new(&rules(RULES), terrain()).unwrap();
        without.sync(frame(9).into_iter().filter(|unit| unit.id() != id), game::TICK).unwrap();
        let side = Faction(u8::from(board.unit(id).unwrap().faction() == Some("blue")));
        let recipe = Recipe::of(fire.channel(Strength::own(side)))
            .plus(fire.channel(Strength::enemy(side)), -0.5);
        let area = Area::walk(board.terrain(), board.position(id).unwrap(), 4.0);
        let expected = recipe.best(without.stack(), &area).unwrap();
        assert_eq!((answer.spot(), board.ask("q", id).unwrap().spot()), (expected, expected));
    }
    assert!(stack[fire].units().count() > 4);
}

#[test]
fn each_ready_answer_is_the_librarys() {
    let (from, target, sight) = ([9, 6], [12, 8], Sight::new(5.0));
    let plain = board_asking("ask = 'chokes'");
    let (stack, area) = (plain.stack(), &Area::disc(plain.terrain(), from, 6.0));
    let [enemy, own, crowd, friends, noise, unseen] = [
        "fire.red.enemy",
        "fire.red.own",
        "bodies.red.enemy",
        "bodies.red.own",
        "noise",
        "eyes.red.unseen-for",
    ]
    .map(|name| stack.resolve(name).unwrap());
    let foes = plain.units().filter(|unit| unit.faction() == Some("blue"));
    let foes: Vec<_> = foes.map(|unit| plain.position(unit.id()).unwrap()).collect();
    let viewers: Vec<_> = foes.iter().map(|&at| (at, Sight::new(3.0))).collect();
    let route = |it: Option<Route>| Answer::Route(Box::new(it.unwrap()));
    for (query, expected) in [
        (
            "'safest-cell', threat = 'noise'",
            answers::safest_cell(stack, area, noise).map(Answer::Spot),
        ),
        (
            "'out-of-fire', threat = 'fire.enemy'",
            answers::out_of_fire(stack, area, enemy).map(Answer::Cells),
        ),
        (
            "'out-of-reach', chasers = 'enemies', chaser_walk = 2",
            answers::out_of_reach(stack, area, &foes, Class::WALKING, 2.0).map(Answer::Cells),
        ),
        (
            "'uncrowded', crowd = 'noise', at_most = 0.5",
            answers::uncrowded(stack, area, noise, 0.5).map(Answer::Cells),
        ),
        (
            "'cover', viewers = 'enemies', sight = 3",
            answers::cover(stack, area, &viewers).map(Answer::Spot),
        ),
        (
            "'kiting-spot', threat = 'noise', weapon = 5",
            answers::kiting_spot(stack, area, noise, target, sight).map(Answer::Spot),
        ),
        (
            "'ambush-spot', exposure = 'noise', place = 'target', sight = 5, caution = 2",
            answers::ambush_spot(stack, area, noise, &[target], sight, 2.0).map(Answer::Spot),
        ),
        (
            "'blast-center', enemies = 'bodies.enemy', friends = 'bodies.own', blast = 2",
            answers::blast_center(stack, area, crowd, friends, 2.0, 1.0).map(Answer::Spot),
        ),
        (
            "'most-crowded', crowd = [{ add = 'noise' }, 'invert']",
            answers::most_crowded(stack, area, Recipe::of(noise).invert()).map(Answer::Spot),
        ),
        (
            "'flanking-route', threat = 'noise', weapon = 2, caution = 3",
            answers::flanking_route(stack, area, noise, target, Sight::new(2.0), 3.0).map(route),
        ),
        (
            "'front-cells', ours = 'fire.own', theirs = 'noise'",
            answers::front_cells(stack, area, own, noise).map(Answer::Cells),
        ),
        (
            "'front-lines', ours = 'fire.own', theirs = 'noise'",
            answers::front_lines(stack, area, own, noise).map(Answer::Lines),
        ),
        (
            "'control', sides = ['fire.own', 'noise']",
            answers::control(stack, area, [own, noise]).map(Answer::Counts),
        ),
        (
            "'weak-spot', worth = 'noise', strength = 'fire.enemy'",
            answers::weak_spot(stack, area, noise, enemy).map(Answer::Spot),
        ),
        (
            "'most-threatened', worth = 'noise', threat = 2",
            answers::most_threatened(stack, area, noise, 2.0).map(Answer::Spot),
        ),
        (
            "'nearest-influence', influence = 'noise', above = 1",
            answers::nearest_influence(stack, area, noise, 1.0).map(Answer::Spot),
        ),
        (
            "'scouting-spot', unseen_for = 'eyes.unseen-for'",
            answers::scouting_spot(stack, area, unseen).map(Answer::Spot),
        ),
        (
            "'expansion-site', resources = 'noise', risk = 'fire.enemy'",
            answers::expansion_site(stack, area, noise, enemy, 1.0).map(Answer::Spot),
        ),
    ] {
        let board = board_asking(&format!("radius = 6, ask = {query}"));
        let found =
            board.ask("q", Asker::at(from).with_faction("red").with_target(target)).unwrap();
        match (found, expected.unwrap()) {
            (Answer::Route(found), Answer::Route(expected)) => assert_eq!(found, expected),
            (found, expected) => {
                assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{query}")
            }
        }
    }
}

#[test]
fn each_shape_and_filter_is_the_librarys() {
    let (terrain, from, other) = (terrain(), [9, 6], [12, 8]);
    let (sight, disc) = (Sight::new(4.0), || Area::disc(&terrain, from, 5.0));
    let plain = board_asking("ask = 'chokes'");
    let noise = plain.stack().resolve("noise").unwrap();
    for (keys, area) in [
        ("radius = 5, inner = 3", Area::ring(&terrain, from, 3.0, 5.0)),
        ("radius = 5, cone = 90, facing = 45", Area::cone(&terrain, from, 5.0, 45.0, 90.0)),
        (
            "seen = { radius = 4, cone = 90 }, facing = 180",
            Area::seen(&terrain, from, sight.with_cone(180.0, 90.0)),
        ),
        ("cells = [[12, 8], [9, 6]]", Area::list(&terrain, &[from, other])),
        ("radius = 5, with_walls = true", disc().with_walls()),
        (
            "radius = 5, filters = [{ layer = 'noise', at_least = 0.5 }]",
            disc().with_filter(Filter::range(noise, 0.5..)),
        ),
        (
            "radius = 5, filters = [{ distance_from = [12, 8], at_most = 3 }]",
            disc().with_filter(Filter::distance(other, ..=3.0)),
        ),
        (
            "radius = 5, filters = [{ seen_from = [12, 8], sight = 4 }]",
            disc().with_filter(Filter::seen_from(other, sight)),
        ),
        (
            "radius = 5, filters = [{ hidden_from = [[12, 8]], sight = 4 }]",
            disc().with_filter(Filter::hidden_from(other, sight)),
        ),
        (
            "radius = 5, target = [12, 8], filters = [{ sees = 'target', sight = 4 }]",
            disc().with_filter(Filter::sees(other, sight)),
        ),
        (
            "radius = 5, filters = [{ blind_to = [12, 8], sight = 4 }]",
            disc().with_filter(Filter::blind_to(other, sight)),
        ),
    ] {
        let found =
            board_asking(&format!("ask = 'best', weights = {{}}, {keys}")).area("q", from).unwrap();
        let expected: Vec<_> =
            Recipe::new().scores(plain.stack(), &area).unwrap().iter().map(|it| it.at).collect();
        assert!(!expected.is_empty() && found == Some(expected), "{keys}");
    }
}

#[test]
fn a_route_goes_to_the_games_target_or_to_the_askers_own_choice() {
    let text = "[queries]
        calm = { ask = 'best', walk = 6, weights.noise = -1 }
        flee = { ask = 'path', to = 'calm', avoid.noise = 1 }
        go = { ask = 'path', atlas = true }";
    let mut board = Board::new(&rules(&format!("{RULES}{text}")), terrain()).unwrap();
    play(&mut board, 0..2);
    let chosen = board.ask("calm", [1, 0]).unwrap().spot().unwrap().at;
    assert_eq!(board.ask("flee", [1, 0]).unwrap().route().unwrap().end(), chosen);
    assert_eq!(
        board.ask("go", Asker::at([1, 0]).with_target([3, 0])).unwrap().route().unwrap().cost(),
        2.0
    );
    for (error, cause) in [
        (board.ask("go", [1, 0]), "queries.go: missing key `to`"),
        (board.ask("calm", Asker::default()), "need `from`"),
        (board.ask("clam", [1, 0]), "unknown question `clam`; did you mean `calm`?"),
        (board.ask("calm", 77), "unit 77: it is not on the board"),
        (board.ask("calm", [-1, 0]), "off the map"),
    ] {
        let message = error.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_empty_choice_differs_from_an_answer_of_another_kind() {
    let count = |query| board_asking(query).ask("q", [9, 6]).unwrap().spots().map(<[_]>::len);
    assert_eq!(count("ask = 'best', weights = {}, count = 3"), Some(3));
    assert_eq!(count("ask = 'best', weights = {}, cells = []"), Some(0));
    assert_eq!(count("ask = 'visible', radius = 2"), None);
}

/// Nine cells in a row, with a red unit at each of 1 and 3, and a blue one at 7 that faces them.
fn row_of_three(queries: &str) -> Board {
    let text = format!(
        "factions.names = ['red', 'blue']
        templates.near = {{ curve = 'linear', radius = 2 }}
        layers.fire.kind = 'combat'
        layers.eyes.kind = 'visibility'
        layers.known = {{ kind = 'fog', side = 'red', combat = 'fire', visibility = 'eyes' }}
        kinds.k.layers = {{ fire = {{ template = 'near', strength = 2 }}, eyes.radius = 9 }}
        [queries]
        {queries}"
    );
    let mut board = Board::new(&rules(&text), Terrain::new(Grid::squares(9, 1).unwrap())).unwrap();
    let units = [(1, "red"), (3, "red"), (7, "blue")]
        .map(|(x, side)| Unit::new(x as u64, "k", [x, 0]).with_faction(side).with_facing(180.0));
    board.sync(units, game::TICK).unwrap();
    board
}

#[test]
fn enemies_and_allies_are_the_other_units_with_their_facings() {
    for (filter, expected) in [
        ("distance_from = 'allies', at_most = 1", &[2, 3, 4][..]),
        ("distance_from = 'enemies', at_most = 1", &[6, 7, 8]),
        ("seen_from = 'enemies', sight = { radius = 2, cone = 90 }", &[5, 6, 7]),
        ("hidden_from = 'enemies', sight = { radius = 5, cone = 90 }", &[0, 1, 8]),
    ] {
        let board = row_of_three(&format!(
            "q = {{ ask = 'best', weights = {{}}, filters = [{{ {filter} }}] }}"
        ));
        let cells = board.area("q", 1).unwrap().unwrap();
        assert_eq!(cells.iter().map(|at| at[0]).collect::<Vec<_>>(), expected, "{filter}");
    }
}

#[test]
fn a_viewer_outside_an_area_counts_if_it_sees_into_it() {
    for area in ["radius = 2", "walk = 2", "seen = 2"] {
        let filters = "filters = [{ hidden_from = 'enemies', sight = 4 }]";
        let board =
            row_of_three(&format!("q = {{ ask = 'best', weights = {{}}, {area}, {filters} }}"));
        assert_eq!(board.area("q", 1).unwrap(), Some(vec![[0, 0], [1, 0], [2, 0]]), "{area}");
    }
}

#[test]
fn scores_cover_the_map_as_the_asker_reads_it() {
    let board = row_of_three(
        "alone = { ask = 'best', radius = 1, weights.fire.own = 1 }
        fogged = { ask = 'best', radius = 1, weights.known.own = 1 }
        all = { ask = 'best', weights.fire.own = 1, with_self = true }
        way = { ask = 'path', to = [0, 0], avoid.fire.enemy = 0.5 }
        plain = { ask = 'path', to = [0, 0] }",
    );
    let scores = |name| {
        let (field, grid) = (board.scores(name, 1).unwrap()?, board.terrain().grid());
        Some([0, 1, 2, 3, 7].map(|x| field.get(grid.cell([x, 0]).unwrap())))
    };
    assert_eq!([scores("alone"), scores("fogged")], [Some([0.0, 0.0, 1.0, 2.0, 0.0]); 2]);
    assert_eq!(scores("all"), Some([1.0, 2.0, 2.0, 2.0, 0.0]));
    assert_eq!([scores("way"), scores("plain")], [Some([0.0, 0.0, 0.0, 0.0, 1.0]), None]);
    assert_eq!([board.area("all", 1), board.area("way", 1)], [Ok(None), Ok(None)]);
    assert_eq!(board.explain("alone", 1, [2, 0]).unwrap().unwrap().score(), Some(1.0));
    assert!(board.explain("way", 1, [2, 0]).unwrap().is_none());
}

#[test]
fn what_the_game_says_of_an_asker_comes_before_its_unit() {
    let board = row_of_three(
        "hunt = { ask = 'best', weights.fire.enemy = 1, with_self = true }
        stay = { ask = 'best', recipe = [{ prefer_present = 1 }], present = [5, 0] }
        here = { ask = 'best', weights = {}, walk = 0 }",
    );
    let column = |name, asker: Asker| board.ask(name, asker).unwrap().spot().unwrap().at[0];
    assert_eq!(column("hunt", Asker::unit(1)), 7);
    assert_eq!(column("hunt", Asker::unit(1).with_faction("blue")), 1);
    assert_eq!(column("stay", Asker::unit(1)), 5);
    assert_eq!(column("stay", Asker::unit(1).with_present([8, 0])), 8);
    assert_eq!(column("here", Asker::unit(1)), 1);
    assert_eq!(column("here", Asker::unit(1).standing_at([4, 0])), 4);
}

#[test]
fn a_batch_of_any_question_gives_each_askers_own_answer() {
    for query in [
        "ask = 'best', weights.fire.enemy = -1, moves.points = 3",
        "ask = 'best', recipe = [{ add = { shots.radius = 6 } }], radius = 3, shooters = 'enemies', shooter_weapon = 6",
        "ask = 'best', weights = {}, radius = 3, pick = { margin = 1, seed = 4 }",
        "ask = 'best', weights.fire.enemy.against-self = 1, radius = 3",
        "ask = 'safest-cell', threat = 'fire.enemy', radius = 3",
        "ask = 'safest-cell', threat = 'fire.own', walk = 3",
        "ask = 'safest-cell', threat = [{ add = 'fire.enemy' }, { add = 'noise' }], radius = 3",
    ] {
        let board = board_asking(query);
        let ids = || board.units().map(|unit| unit.id());
        let many = board.ask_many(&mut Scratch::new(), "q", ids()).unwrap();
        let singly = ids().map(|id| board.ask("q", id).unwrap().spot());
        assert!(many.iter().map(Answer::spot).eq(singly), "{query}");
        assert!(many.iter().any(|it| it.spot().is_some()), "{query}");
    }
}

#[test]
fn a_prepared_question_is_the_named_one_until_a_reload() {
    let keys = "ask = 'best'\nradius = 3\nweights.noise = 1";
    let mut board = board_asking(&keys.replace('\n', ", "));
    let (prepared, scratch) = (board.prepare(keys).unwrap(), &mut Scratch::new());
    let found = prepared.ask_many(&board, scratch, [Asker::at([9, 6])]).unwrap()[0].spot();
    assert!(found.is_some() && found == board.ask("q", [9, 6]).unwrap().spot());
    let error = prepared.ask_many(&board, scratch, [Asker::default()]).unwrap_err();
    assert!(error.path().is_none() && !error.cause().contains("queries."), "{error}");
    board.reload(&rules(RULES)).unwrap();
    assert!(prepared.ask_many(&board, scratch, [Asker::at([9, 6])]).is_err());
}

#[test]
fn only_a_route_to_a_fixed_goal_can_be_watched() {
    let board = row_of_three(
        "way = { ask = 'path', to = [0, 0], avoid.fire.enemy = 0.5 }
        chase = { ask = 'path', goals = 'enemies' }",
    );
    let cell = board.terrain().grid().cell([7, 0]).unwrap();
    let danger = |name| board.danger_of_fixed_route(name, &Asker::unit(1)).map(|it| it.get(cell));
    assert_eq!([danger("way"), danger("chase")], [Some(1.0), None]);
}
