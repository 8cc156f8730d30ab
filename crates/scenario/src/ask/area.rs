//! Makes the area that a question is about, for one asker.

use defilade::layers::Stance;
use defilade::path::PathError;
use defilade::prelude::*;

use super::Asking;
use crate::error::Unplaced;
use crate::question::{Extent, Places, Position, Shape, Test};
use crate::role::{Handle, turned};

impl<'a> Asking<'a> {
    /// Lends out the area of a question. `range` is scratch, in case its shape is a range of moves.
    #[inline]
    pub(crate) fn with_area<R>(
        &self,
        extent: &'a Extent,
        range: &mut Option<MoveRange>,
        read: impl FnOnce(&Area) -> Unplaced<R>,
    ) -> Unplaced<R> {
        let range = match &extent.shape {
            Shape::Moves(moves) => match self.move_range(range, moves)? {
                Err(PathError::StartBlocked) => None,
                found => Some(found?),
            },
            _ => None,
        };
        self.with_shooters(self.area(extent, range), read)
    }

    /// If its shape is a range of moves, it is `range`, or else empty.
    #[inline(always)]
    pub(super) fn area(&self, extent: &'a Extent, range: Option<&'a MoveRange>) -> Area<'a> {
        let (terrain, from) = (&self.board.terrain, self.from());
        // An area is large, and below it is copied at each stage. A crowd's is mostly this simple.
        if let Shape::Disc(radius) = extent.shape
            && !extent.has_walls
            && extent.filters.is_empty()
            && self.handles_to_leave_out().is_empty()
        {
            return Area::disc(terrain, from, radius)
                .with_mover(self.mover)
                .with_present(self.present);
        }
        let mut area = self.personal(match extent.shape {
            Shape::Map => self.with_asker(Area::map(terrain)),
            Shape::Disc(radius) => Area::disc(terrain, from, radius),
            Shape::Ring { inner, outer } => Area::ring(terrain, from, inner, outer),
            Shape::Cone { radius, width } => Area::cone(terrain, from, radius, self.facing, width),
            Shape::Walk(budget) => Area::walk(terrain, from, budget),
            Shape::Seen(sight) => Area::seen(terrain, from, turned(sight, self.facing)),
            Shape::List(ref cells) => self.with_asker(Area::list(terrain, cells)),
            Shape::Moves(_) => match range {
                Some(range) => Area::move_range(terrain, range),
                None => self.with_asker(Area::list(terrain, &[])),
            },
        });
        if extent.has_walls {
            area = area.with_walls();
        }
        for test in &extent.filters {
            area = self.filtered(area, test, extent);
        }
        area
    }

    /// Lends out an area with the question's shooters, whose list must outlive it.
    #[inline]
    pub(super) fn with_shooters<R>(&self, area: Area<'a>, read: impl FnOnce(&Area) -> R) -> R {
        match self.question().extent().and_then(|extent| extent.shooters.as_ref()) {
            Some((places, weapon)) => {
                let shooters: Vec<_> =
                    self.places(places).map(|(at, facing)| (at, turned(*weapon, facing))).collect();
                read(&area.with_shooters(&shooters))
            }
            None => read(&area),
        }
    }

    /// The whole map, as this asker would score it.
    pub(super) fn whole_map(&self) -> Area<'a> {
        self.personal(self.with_asker(Area::map(&self.board.terrain)))
    }

    fn with_asker(&self, area: Area<'a>) -> Area<'a> {
        self.at.into_iter().fold(area, Area::with_asker)
    }

    /// Gives an area the asker's way of moving and present choice, and leaves its own influence out.
    #[inline(always)]
    fn personal(&self, area: Area<'a>) -> Area<'a> {
        let mut area = area.with_mover(self.mover).with_present(self.present);
        let (stack, is_read) = (&self.board.stack, |it| self.query.leaves_out_of.contains(&it));
        for &handle in self.handles_to_leave_out() {
            if let Some(source) = is_read(handle.layer()).then(|| handle.source_id(stack)).flatten()
            {
                area = area.without(source);
            }
            let Handle::Combat(combat, unit) = handle else { continue };
            for &(fog, watched) in &self.board.rules.fogs {
                if watched == combat
                    && is_read(fog.into())
                    && let Some(copy) = stack.get(fog).and_then(|fog| fog.source_id(unit))
                {
                    area = area.without(copy);
                }
            }
        }
        area
    }

    /// The asker's handles, if the question reads any layer that they may have to be left out of.
    #[inline]
    fn handles_to_leave_out(&self) -> &'a [Handle] {
        let unit = self.unit.filter(|_| !self.query.leaves_out_of.is_empty());
        unit.map_or(&[], |unit| &unit.handles)
    }

    fn filtered(&self, area: Area<'a>, test: &'a Test, extent: &Extent) -> Area<'a> {
        let add = Area::with_filter;
        match *test {
            Test::Range(layer, [low, high]) => add(area, Filter::range(layer, low..=high)),
            Test::Distance(ref places, [low, high]) => {
                self.positions(places).map(|at| Filter::distance(at, low..=high)).fold(area, add)
            }
            Test::SeenFrom(ref places, sight) => (self.places(places))
                .map(|(at, facing)| Filter::seen_from(at, turned(sight, facing)))
                .fold(area, add),
            Test::HiddenFrom(ref places, sight) => (self.viewers(places, sight, extent))
                .map(|(at, sight)| Filter::hidden_from(at, sight))
                .fold(area, add),
            Test::Sees(ref places, sight) => {
                self.positions(places).map(|at| Filter::sees(at, sight)).fold(area, add)
            }
            Test::BlindTo(ref places, sight) => {
                self.positions(places).map(|at| Filter::blind_to(at, sight)).fold(area, add)
            }
        }
    }

    /// Each of some places, with the facing of the unit there, or else 0.
    fn places(&self, places: &'a Places) -> impl Iterator<Item = (Position, f32)> {
        let (listed, target, stance): (&[_], _, _) = match places {
            Places::Listed(list) => (list, None, None),
            Places::Target => (&[], self.target, None),
            Places::Enemies => (&[], None, Some(Stance::Hostile)),
            Places::Allies => (&[], None, Some(Stance::Allied)),
        };
        // A bit for each faction that the asker has that stance toward.
        let sides = self.board.factions().zip(self.faction).map_or(0u64, |(all, own)| {
            let chosen =
                all.iter().filter(|&other| stance.is_some() && all.stance(own, other) == stance);
            chosen.fold(0, |bits, other| bits | 1 << other.0)
        });
        let (units, own_id) = (&self.board.units.all, self.unit.map(|unit| unit.state.id));
        let units = if sides == 0 { &[][..] } else { units }.iter().filter_map(move |unit| {
            let placement = &unit.state.placement;
            let is_chosen = sides >> placement.faction?.0 & 1 == 1 && Some(unit.state.id) != own_id;
            is_chosen.then_some((placement.at, placement.facing))
        });
        listed.iter().copied().chain(target).map(|at| (at, 0.0)).chain(units)
    }

    pub(super) fn positions(&self, places: &'a Places) -> impl Iterator<Item = Position> {
        self.places(places).map(|(at, _)| at)
    }

    /// Those at some places who are near enough to see into an area, each with its own sight.
    pub(super) fn viewers(
        &self,
        places: &'a Places,
        sight: Sight,
        extent: &Extent,
    ) -> impl Iterator<Item = (Position, Sight)> {
        /// Covers the rounding of distances.
        const MARGIN: f32 = 1.0;
        let grid = self.board.terrain.grid();
        let (center, range) =
            (grid.cell(self.from()), self.reach(extent) + sight.radius() + MARGIN);
        let is_near = move |at| {
            center.zip(grid.cell(at)).is_none_or(|(a, b)| grid.plan_distance(a, b) <= range)
        };
        self.places(places)
            .filter(move |&(at, _)| is_near(at))
            .map(move |(at, facing)| (at, turned(sight, facing)))
    }

    /// A direct distance from the asker that no cell of an area is beyond.
    fn reach(&self, extent: &Extent) -> f32 {
        let terrain = &self.board.terrain;
        match extent.shape {
            Shape::Disc(radius)
            | Shape::Ring { outer: radius, .. }
            | Shape::Cone { radius, .. } => radius,
            Shape::Seen(sight) => sight.radius(),
            Shape::Walk(budget) if terrain.links(self.mover.class()).portals().len() == 0 => {
                // A diagonal step covers √2 cells, and its length may be 1.
                let least_cost =
                    terrain.cost_range(self.mover.class()).map_or(1.0, |[least, _]| least);
                budget / least_cost * std::f32::consts::SQRT_2 / terrain.grid().diagonal_length()
            }
            Shape::Walk(_) | Shape::Map | Shape::List(_) | Shape::Moves(_) => f32::INFINITY,
        }
    }
}
