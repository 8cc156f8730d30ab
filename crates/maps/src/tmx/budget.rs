//! The limits on one map, together with the files that it names.

use defilade_grid::Frame;

use crate::{Cause, MAX_FILE_BYTES};

pub(super) const MAX_DEPTH: usize = 64;
pub(super) const MAX_TILESETS: usize = 4096;
pub(super) const MAX_PATH_BYTES: usize = 4096;
const MAX_ELEMENTS: usize = 1 << 19;
/// So much text counts as one more element.
const ELEMENT_BYTES: usize = 128;

/// What has been read so far.
#[derive(Default)]
pub(super) struct Budget {
    bytes: usize,
    tiles: usize,
    elements: usize,
}

impl Budget {
    pub(super) fn spend_bytes(&mut self, count: usize) -> Result<(), Cause> {
        spend(&mut self.bytes, count, MAX_FILE_BYTES, "bytes in the map and the files it names")
    }

    pub(super) fn spend_tiles(&mut self, count: usize) -> Result<(), Cause> {
        spend(&mut self.tiles, count, Frame::MAX_CELLS, "cells in the tile layers together")
    }

    pub(super) fn spend_elements(&mut self, count: usize) -> Result<(), Cause> {
        spend(&mut self.elements, count, MAX_ELEMENTS, "objects, properties and other elements")
    }
}

/// How many elements one with this much text counts as.
pub(super) fn weight(bytes: usize) -> usize {
    1 + bytes / ELEMENT_BYTES
}

fn spend(spent: &mut usize, count: usize, limit: usize, what: &'static str) -> Result<(), Cause> {
    *spent = spent.saturating_add(count);
    if *spent <= limit { Ok(()) } else { Err(Cause::Limit { what, limit }) }
}
