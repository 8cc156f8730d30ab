//! Converts between positions as a file writes them and as the grid numbers them.
//!
//! They differ on a map with floors. The grid lays those one below the other, so that the row names
//! the floor, while a file writes `[column, row, floor]`. They also differ on a staggered isometric
//! map, whose editor numbers its diamonds in a zigzag.

use std::fmt;

use defilade::maps::{Map, Numbering};
use defilade::prelude::*;
use serde::{Serialize, Serializer};

pub(crate) const TWO_INTEGERS: &str = "a position is two integers: [column, row]";

/// A position as a file writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    /// The column and the row.
    pub at: [i32; 2],
    /// The floor, from 0 for the ground, which it is unless given.
    pub floor: Option<u32>,
}

/// How one map's positions are written.
#[derive(Clone, Debug)]
pub struct Coordinates {
    pub(crate) grid: Grid,
    pub(crate) numbering: Numbering,
    /// The top left position of a floor, and its columns and rows.
    pub(crate) first: [i32; 2],
    pub(crate) size: [u32; 2],
}

impl Coordinates {
    pub(crate) fn new(grid: &Grid) -> Self {
        Self {
            grid: grid.clone(),
            numbering: Numbering::default(),
            first: grid.first(),
            size: [grid.width(), grid.floor_height()],
        }
    }

    pub(crate) fn of_map(map: &Map) -> Self {
        let (first, size) = map.editor_bounds();
        Self { grid: map.terrain().grid().clone(), numbering: map.numbering(), first, size }
    }

    /// The grid's position for a written one.
    ///
    /// # Errors
    /// If it is off the map.
    pub fn locate(&self, written: Written) -> Result<[i32; 2], String> {
        let (first, floors, floor) = (self.first, self.grid.floors(), written.floor.unwrap_or(0));
        let last = [0, 1].map(|axis| first[axis] + self.size[axis] as i32 - 1);
        if written.floor.is_some() && floors == 1 {
            return Err(TWO_INTEGERS.into());
        }
        if floor >= floors {
            return Err(format!(
                "{written} is off the map, whose floors run from 0 to {}",
                floors - 1
            ));
        }
        let is_inside = (0..2).all(|axis| (first[axis]..=last[axis]).contains(&written.at[axis]));
        (is_inside.then(|| self.on_grid(written.at, floor)))
            .filter(|&at| self.grid.cell(at).is_some())
            .ok_or_else(|| {
                format!("{written} is off the map, which runs from {first:?} to {last:?}")
            })
    }

    /// How one of the grid's positions is written.
    pub fn written(&self, at: [i32; 2]) -> Written {
        let floor = (self.grid.floors() > 1).then(|| self.grid.floor_of(at));
        Written { at: self.numbering.to_editor(self.grid.on_ground(at)), floor }
    }

    pub(crate) fn first(&self) -> [i32; 2] {
        self.first
    }

    pub(crate) fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The grid's positions in each written row of a floor.
    pub(crate) fn rows(
        &self,
        floor: u32,
    ) -> impl Iterator<Item = impl Iterator<Item = [i32; 2]> + Clone> + Clone {
        let span = |axis: usize| self.first[axis]..self.first[axis] + self.size[axis] as i32;
        span(1).map(move |row| span(0).map(move |column| self.on_grid([column, row], floor)))
    }

    fn on_grid(&self, at: [i32; 2], floor: u32) -> [i32; 2] {
        self.grid.on_floor(self.numbering.to_grid(at), floor)
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [column, row] = self.at;
        match self.floor {
            Some(floor) => write!(f, "[{column}, {row}, {floor}]"),
            None => write!(f, "[{column}, {row}]"),
        }
    }
}

impl Serialize for Written {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.floor {
            Some(floor) => (self.at[0], self.at[1], floor).serialize(serializer),
            None => self.at.serialize(serializer),
        }
    }
}
