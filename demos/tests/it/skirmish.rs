//! Whole skirmishes, and the command that plays them.

use std::process::{Command, Output};

use defilade_demos::games::skirmish::{
    Commander, Flags, Game, Ground, Opponent, Reading, Series, Side, Skirmish, Tactics,
};
use serde_json::Value;

use crate::{distance, figure, headless_run, played};

fn headless(arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skirmish"));
    command.arg("--headless").args(arguments).output().unwrap()
}

fn wins(flags: &Flags, games: u32) -> u32 {
    Series::play(flags, 1, games).unwrap().total().wins
}

#[test]
fn the_headless_run() {
    insta::assert_snapshot!(headless_run::<Skirmish>());
}

#[test]
fn in_a_whole_game_nobody_jumps_heals_shares_a_cell_or_is_hurt_from_afar() {
    let mut playback = played::<Skirmish>(1, 0);
    while playback.game.battle().outcome().is_none() {
        let before = playback.game.battle().clone();
        playback.tick().unwrap();
        let battle = playback.game.battle();
        for (was, is) in before.soldiers().iter().zip(battle.soldiers()) {
            assert!(distance(was.at, is.at) < if was.is_ready() { 1.5 } else { 0.5 });
            assert!(!is.is_alive() || battle.soldier_at(is.at) == Some(is));
            let shooters = before.squad(was.side.enemy()).filter(|enemy| {
                enemy.reloading == 0 && distance(enemy.at, was.at) <= enemy.role.stats().range
            });
            let most: u32 = shooters.map(|enemy| enemy.role.stats().damage).sum();
            assert!((was.health.saturating_sub(most)..=was.health).contains(&is.health));
        }
    }
    assert_eq!(figure(&playback.game, "Result"), "Blue wins");
}

#[test]
fn our_side_wins_on_the_public_maps() {
    let Some(corpus) = defilade_testkit::corpus() else { return };
    for name in ["dao/arena", "dao/den312d", "cities/Berlin_0_256"] {
        let map = Some(corpus.join(format!("movingai/{name}.map")));
        let won = wins(&Flags { map, ..Flags::default() }, 10);
        assert!(won >= 8, "{won} of 10 on {name}");
    }
}

#[test]
fn the_layers_earn_the_wins_against_the_simple_ai() {
    let without = vec![Reading::Fire, Reading::Reach, Reading::Support, Reading::Occupancy];
    let seeing = wins(&Flags::default(), 12);
    let blind = wins(&Flags { without, ..Flags::default() }, 12);
    assert!(seeing >= 10 && blind <= 7, "{seeing} and {blind} of 12");
}

#[test]
fn the_layers_and_the_assignment_earn_the_wins_against_the_kiter() {
    use Reading::{Assignment, Fire, Occupancy, Reach, Support};
    let wins_without = |parts: &[Reading]| {
        wins(&Flags { without: parts.to_vec(), red: Opponent::Kiter, ..Flags::default() }, 12)
    };
    let whole = wins_without(&[]);
    let blind = wins_without(&[Fire, Reach, Support, Occupancy]);
    let jostling = wins_without(&[Assignment]);
    assert!(whole > 6 && blind <= 3 && jostling <= 3, "{whole}, {blind} and {jostling} of 12");
}

#[test]
fn the_kiter_beats_the_simple_ai_from_either_side() {
    let as_blue = wins(&Flags { blue: Commander::Kiter, ..Flags::default() }, 10);
    let flags = Flags { blue: Commander::Simple, red: Opponent::Kiter, ..Flags::default() };
    let as_red = Series::play(&flags, 1, 10).unwrap().total().losses;
    assert!(as_blue >= 8 && as_red == as_blue, "{as_blue} and {as_red} of 10");
}

#[test]
fn a_rules_file_is_played_and_scored_and_its_mistakes_are_placed() {
    let folder = tempfile::tempdir().unwrap();
    let (file, bundled) =
        (folder.path().join("mine.toml"), include_str!("../../rules/skirmish.toml"));
    let run = |text: &str, more: &[&str]| {
        std::fs::write(&file, text).unwrap();
        let output = headless(&[&["--rules", file.to_str().unwrap()], more].concat());
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let score = |text: &str| run(text, &["--games", "1", "--score"]).trim().parse::<f64>().unwrap();
    let mut game = Game::new(
        Ground::outpost().unwrap().deploy(1, Side::Blue).unwrap(),
        Commander::Layers,
        Tactics::default(),
    )
    .unwrap();
    game.finish().unwrap();
    let left: u32 = game.battle().squad(Side::Blue).map(|soldier| soldier.health).sum();
    assert_eq!(score(bundled), f64::from(left) / 1280.0);
    assert_ne!(score(&bundled.replace("fire = -", "fire = ")), score(bundled));

    for (right, wrong) in [("patience", "patiense"), ("prefer_near", "prefer_naer")] {
        let line = bundled.lines().position(|line| line.contains(right)).unwrap() + 1;
        let message = run(&bundled.replacen(right, wrong, 1), &["--without", "fire"]);
        assert!(
            message.contains(&format!("mine.toml:{line}:")) && message.contains(wrong),
            "{message}"
        );
    }
}

#[test]
fn a_series_plays_each_seed_from_both_sides_and_then_the_next() {
    let flags = Flags { blue: Commander::Simple, ..Flags::default() };
    let Series([first, second]) = Series::play(&flags, 1, 12).unwrap();
    assert_eq!((first.wins, first.losses), (second.losses, second.wins));
    assert!(first.wins > 0 && first.losses > 0 && first.wins + first.losses == 6);
}

#[test]
fn every_kind_of_map_gives_its_results_as_json() {
    let folder = tempfile::tempdir().unwrap();
    let rows = "..............................\n".repeat(6);
    let tiles = vec!["1"; 180].join(",");
    let hexes = format!(
        r#"<map orientation="hexagonal" staggeraxis="y" staggerindex="odd" hexsidelength="8"
        width="30" height="6" tilewidth="14" tileheight="16"><layer name="Grass" width="30"
        height="6"><data encoding="csv">{tiles}</data></layer></map>"#
    );
    let maps = [
        ("a.map", format!("type octile\nheight 6\nwidth 30\nmap\n{rows}")),
        ("a.txt", rows),
        ("hexes.tmx", hexes),
        ("outpost.tmx", include_str!("../../maps/outpost.tmx").to_owned()),
    ];
    let results = maps.map(|(name, text)| {
        let file = folder.path().join(name);
        std::fs::write(&file, text).unwrap();
        let output = headless(&["--map", file.to_str().unwrap(), "--games", "3", "--json"]);
        assert!(output.status.success(), "{output:?}");
        let json: Value = serde_json::from_slice(&output.stdout).unwrap();
        let counts = ["wins", "losses", "draws"].map(|key| json[key].as_u64().unwrap());
        assert_eq!((counts.iter().sum(), json.as_object().unwrap().len()), (3_u64, 3));
        counts
    });
    assert_eq!(results[0], results[1]);
    let (named, bundled) = (headless(&["--map", "maps/outpost.tmx"]), headless(&[]));
    let summary = |output: Output| String::from_utf8(output.stdout).unwrap();
    assert!(summary(named).lines().take(5).eq(summary(bundled).lines().take(5)));
}

#[test]
fn bad_maps_and_flags_are_named_and_give_status_2() {
    let folder = tempfile::tempdir().unwrap();
    let [split, solid] = [("split.txt", "...#...\n"), ("solid.txt", "##\n")].map(|(name, row)| {
        std::fs::write(folder.path().join(name), row.repeat(7)).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    });
    let cases: [(&[&str], &str); 8] = [
        (&["--map", &split], "need 24 joined open cells, and the map has 21"),
        (&["--map", &solid, "--games", "1"], "the map has 0"),
        (&["--map", "no-such.map"], "no-such.map: cannot read"),
        (&["--map", "maps/outpost.tmx", "--walls", "Cliffs"], "no tile layer"),
        (&["--games", "0"], "1..=1000000"),
        (&["--games", "2", "--ticks", "5"], "cannot be used with"),
        (&["--json"], "--games"),
        (&["--without", "luck"], "fire, reach, support, occupancy"),
    ];
    for (arguments, cause) in cases {
        let output = headless(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments:?}");
        assert!(message.contains(cause) && output.stdout.is_empty(), "{message}");
    }
}
