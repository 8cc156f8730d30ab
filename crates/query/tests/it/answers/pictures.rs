//! Each ready answer on one small battlefield. The asker is `@`.

use std::time::Duration;

use defilade_draw::Heat;
use defilade_grid::{Class, Field, Kind, Mix, Terrain};
use defilade_influence::{Curve, Influence, LayerRef, Reach, Source, Stack, Template};
use defilade_query::{Area, Spot, answers};
use defilade_testkit::drawn;
use defilade_vision::Sight;
use insta::assert_snapshot;

use super::Pos;

const ME: Pos = [6, 4];
const GUNS: [Pos; 2] = [[11, 3], [12, 6]];
const FRIENDS: [Pos; 3] = [ME, [2, 2], [3, 7]];
const CREEPS: [Pos; 7] = [[5, 3], [5, 5], [7, 4], [7, 5], [10, 6], [10, 7], [12, 7]];
const WALK: Reach = Reach::Walking(Class::WALKING);

struct Battlefield {
    terrain: Terrain,
    stack: Stack,
}

impl Battlefield {
    fn new() -> Self {
        let rows = "
            ..................
            ........#.........
            ........#.....##..
            ....#.............
            ....#.............
            ..................
            ........#.........
            ........#.....#...
            ........#.....#...";
        let terrain = drawn(Kind::Square8, rows);
        Self { stack: Stack::new(&terrain), terrain }
    }

    /// A layer with a source of strength 1 at each place.
    fn layer(&mut self, curve: Curve, radius: f32, reach: Reach, places: &[Pos]) -> LayerRef {
        let template = Template::new(curve, radius).unwrap().with_reach(reach);
        let mut layer = Influence::new(&self.terrain);
        for &at in places {
            layer.insert(Source::new(&template, at)).unwrap();
        }
        let layer = self.stack.add(self.stack.entries().len().to_string(), layer).unwrap();
        self.stack.update(&self.terrain, Duration::ZERO).unwrap();
        layer.into()
    }

    fn threat(&mut self) -> LayerRef {
        self.layer(Curve::Power(2.0), 8.0, Reach::Sight, &GUNS)
    }

    fn heads(&mut self, places: &[Pos]) -> LayerRef {
        self.layer(Curve::Constant, 0.0, Reach::Direct, places)
    }

    fn walk(&self, budget: f32) -> Area<'_> {
        Area::walk(&self.terrain, ME, budget)
    }

    fn map(&self) -> Area<'_> {
        Area::map(&self.terrain).with_asker(ME)
    }

    fn heat(&self, layer: LayerRef) -> Heat<'_> {
        Heat::new(&self.terrain, self.stack.view(layer).unwrap())
    }

    fn bare(&self) -> Heat<'_> {
        Heat::new(&self.terrain, Mix::new())
    }
}

fn with_me(heat: Heat<'_>) -> Heat<'_> {
    heat.with_area('@', "asker", [ME])
}

fn chosen(heat: Heat<'_>, spot: Option<Spot>) -> Heat<'_> {
    heat.with_chosen([spot.expect("there is an answer").at])
}

#[test]
fn getting_away() {
    let mut field = Battlefield::new();
    let (threat, crowd) = (field.threat(), field.layer(Curve::Linear, 3.0, WALK, &CREEPS));
    let (stack, near) = (&field.stack, &field.walk(4.0));
    let fire = || with_me(field.heat(threat)).with_sources(GUNS);

    let safe = answers::out_of_fire(stack, near, threat).unwrap();
    assert_snapshot!("out_of_fire", fire().with_area('+', "out of fire", safe));
    let far = answers::out_of_reach(stack, &field.map(), &GUNS, Class::WALKING, 5.0).unwrap();
    let heat = field.bare().with_sources(GUNS).with_area('+', "out of reach", far);
    assert_snapshot!("out_of_reach", heat);
    let roomy = answers::uncrowded(stack, near, crowd, 0.1).unwrap();
    assert_snapshot!("uncrowded", with_me(field.heat(crowd)).with_area('+', "roomy", roomy));
    let safest = answers::safest_cell(stack, &field.walk(1.5), threat).unwrap();
    assert_snapshot!("safest_cell", chosen(fire(), safest));
    let cover = answers::cover(stack, near, &GUNS.map(|at| (at, Sight::new(20.0)))).unwrap();
    assert_snapshot!("cover", chosen(with_me(field.bare()).with_sources(GUNS), cover));
}

#[test]
fn shooting() {
    let mut field = Battlefield::new();
    let (threat, creeps, friends) = (field.threat(), field.heads(&CREEPS), field.heads(&FRIENDS));
    let crowd = field.layer(Curve::Linear, 4.0, WALK, &CREEPS);
    let (stack, near) = (&field.stack, &field.walk(6.0));
    let fire = || with_me(field.heat(threat)).with_sources(GUNS);

    let kite = answers::kiting_spot(stack, near, threat, GUNS[0], Sight::new(7.0)).unwrap();
    assert_snapshot!("kiting_spot", chosen(fire(), kite));
    let gate = [[8, 3], [8, 4], [8, 5]];
    let ambush = answers::ambush_spot(stack, near, threat, &gate, Sight::new(4.0), 2.0).unwrap();
    assert_snapshot!("ambush_spot", chosen(fire().with_area('=', "gate", gate), ambush));

    // Four creeps stand round the asker, but three that stand alone are the better shot.
    let blast = answers::blast_center(stack, &field.map(), creeps, friends, 1.5, 2.0).unwrap();
    assert_eq!(blast.map(|spot| spot.score), Some(3.0));
    let heat = field.bare().with_sources(CREEPS).with_area('f', "friends", FRIENDS);
    assert_snapshot!("blast_center", chosen(heat, blast));
    let range = Area::disc(&field.terrain, [12, 4], 4.0);
    let target = answers::most_crowded(stack, &range, crowd).unwrap();
    let heat = field.heat(crowd).with_area('T', "tower", [[12, 4]]);
    assert_snapshot!("most_crowded", chosen(heat, target));
}

#[test]
fn flanking() {
    let mut field = Battlefield::new();
    let facing_west = Sight::new(4.0).with_cone(180.0, 120.0);
    let arc = defilade_vision::field_of_view(&field.terrain, [13, 4], facing_west).unwrap();
    let threat = field.heads(&arc);
    let (stack, area) = (&field.stack, field.map().with_asker([2, 4]));
    let route = answers::flanking_route(stack, &area, threat, [13, 4], Sight::new(2.0), 9.0);
    let route = route.unwrap().unwrap();
    assert_eq!(route.danger(), 0.0);
    let heat = field.heat(threat).with_sources([[13, 4]]).with_route(route.positions());
    assert_snapshot!("flanking_route", heat);
}

#[test]
fn holding_ground() {
    let mut field = Battlefield::new();
    let [ours, theirs] =
        [&FRIENDS[..], &GUNS].map(|units| field.layer(Curve::Linear, 7.0, WALK, units));
    let (stack, map) = (&field.stack, &field.map());
    let balance = stack.mix([(ours, 1.0), (theirs, -1.0)]).unwrap();
    let heat = || Heat::new(&field.terrain, &balance);

    let front = answers::front_cells(stack, map, ours, theirs).unwrap();
    let lines = answers::front_lines(stack, map, ours, theirs).unwrap();
    assert_snapshot!("front", format!("{}\n{lines:?}", heat().with_area('|', "front", front)));
    let held = answers::control(stack, map, [ours, theirs]).unwrap();
    assert_snapshot!("control", heat().with_title(format!("ours and theirs: {held:?}")));
    let nearest = answers::nearest_influence(stack, &field.walk(20.0), theirs, 0.8).unwrap();
    assert_snapshot!("nearest_influence", chosen(with_me(field.heat(theirs)), nearest));
}

#[test]
fn a_pocket_has_one_closed_line_and_an_open_front_is_not_cut() {
    let mut field = Battlefield::new();
    let pocket = field.heads(&[[1, 1], [1, 1]]);
    let coast = field.heads(&[[1, 0], [1, 0]]);
    let all_round = field.layer(Curve::Constant, 30.0, Reach::Direct, &[ME]);
    let lines = |ours| answers::front_lines(&field.stack, &field.map(), ours, all_round).unwrap();
    let [ring] = &lines(pocket)[..] else { panic!("there is one line") };
    assert_eq!((ring.len(), ring[0]), (5, ring[4]));
    assert_eq!(lines(coast), [[[2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 0.0]]]);
}

#[test]
fn planning() {
    let mut field = Battlefield::new();
    let sites = [[10, 4], [16, 4], [7, 2]];
    let (threat, worth) = (field.threat(), field.heads(&sites));
    let ore = field.layer(Curve::Linear, 3.0, WALK, &[[10, 4], [10, 4], [2, 7]]);
    let patrol = Field::from_fn(field.terrain.grid(), |[x, y]| ((x - 6).abs() + y / 2) as f32);
    let unseen_for = field.stack.add("unseen for", patrol).unwrap().into();
    let (stack, map) = (&field.stack, &field.map());
    let assets = || field.heat(threat).with_sources(GUNS).with_area('$', "assets", sites);

    let weak = answers::weak_spot(stack, map, worth, threat).unwrap();
    assert_snapshot!("weak_spot", chosen(assets(), weak));
    let threatened = answers::most_threatened(stack, map, worth, threat).unwrap();
    assert_snapshot!("most_threatened", chosen(assets(), threatened));
    let stale = answers::scouting_spot(stack, &field.walk(8.0), unseen_for).unwrap();
    assert_snapshot!("scouting_spot", chosen(with_me(field.heat(unseen_for)), stale));
    let site = answers::expansion_site(stack, map, ore, threat, 1.0).unwrap();
    assert_snapshot!("expansion_site", chosen(field.heat(ore).with_sources(GUNS), site));
}
