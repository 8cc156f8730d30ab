//! The stages that every question goes through.
//!
//! The pattern is that of Unreal's [Environment Query System][eqs]: generate candidates, filter
//! them, score those that are left, and pick. Here the candidates are always cells, and each stage
//! works on 16 at a time, in the layout that [`candidates`](crate::candidates) describes.
//!
//! ```text
//!  generate              filters                evaluate, terms           scores
//!  the area's shape  ->  clear the bits of  ->  one pass over the     ->  best, ranked,
//!  as strips, less       cells that fail        strips for each step      peaks and so on
//!  its walls             (visibility: sight)    of the recipe
//! ```
//!
//! A walk or a look arrives as a [`Footprint`], which is already in strips and in reading order, so
//! no stage sorts cells. No stage reads or allocates anything of the map's size, except that a
//! walk with a body keeps tables of the map.
//!
//! [eqs]: https://docs.unrealengine.com/5.1/en-US/environment-query-system-overview-in-unreal-engine/

mod evaluate;
mod filters;
mod generate;
mod lazy_walk;
mod shooters;
mod terms;
mod visibility;
mod walk;

use defilade_grid::{Cell, Field, Footprint, Topology, same_map};
use defilade_influence::{Share, Stack};
use defilade_path::{Flood, MoverFlood};
use defilade_vision::Vision;
use lazy_walk::UnhinderedCache;
use shooters::StripCover;
use terms::TemplateCache;
pub(crate) use visibility::FixedEnd;
use walk::LastWalk;

use crate::area::{Area, Extent, Filter};
use crate::candidates::{Candidates, LANES, Lanes};
use crate::disc_sums::DiscSums;
use crate::error::QueryError;
use crate::explanation::Removal;
use crate::kernel;
use crate::probe::Probe;
use crate::scores::{Ranking, Scores};
use crate::stencil::StencilCache;

/// All the memory that questions use. It only ever grows, so a warm one allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub(crate) candidates: Candidates,
    pub(crate) ranking: Ranking,
    /// The values of the term or filter in hand.
    pub(crate) values: Vec<Lanes>,
    /// For each nested recipe under way, the scores of the recipe that holds it.
    outer_scores: Vec<Vec<Lanes>>,
    /// Fixed-point values that sources are taken out of: a copy of a layer's, or zeros.
    raw: Vec<[i32; LANES]>,
    covers: Vec<StripCover>,
    stencils: StencilCache,
    templates: TemplateCache,
    pub(crate) flood: Flood,
    /// For a mover with a body. It is boxed, as most scratch never needs it.
    mover_flood: Option<Box<MoverFlood>>,
    pub(crate) vision: Vision,
    /// The latest look, or a walk that is not the area's own.
    pub(crate) footprint: Footprint,
    last_walk: LastWalk,
    unhindered: UnhinderedCache,
    pub(crate) disc_sums: DiscSums,
    /// Which side is strongest in each cell, for [`Scorer::control`](crate::Scorer::control).
    pub(crate) leaders: Vec<Lanes<u32>>,
    pub(crate) cells: Vec<Cell>,
    /// Where a flanking route may not go. It is all 0 between questions.
    pub(crate) barred: Option<Field>,
}

impl Scratch {
    /// Whether it has served only small areas. It may still hold a body's or a flanking
    /// route's tables of the map, which would take far longer to make again than to use.
    pub(crate) fn is_small(&self) -> bool {
        const MOST_STRIPS: usize = 512;
        self.candidates.strips.capacity().max(self.footprint.strips().len()) <= MOST_STRIPS
    }
}

/// One question under way. [`select`](Self::select) its cells, apply steps to their scores, and
/// then [`finish`](Self::finish) it.
pub(crate) struct Query<'q, T: Topology> {
    pub(crate) scratch: &'q mut Scratch,
    stack: &'q Stack<T>,
    area: &'q Area<'q, T>,
    /// The share of the first source that is left out. There is seldom more than one.
    first_share: Option<Share<'q>>,
    leaves_out_more: bool,
    /// How many nested recipes have begun and not ended.
    depth: usize,
    probe: Option<&'q mut Probe>,
}

impl<'q, T: Topology> Query<'q, T> {
    /// Checks that the area and the stack belong together. A probe is told of every stage.
    #[inline]
    pub(crate) fn new(
        scratch: &'q mut Scratch,
        stack: &'q Stack<T>,
        area: &'q Area<'q, T>,
        probe: Option<&'q mut Probe>,
    ) -> Result<Self, QueryError> {
        if !same_map(stack.topology(), area.terrain.topology()) {
            return Err(QueryError::OtherMap);
        }
        let (mut first_share, mut leaves_out_more) = (None, false);
        for source in area.left_out() {
            let Some(share) = stack.share(source) else { return Err(QueryError::UnknownSource) };
            leaves_out_more = first_share.is_some();
            first_share.get_or_insert(share);
        }
        Ok(Self { scratch, stack, area, first_share, leaves_out_more, depth: 0, probe })
    }

    /// Makes the candidates the cells of the area that pass its filters and the `extra` ones, each
    /// with a score of 0.
    #[inline]
    pub(crate) fn select(&mut self, extra: &[Filter<'_, T::Pos>]) -> Result<(), QueryError> {
        self.scratch.generate(self.area)?;
        self.report(|| Removal::Outside);
        let open = self.area.terrain.open_bits(self.area.class);
        // A walk enters no walls, so only its start can be one.
        let may_hold_walls = match self.area.extent {
            Extent::Walk { start, .. } => {
                kernel::bits_at(open, self.area.terrain.topology().locate(start)?.index()) & 1 == 0
            }
            _ => true,
        };
        if may_hold_walls && !self.area.walls {
            for strip in &mut self.scratch.candidates.strips {
                strip.bits &= kernel::bits_at(open, strip.start.index());
            }
            self.report(|| Removal::Wall);
        }
        self.apply_filters(extra)?;
        self.zero_scores();
        Ok(())
    }

    /// Removes the cells whose score is not finite, and gives the rest.
    #[inline]
    pub(crate) fn finish(self) -> Scores<'q, T> {
        let Scratch { candidates, ranking, .. } = self.scratch;
        candidates.highest = kernel::keep_scored(&mut candidates.strips, &mut candidates.scores);
        Scores::borrowed(self.area.terrain.topology(), candidates, ranking)
    }

    /// Tells the probe, if there is one, why cells have just been removed.
    #[inline]
    fn report(&mut self, removal: impl FnOnce() -> Removal) {
        if let Some(probe) = &mut self.probe {
            probe.after_removal(&self.scratch.candidates, removal);
        }
    }
}
