//! Proptest strategies that cover every kind of grid.

use defilade_grid::{Class, Corners, Grid, Kind, Opacity, Stagger, Terrain, Tile, Topology, Wrap};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// Both kinds of square and all four of hex.
pub const KINDS: [Kind; 6] = [
    Kind::Square4,
    Kind::Square8,
    Kind::Hex(Stagger::OddR),
    Kind::Hex(Stagger::EvenR),
    Kind::Hex(Stagger::OddQ),
    Kind::Hex(Stagger::EvenQ),
];

/// A seeded run of `cases` cases. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override each.
pub fn config(cases: u32) -> ProptestConfig {
    let from_environment = ProptestConfig::default();
    let is_set = |name| std::env::var_os(name).is_some();
    ProptestConfig {
        cases: if is_set("PROPTEST_CASES") { from_environment.cases } else { cases },
        rng_seed: match from_environment.rng_seed {
            RngSeed::Random => RngSeed::Fixed(0xDEF1_1ADE),
            chosen => chosen,
        },
        failure_persistence: None,
        ..from_environment
    }
}

/// A grid of any kind with sides up to `max_side`, perhaps wrapped, masked or starting below
/// zero, with any corner rule. It has at least one cell.
pub fn any_grid(max_side: u32) -> impl Strategy<Value = Grid> {
    let wrap = select(&[Wrap::None, Wrap::None, Wrap::None, Wrap::X, Wrap::Y, Wrap::Both][..]);
    let corners =
        select(&[Corners::BothOpen, Corners::BothOpen, Corners::OneOpen, Corners::Ignore][..]);
    let first = prop_oneof![2 => Just([0, 0]), 1 => [-5..3, -5..3]];
    let mask = proptest::option::weighted(0.25, vec(proptest::bool::weighted(0.85), 61));
    (select(&KINDS[..]), 1..=max_side, 1..=max_side, wrap, corners, first, mask).prop_map(
        |(kind, width, height, wrap, corners, first, mask)| {
            let wrapped = |width, height| Grid::new(kind, width, height)?.with_wrap(wrap);
            let grid = wrapped(width, height)
                .or_else(|_| wrapped(width.next_multiple_of(2), height.next_multiple_of(2)))
                .and_then(|grid| grid.with_corners(corners).with_first(first))
                .expect("even sides always wrap");
            let Some(mask) = mask else { return grid };
            let mut kept = mask.into_iter().cycle();
            grid.with_mask(|at| kept.next() == Some(true) || at == first)
        },
    )
}

/// Mostly open ground and walls; also other costs, bushes, and water that only fliers cross.
pub fn any_tile() -> impl Strategy<Value = Tile> {
    let water = Tile::WALL.with_opacity(Opacity::CLEAR).with_cost_for(Class::FLYING, 1.0);
    prop_oneof![
        12 => Just(Tile::OPEN),
        4 => Just(Tile::WALL),
        3 => select(&[0.25, 0.7, 2.0, 3.5, 9.0][..]).prop_map(|cost| Tile::OPEN.with_cost(cost)),
        1 => Just(Tile::OPEN.with_opacity(Opacity::OPAQUE)),
        1 => Just(water),
    ]
}

/// [`any_grid`] with [`any_tile`] in each cell. One in three has only open ground and walls.
pub fn any_terrain(max_side: u32) -> impl Strategy<Value = Terrain> {
    let most_cells = (max_side as usize + 1).pow(2);
    (any_grid(max_side), vec(any_tile(), most_cells), 0..3).prop_map(|(grid, tiles, style)| {
        let mut tiles = tiles.into_iter();
        Terrain::from_fn(grid, |_| match tiles.next() {
            Some(tile) if style > 0 || tile == Tile::WALL => tile,
            _ => Tile::OPEN,
        })
        .expect("the costs are legal")
    })
}

/// The position that a random number picks from a map.
pub fn pick<T: Topology>(topology: &T, number: usize) -> T::Pos {
    let positions = topology.positions();
    positions[number % positions.len()]
}
