//! Decides which routes to find in a tick.
//!
//! Requests wait in one first-in, first-out queue. New and changed ones join it at once. Answered
//! ones are checked in rotation, a bounded number in each tick, and join it if they are stale. At
//! most one budget of stale ones wait at a time, so neither sort can starve the other.
//!
//! Invariant: every order here follows from the entities' ids, and never from where Bevy stores
//! them, so a rollback replays the same answers in the same ticks.

use std::collections::{BTreeMap, VecDeque};
use std::mem;
use std::ops::Bound;

use bevy_ecs::prelude::*;
use defilade_scenario::{Board, Scratch};

use super::answer::{Basis, Travellers};
use super::{Directions, RouteBudget, RouteRequest, RouteStatus};
use crate::GameBoard;
use crate::problem::Reporter;

/// How many routes are checked for staleness in a tick, for each that may be found.
const CHECKS_PER_ROUTE: usize = 16;

#[derive(Clone)]
pub(crate) struct Routes {
    records: BTreeMap<Entity, Record>,
    /// Each entity that waits, and whether that is because its route is stale.
    queue: VecDeque<(Entity, bool)>,
    stale_in_queue: usize,
    last_checked: Option<Entity>,
    /// As for [`GameBoard::needs_full_scan`].
    pub(crate) needs_full_scan: bool,
}

#[derive(Clone)]
struct Record {
    request: RouteRequest,
    is_queued: bool,
    /// `None` if the answer is stale, or may go stale in ways that cannot be watched.
    basis: Option<Basis>,
}

impl Routes {
    pub(crate) fn new() -> Self {
        let (records, queue) = Default::default();
        Self { records, queue, stale_in_queue: 0, last_checked: None, needs_full_scan: true }
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = Entity> {
        self.records.keys().copied()
    }

    /// Returns whether the entity had a request.
    pub(crate) fn remove(&mut self, entity: Entity) -> bool {
        self.records.remove(&entity).is_some()
    }

    pub(crate) fn make_all_stale(&mut self) {
        self.records.values_mut().for_each(|record| record.basis = None);
    }

    /// Queues the requests that are new or have changed.
    fn admit(&mut self, requests: &mut Requests) {
        let is_full = mem::take(&mut self.needs_full_scan);
        let mut newcomers = Vec::new();
        for (entity, request, mut directions) in requests {
            let is_unanswered = directions.status == RouteStatus::Unanswered;
            if !(is_full || is_unanswered || request.is_changed()) {
                continue;
            }
            let record = self.records.get(&entity);
            let is_queued = record.is_some_and(|it| it.is_queued);
            if record.is_some_and(|it| it.request == *request) && (is_queued || !is_unanswered) {
                continue;
            }
            self.records.insert(
                entity,
                Record { request: (*request).clone(), is_queued: true, basis: None },
            );
            directions.status = RouteStatus::Unanswered;
            if !is_queued {
                newcomers.push((entity, false));
            }
        }
        newcomers.sort_unstable();
        self.queue.extend(newcomers);
    }

    /// Checks the next routes in the rotation, and queues those that are stale.
    fn queue_stale(&mut self, board: &Board, travellers: &Travellers, budget: usize) {
        for _ in 0..self.records.len().min(budget.saturating_mul(CHECKS_PER_ROUTE)) {
            if self.stale_in_queue >= budget {
                return;
            }
            let after = self.last_checked.map_or(Bound::Unbounded, Bound::Excluded);
            let next = self.records.range((after, Bound::Unbounded)).chain(&self.records).next();
            let Some((&entity, _)) = next else { return };
            self.last_checked = Some(entity);
            let Some(record) = self.records.get_mut(&entity).filter(|it| !it.is_queued) else {
                continue;
            };
            let renew = |basis| travellers.renew(board, entity, &record.request, basis);
            record.basis = record.basis.take().and_then(renew);
            if record.basis.is_none() {
                record.is_queued = true;
                self.queue.push_back((entity, true));
                self.stale_in_queue += 1;
            }
        }
    }

    /// The next entity to answer. Those whose requests were removed while they waited are dropped.
    fn pop(&mut self) -> Option<(Entity, &mut Record)> {
        loop {
            let (entity, is_stale) = self.queue.pop_front()?;
            self.stale_in_queue -= usize::from(is_stale);
            if self.records.get_mut(&entity).is_some_and(|it| mem::take(&mut it.is_queued)) {
                return Some((entity, self.records.get_mut(&entity)?));
            }
        }
    }
}

type Requests<'w, 's> =
    Query<'w, 's, (Entity, Ref<'static, RouteRequest>, &'static mut Directions)>;

pub(crate) fn answer_requests(
    If(game): If<ResMut<GameBoard>>,
    budget: Res<RouteBudget>,
    travellers: Travellers,
    mut requests: Requests,
    mut scratch: Local<Scratch>,
    mut reporter: Reporter,
) {
    let GameBoard { board, routes, .. } = game.into_inner();
    routes.admit(&mut requests);
    routes.queue_stale(board, &travellers, budget.0);
    for _ in 0..budget.0 {
        let Some((entity, record)) = routes.pop() else { break };
        let outcome = travellers.answer(board, entity, &record.request, &mut scratch);
        let (answer, basis) = outcome.unwrap_or_else(|fault| {
            fault.into_iter().for_each(|fault| reporter.of_entity(entity, fault));
            (Directions::none(RouteStatus::Invalid), None)
        });
        record.basis = basis;
        if let Ok((.., mut directions)) = requests.get_mut(entity) {
            directions.set_if_neq(answer);
        }
    }
}
