//! The serde forms of the lists in an army's answers.

use defilade::army;
use defilade::prelude::*;
use serde::Serialize;

use super::{Entry, List};
use crate::{UnitShot, Written};

/// One of the file's own units by its name, or one of the game's by its id.
#[derive(Serialize)]
#[serde(untagged)]
enum Who<'a> {
    Name(&'a str),
    Id(u64),
}

#[derive(Serialize)]
struct Survivor<'a> {
    unit: Who<'a>,
    health: f32,
}

#[derive(Serialize)]
struct Shot<'a> {
    unit: Who<'a>,
    target: Who<'a>,
    weapon: usize,
}

#[derive(Serialize)]
struct Place<'a> {
    unit: Who<'a>,
    at: Option<Written>,
    point: [f32; 2],
}

#[derive(Serialize)]
struct Squad<'a> {
    units: Vec<Who<'a>>,
    point: [f32; 2],
    radius: f32,
}

#[derive(Serialize)]
struct Opening {
    ends: [Written; 2],
    before: Option<f32>,
    after: f32,
}

impl Entry<'_> {
    pub(super) fn survivors<'a>(
        &self,
        health: impl Iterator<Item = &'a (u64, f32)> + Clone,
    ) -> impl Serialize {
        List(health.map(|&(id, health)| Survivor { unit: self.who(id), health }))
    }

    pub(super) fn shots(&self, shots: &[UnitShot]) -> impl Serialize {
        List(shots.iter().map(|&UnitShot { unit, target, weapon, .. }| Shot {
            unit: self.who(unit),
            target: self.who(target),
            weapon,
        }))
    }

    pub(super) fn places(&self, places: &[(u64, [f32; 2])]) -> impl Serialize {
        List(places.iter().map(|&(id, point)| Place {
            unit: self.who(id),
            at: self.grid.position_at(point).map(|at| self.coordinates.written(at)),
            point,
        }))
    }

    pub(super) fn squads(&self, squads: &[army::Squad]) -> impl Serialize {
        List(squads.iter().map(|it| Squad {
            units: it.members.iter().map(|&id| self.who(id)).collect(),
            point: it.body.point,
            radius: it.body.radius,
        }))
    }

    pub(super) fn openings(&self, openings: &[army::Opening]) -> impl Serialize {
        List(openings.iter().map(|it| Opening {
            ends: it.ends.map(|at| self.coordinates.written(at)),
            before: it.before,
            after: it.after,
        }))
    }

    fn who(&self, id: u64) -> Who<'_> {
        self.board.unit_name(id).map_or(Who::Id(id), Who::Name)
    }
}
