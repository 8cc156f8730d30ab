use defilade_draw::{Colors, Heat, Scale};
use defilade_grid::{Field, Grid, Terrain, Tile};
use defilade_testkit::{any_terrain, config, pick};
use insta::assert_snapshot;
use proptest::collection::vec;
use proptest::prelude::*;
use unicode_width::UnicodeWidthStr;

use crate::{any_value, repeating};

fn without_colors(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next().into_iter();
    first.chain(pieces.map(|piece| piece.split_once('m').unwrap().1)).collect()
}

#[test]
fn a_shrunk_map_keeps_its_peaks_walls_and_answers() {
    let tile = |[column, _]: [i32; 2]| if column / 10 == 4 { Tile::WALL } else { Tile::OPEN };
    let terrain = Terrain::from_fn(Grid::squares(100, 40).unwrap(), tile).unwrap();
    let field = Field::from_fn(terrain.grid(), |at| match at {
        [13, 17] => -9.0,
        [99, 39] => 5.0,
        _ => 0.0,
    });
    let heat = Heat::new(&terrain, &field).with_chosen([[71, 3]]).with_text_size(21, 20);
    assert_snapshot!(heat, @"
     . . . .## . . X . .
     .-9 . .## . . . . .
     . . . .## . . . . .
     . . . .## . . . . 5
    range -9 to 5  . zero
    1-9 steps of 1
    # wall  X chosen
    (10x10 cells a spot)
    ");
}

#[test]
fn half_blocks_hold_two_rows() {
    let terrain = Terrain::new(Grid::squares(20, 2).unwrap());
    let field = Field::from_fn(terrain.grid(), |[_, row]| [-1.0, 1.0][row as usize]);
    let text =
        Heat::new(&terrain, &field).with_colors(Colors::Rgb).with_text_size(30, 9).to_string();
    let [ink, ground] = [-1.0, 1.0]
        .map(|value| Scale::new(-1.0, 1.0).color(value).map(|part| part.to_string()).join(";"));
    let expected = format!("\x1b[38;2;{ink}m\x1b[48;2;{ground}m{}\x1b[0m", "▀".repeat(20));
    assert_eq!(text.lines().next(), Some(&*expected));
}

#[test]
fn the_small_palette_uses_its_own_codes() {
    let terrain = Terrain::from_fn(Grid::squares(1, 1).unwrap(), |_| Tile::WALL).unwrap();
    let field = repeating(terrain.grid(), &[1.0]);
    let text = Heat::new(&terrain, &field).with_colors(Colors::Ansi256).to_string();
    // White is 231 in xterm's table, and 237 is the grey #3a3a3a.
    assert!(text.starts_with("\x1b[38;5;231m\x1b[48;5;237m  "), "{text:?}");
    assert!(!text.contains("8;2;"));
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn any_text_fits_and_is_clean(
        terrain in any_terrain(14),
        values in vec(any_value(), 1..6),
        name in "(?s).{0,40}",
        symbol: char,
        [columns, rows] in [0..70usize, 0..30],
        decimals in proptest::option::of(0..12usize),
        colors in proptest::sample::select(&[Colors::None, Colors::Ansi256, Colors::Rgb][..]),
    ) {
        let field = repeating(terrain.grid(), &values);
        let places = [3, 50, 77].map(|number| pick(terrain.grid(), number));
        let mut heat = Heat::new(&terrain, &field).with_title(&name).with_colors(colors);
        if let Some(decimals) = decimals {
            heat = heat.with_numbers(decimals);
        }
        let heat = heat.with_area(symbol, &name, places).with_route(&places[1..]);
        let text = heat.with_text_size(columns, rows).to_string();
        prop_assert!(text.lines().count() <= rows);
        for line in text.lines() {
            prop_assert_eq!(line, line.trim_end());
            let shown = if colors == Colors::None { line.into() } else { without_colors(line) };
            prop_assert!(!shown.contains(char::is_control) && shown.width() <= columns, "{shown:?}");
        }
    }
}
