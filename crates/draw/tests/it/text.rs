use defilade_draw::{Heat, Shape};
use defilade_grid::{Class, Field, Grid, Kind, Mix, Opacity, Stagger, Terrain, Tile, Topology};
use defilade_testkit::drawn;
use insta::assert_snapshot;

use crate::network::Circuit;
use crate::repeating;

fn slope(terrain: &Terrain) -> Field {
    Field::from_fn(terrain.grid(), |[column, row]| (3 * column - row) as f32)
}

#[test]
fn squares_show_every_overlay() {
    let mut terrain = drawn(Kind::Square8, "....... ...#... ...#... .......");
    terrain.set([6, 3], Tile::WALL.with_opacity(Opacity::CLEAR)).unwrap();
    let field = slope(&terrain);
    let heat = Heat::new(&terrain, &field)
        .with_title("all")
        .with_route([[2, 2], [2, 3], [3, 3], [4, 3], [4, 2]])
        .with_sources([[0, 0], [3, 1]])
        .with_chosen([[5, 2]])
        .with_area('+', "reach", [[5, 0]])
        .with_area('+', "reach", [[6, 0]])
        .with_markers(Shape::Triangle, "", [[0, 3]])
        .with_line("front", [[0.0, 0.0], [3.0, 3.0]]);
    assert_snapshot!(heat, @"
    all
     o 2 3 5 6 + +
    -1 1 3#o 6 7 9
    -1 1 A## B X 8
     ^ . * * * 6~~
    range -3 to 18  . zero  1-9 steps of 2  # wall  ~ impassable  + reach  o source  * route from A to B  X chosen
    ");
}

#[test]
fn hexes_are_staggered_and_masked() {
    let draw = |stagger| {
        let terrain = Terrain::new(Grid::hexagon(2, stagger).unwrap());
        let field = Field::from_fn(terrain.grid(), |at| stagger.hex(at).q as f32);
        let heat = Heat::new(&terrain, &field).with_range(-9.0, 9.0);
        heat.with_title(format!("{stagger:?}")).to_string()
    };
    let all = [Stagger::OddR, Stagger::EvenR, Stagger::OddQ, Stagger::EvenQ].map(draw);
    assert_snapshot!(all.join("\n"), @"
    OddR
       . 1 2
     -1 . 1 2
    -2-1 . 1 2
     -2-1 . 1
      -2-1 .
    range -9 to 9  . zero  1-9 steps of 1
    EvenR
        . 1 2
      -1 . 1 2
     -2-1 . 1 2
      -2-1 . 1
       -2-1 .
    range -9 to 9  . zero  1-9 steps of 1
    OddQ
            .
        -1     1
     -2     .     2
        -1     1
     -2     .     2
        -1     1
     -2     .     2
        -1     1
            .

    range -9 to 9  . zero  1-9 steps of 1
    EvenQ

            .
        -1     1
     -2     .     2
        -1     1
     -2     .     2
        -1     1
     -2     .     2
        -1     1
            .
    range -9 to 9  . zero  1-9 steps of 1
    ");
}

#[test]
fn numbers_line_up() {
    let terrain = drawn(Kind::Square4, "..#. ....");
    let field = slope(&terrain);
    let heat = Heat::new(&terrain, Mix::new().plus(&field, 1.25)).with_numbers(1);
    assert_snapshot!(heat.with_chosen([[1, 1]]), @"
         .   3.8 #####  11.2
      -1.2  X2.5   6.2  10.0
    range -1.25 to 11.25  . zero  # wall  X chosen
    ");
}

#[test]
fn a_graph_is_a_list() {
    let mut terrain = Terrain::new(Circuit(vec![[0.0; 2]; 5]));
    terrain.set(3, Tile::WALL).unwrap();
    let field = Field::from_fn(terrain.topology(), |place| place as f32 * 5.0 - 5.0);
    let heat = Heat::new(&terrain, &field).with_route([4, 0, 1]);
    assert_snapshot!(heat, @"
    0  -5.00 *
    1      . B
    2   5.00
    3      #
    4  15.00 A
    range -5 to 15  . zero  # wall  * route from A to B
    ");
    assert_snapshot!(heat.with_text_size(80, 5), @"
    0  -5.00 *
    1      . B
    4  15.00 A
    (2 more places)
    range -5 to 15  . zero  # wall  * route from A to B
    ");
}

#[test]
fn awkward_values_have_symbols() {
    let terrain = Terrain::new(Grid::squares(6, 1).unwrap());
    let draw = |values: &[f32]| Heat::new(&terrain, &repeating(terrain.grid(), values)).to_string();
    let mixed = [f32::NAN, f32::INFINITY, -f32::INFINITY, 1e-9, -0.0, 9.0];
    let all = [&mixed[..], &[0.0], &[-4.5], &[f32::NAN], &[100.0, 104.0, 109.0]].map(draw);
    assert_snapshot!(all.join("\n"), @"
     ? > < 1 . 9
    range 0 to 9  . zero  1-9 steps of 1  < below  > above  ? unknown
     . . . . . .
    range 0 to 1  . zero  1-9 steps of 0.111
    -9-9-9-9-9-9
    range -4.5 to 0  . zero  1-9 steps of 0.5
     ? ? ? ? ? ?
    range 0 to 1  . zero  1-9 steps of 0.111  ? unknown
     1 4 9 1 4 9
    range 100 to 109  . zero  1-9 steps of 1 from 100
    ");
}

#[test]
fn mistakes_are_reported_in_the_legend() {
    let terrain = Terrain::new(Grid::squares(3, 1).unwrap());
    let other = Field::from_fn(&Grid::squares(2, 2).unwrap(), |_| 1.0);
    assert_snapshot!(Heat::new(&terrain, &other).with_sources([[3, 0], [i32::MIN, 0]]), @"
     ? ? ?
    ? unknown  (a field belongs to a map of another size)  (2 off the map)
    ");
}

#[test]
fn names_stay_text() {
    let terrain = Terrain::new(Grid::squares(2, 1).unwrap());
    let heat = Heat::new(&terrain, Mix::new()).with_title("a\x1b[2J\r\nb  ");
    assert_snapshot!(heat.with_area('\x07', "敵\u{202e}\t", [[0, 0]]), @r"
    a\u{1b}[2J\r\nb
     + .
    + 敵\u{202e}\t
    ");
}

#[test]
fn walls_are_those_of_the_class() {
    let tile = Tile::WALL.with_cost_for(Class::FLYING, 1.0);
    let terrain = Terrain::from_fn(Grid::squares(1, 1).unwrap(), |_| tile).unwrap();
    let heat = Heat::new(&terrain, Mix::new());
    assert_eq!(heat.to_string(), "##\n# wall");
    assert_eq!(heat.with_class(Class::FLYING).to_string(), " .");
}

#[test]
fn with_a_fixed_range_one_cell_changes_one_character() {
    let terrain = Terrain::new(Grid::squares(5, 5).unwrap());
    let mut field = slope(&terrain);
    let draw = |field: &Field| Heat::new(&terrain, field).with_range(-30.0, 30.0).to_string();
    let before = draw(&field);
    field.set(terrain.grid().locate([2, 2]).unwrap(), 29.0);
    let after = draw(&field);
    assert_eq!(before.len(), after.len());
    assert_eq!(before.chars().zip(after.chars()).filter(|(a, b)| a != b).count(), 1);
}
