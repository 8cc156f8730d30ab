//! A footprint holds what a plain sorted list of cells does, however it is built and read.

use defilade_grid::{Cell, Footprint, Frame, Patch, Run, Strip};
use defilade_testkit::config;
use proptest::collection::vec;
use proptest::prelude::*;

/// The ways to add cells.
#[derive(Clone, Copy, Debug)]
enum Way {
    Cells,
    CellsWithValues,
    Bits,
    /// With no more numbers than the cells need.
    BitsWithFewValues,
    BitsWithSpareValues,
}

impl Way {
    const PLAIN: [Self; 2] = [Self::Cells, Self::Bits];
    const NUMBERED: [Self; 3] =
        [Self::CellsWithValues, Self::BitsWithFewValues, Self::BitsWithSpareValues];
}

fn value_of(index: usize) -> f32 {
    index as f32 + 0.5
}

/// Which of the 32 indices from `start` on are in a sorted list.
fn bits_of(set: &[usize], start: usize) -> u32 {
    let near = set[set.partition_point(|&it| it < start)..].iter().map(|it| it - start);
    near.take_while(|&offset| offset < 32).map(|offset| 1 << offset).sum()
}

fn indices(cells: impl Iterator<Item = Cell>) -> Vec<usize> {
    cells.map(Cell::index).collect()
}

fn build(frame: Frame, set: &[usize], way: Way, footprint: &mut Footprint) {
    footprint.clear();
    for row in frame.runs() {
        for first in row.range().step_by(32) {
            let width = (row.range().end - first).min(32);
            let bits = bits_of(set, first) & u32::MAX >> (32 - width);
            let (start, values) = (Cell::from_index(first), (first..).map(value_of));
            let cells = (0..32).filter(|n| bits >> n & 1 == 1).map(|n| Cell::from_index(first + n));
            match way {
                Way::Cells => cells.for_each(|cell| footprint.push_cell(frame, cell, None)),
                Way::CellsWithValues => cells.for_each(|cell| {
                    footprint.push_cell(frame, cell, Some(value_of(cell.index())))
                }),
                Way::Bits => footprint.push(start, bits),
                Way::BitsWithFewValues => {
                    let count = 32 - bits.leading_zeros() as usize;
                    footprint.push_with(start, bits, &Vec::from_iter(values.take(count)));
                }
                Way::BitsWithSpareValues => {
                    footprint.push_with(start, bits, &Vec::from_iter(values.take(64)));
                }
            }
        }
    }
}

fn built(frame: Frame, set: &[usize], way: Way) -> Footprint {
    let mut footprint = Footprint::new();
    build(frame, set, way, &mut footprint);
    footprint
}

fn check_cells(frame: Frame, footprint: &Footprint, set: &[usize]) {
    assert_eq!(indices(footprint.cells()), set);
    assert_eq!((footprint.len(), footprint.is_empty()), (set.len(), set.is_empty()));
    for strip in footprint.strips() {
        let last = strip.cells().last().unwrap();
        assert_eq!(strip.bits & 1, 1);
        assert_eq!(strip.run().range(), strip.start.index()..last.index() + 1);
        assert_eq!(frame.column_row(strip.start)[1], frame.column_row(last)[1]);
    }
}

/// Also checks the spare numbers, which let a whole vector be read anywhere in a span.
fn check_values(footprint: &Footprint, set: &[usize]) {
    assert_eq!(footprint.has_values(), !set.is_empty());
    let expected = set.iter().map(|&index| (Cell::from_index(index), value_of(index)));
    assert_eq!(Vec::from_iter(footprint.cells_with_values()), Vec::from_iter(expected));
    let mut used = 0;
    for (strip, values) in footprint.with_values() {
        assert!(values.len() >= strip.span() + Strip::WIDTH);
        assert_eq!(footprint.values()[used], value_of(strip.start.index()));
        used += strip.span();
    }
    assert_eq!(footprint.clone().values_mut().len(), used.next_multiple_of(Frame::LANES));
}

/// A frame and the sorted indices of some of its cells, from none to all.
fn any_set() -> impl Strategy<Value = (Frame, Vec<usize>)> {
    (1..100u32, 0..6u32, 0..6usize, vec(any::<u8>(), 101)).prop_map(|(width, rows, fill, dice)| {
        let frame = if rows == 0 { Frame::flat(width as usize) } else { Frame::rows(width, rows) };
        let (frame, share) = (frame.unwrap(), [0, 6, 25, 128, 240, 256][fill]);
        let all = frame.runs().flat_map(Run::range).zip(dice.into_iter().cycle());
        (frame, all.filter(|&(_, die)| u16::from(die) < share).map(|(index, _)| index).collect())
    })
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn every_way_of_building_and_copying_keeps_cells_and_numbers((frame, set) in any_set(), other in any_set()) {
        let (mut reused, mut copy) = (built(other.0, &other.1, Way::CellsWithValues), Footprint::new());
        for way in Way::NUMBERED {
            build(frame, &set, way, &mut reused);
            copy.clone_from(&reused);
            let mut moved = built(other.0, &other.1, way);
            moved.copy_shifted(&copy, 0);
            for footprint in [&built(frame, &set, way), &reused, &copy, &moved] {
                check_cells(frame, footprint, &set);
                check_values(footprint, &set);
                prop_assert_eq!(footprint, &reused);
            }
        }
        for way in Way::PLAIN {
            build(frame, &set, way, &mut reused);
            copy.clone_from(&reused);
            for footprint in [&reused, &copy] {
                check_cells(frame, footprint, &set);
                prop_assert!(!footprint.has_values());
            }
        }
    }

    #[test]
    fn bits_can_be_read_from_any_start((frame, set) in any_set(), leap in 2..70usize) {
        for way in Way::PLAIN {
            let footprint = built(frame, &set, way);
            let (mut stepping, mut leaping) = (footprint.bits_in_order(), footprint.bits_in_order());
            for index in 0..frame.slots() {
                let (start, bits) = (Cell::from_index(index), bits_of(&set, index));
                prop_assert_eq!([footprint.bits_at(start), stepping(start)], [bits; 2]);
                prop_assert!(index % leap > 0 || leaping(start) == bits);
                prop_assert_eq!(footprint.contains(start), set.binary_search(&index).is_ok());
            }
        }
    }

    #[test]
    fn the_bounds_touch_the_outermost_cells((frame, set) in any_set()) {
        let along = |axis: usize| set.iter().map(move |&it| frame.column_row(Cell::from_index(it))[axis]);
        let [columns, rows] = [0, 1].map(|axis| along(axis).min().zip(along(axis).max()));
        let expected = columns.zip(rows).map(|((left, right), (top, bottom))| {
            Patch::new(Run::new(frame.cell(left, top), right + 1 - left), bottom + 1 - top)
        });
        prop_assert_eq!(built(frame, &set, Way::Cells).bounds(frame), expected);
    }

    #[test]
    fn a_shifted_footprint_has_and_meets_the_shifted_cells((frame, set) in any_set(), shift in -16..16isize) {
        let shift = shift.max(-(frame.cell(0, 0).index() as isize));
        let shifted = Vec::from_iter(set.iter().map(|index| index.wrapping_add_signed(shift)));
        let (footprint, mut copy) = (built(frame, &set, Way::Bits), Footprint::new());
        copy.copy_shifted(&footprint, shift);
        prop_assert_eq!(&indices(copy.cells()), &shifted);
        prop_assert!(!footprint.meets(shift, &[]));
        for index in 0..frame.slots() {
            let mut bit_set = vec![0; frame.slots().div_ceil(8) + 8];
            bit_set[index / 8] = 1 << (index % 8);
            prop_assert_eq!(footprint.meets(shift, &bit_set), shifted.binary_search(&index).is_ok());
        }
    }
}

#[test]
fn a_run_of_any_length_takes_the_fewest_strips() {
    let frame = Frame::rows(100, 1).unwrap();
    for length in 0..=97 {
        let run = Run::new(frame.cell(3, 0), length);
        let mut whole = Footprint::new();
        whole.push_run(run);
        check_cells(frame, &whole, &Vec::from_iter(run.range()));
        assert_eq!(whole.strips().len(), length.div_ceil(32));
        assert_eq!(built(frame, &Vec::from_iter(run.range()), Way::Cells), whole);
    }
}

#[test]
fn cells_from_the_first_column_on_share_a_strip() {
    let frame = Frame::rows(5, 2).unwrap();
    let footprint = built(frame, &indices(frame.runs().flat_map(Run::cells)), Way::Cells);
    let rows = [0, 1].map(|row| Strip { start: frame.cell(0, row), bits: 0b11111 });
    assert_eq!(footprint.strips(), rows);
}

#[test]
fn equality_heeds_cells_and_their_numbers_but_not_the_gaps() {
    let start = Cell::from_index(7);
    let numbered = |bits, values: [f32; 3]| {
        let mut footprint = Footprint::new();
        footprint.push_with(start, bits, &values);
        footprint
    };
    let plain = |bits| {
        let mut footprint = Footprint::new();
        footprint.push(start, bits);
        footprint
    };
    let mut footprint = numbered(0b101, [1.0, 2.0, 3.0]);
    assert_eq!(footprint, numbered(0b101, [1.0, f32::NAN, 3.0]));
    assert_ne!(footprint, numbered(0b111, [1.0, 2.0, 3.0]));
    assert_ne!(footprint, numbered(0b101, [1.0, 2.0, 4.0]));
    assert_ne!(plain(0b101), footprint);
    assert_ne!(plain(0b101), plain(0b111));
    footprint.values_mut()[2] = 4.0;
    assert_eq!(footprint, numbered(0b101, [1.0, 2.0, 4.0]));
}
