//! Calls the ready answers.

use defilade::path::Router;
use defilade::query::{Area, Scorer, answers};

use super::Asking;
use crate::error::Unplaced;
use crate::question::{Extent, Ready};
use crate::{Answer, Impossible};

impl<'a> Asking<'a> {
    pub(super) fn ready(
        &self,
        scorer: &mut Scorer,
        router: &mut Router,
        ready: &'a Ready,
        extent: &'a Extent,
        area: &Area,
    ) -> Unplaced<Answer> {
        let (stack, target) = (&self.board.stack, self.target());
        let mut cells = Vec::new();
        let listed = |places| self.positions(places).collect::<Vec<_>>();
        Ok(match ready {
            Ready::SafestCell { threat } => {
                Answer::Spot(scorer.safest_cell(stack, area, threat.clone())?)
            }
            Ready::OutOfFire { threat } => scorer
                .out_of_fire(stack, area, threat.clone(), &mut cells)
                .map(|()| Answer::Cells(cells))?,
            Ready::OutOfReach { chasers, class, budget } => scorer
                .out_of_reach(stack, area, &listed(chasers), *class, *budget, &mut cells)
                .map(|()| Answer::Cells(cells))?,
            Ready::Uncrowded { crowd, at_most } => scorer
                .uncrowded(stack, area, crowd.clone(), *at_most, &mut cells)
                .map(|()| Answer::Cells(cells))?,
            Ready::Cover { viewers, sight } => {
                let viewers: Vec<_> = self.viewers(viewers, *sight, extent).collect();
                Answer::Spot(scorer.cover(stack, area, &viewers)?)
            }
            Ready::KitingSpot { threat, weapon } => {
                Answer::Spot(scorer.kiting_spot(stack, area, threat.clone(), target, *weapon)?)
            }
            Ready::AmbushSpot { exposure, place, sight, caution } => {
                let (exposure, place) = (exposure.clone(), listed(place));
                Answer::Spot(scorer.ambush_spot(stack, area, exposure, &place, *sight, *caution)?)
            }
            &Ready::BlastCenter { enemies, friends, blast, friend_cost } => Answer::Spot(
                scorer.blast_center(stack, area, enemies, friends, blast, friend_cost)?,
            ),
            Ready::MostCrowded { crowd } => {
                Answer::Spot(scorer.most_crowded(stack, area, crowd.clone())?)
            }
            &Ready::FlankingRoute { threat, target_sight, weapon, caution } => {
                let route = match target_sight {
                    Some(view) => scorer.flanking_route_facing(
                        router, stack, area, threat, target, view, weapon, caution,
                    )?,
                    None => scorer
                        .flanking_route(router, stack, area, threat, target, weapon, caution)?,
                };
                route.map_or(Answer::Impossible(Impossible::Unreachable), |it| {
                    Answer::Route(Box::new(it.clone()))
                })
            }
            Ready::FrontCells { ours, theirs } => scorer
                .front_cells(stack, area, ours.clone(), theirs.clone(), &mut cells)
                .map(|()| Answer::Cells(cells))?,
            Ready::FrontLines { ours, theirs } => {
                Answer::Lines(answers::front_lines(stack, area, ours.clone(), theirs.clone())?)
            }
            Ready::Control { sides } => {
                let mut counts = Vec::new();
                scorer.control(stack, area, sides.iter().copied(), &mut counts)?;
                Answer::Counts(counts)
            }
            Ready::WeakSpot { worth, strength } => {
                Answer::Spot(scorer.weak_spot(stack, area, worth.clone(), strength.clone())?)
            }
            Ready::MostThreatened { worth, threat } => {
                Answer::Spot(scorer.most_threatened(stack, area, worth.clone(), threat.clone())?)
            }
            Ready::NearestInfluence { influence, above } => {
                Answer::Spot(scorer.nearest_influence(stack, area, influence.clone(), *above)?)
            }
            Ready::ScoutingSpot { unseen_for } => {
                Answer::Spot(scorer.scouting_spot(stack, area, unseen_for.clone())?)
            }
            Ready::ScoutingByWorth { scouting, worth, unseen_for } => {
                Answer::Spot(scouting.best_spot(stack, area, worth.clone(), unseen_for.clone())?)
            }
            Ready::ExpansionSite { resources, risk, caution } => {
                let (resources, risk) = (resources.clone(), risk.clone());
                Answer::Spot(scorer.expansion_site(stack, area, resources, risk, *caution)?)
            }
        })
    }
}
