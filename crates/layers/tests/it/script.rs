//! Random games that touch every layer.

use std::time::Duration;

use defilade_grid::{Class, Tile};
use defilade_influence::{Reach, Source, Template};
use defilade_layers::*;
use defilade_testkit::{any_tile, pick};
use defilade_vision::Sight;
use proptest::prelude::*;
use proptest::sample::select;

use crate::world::*;

/// Channels that depend only on how things stand.
pub(crate) const PRESENT: &str = "combat combat.red.balance combat.blue.enemy.against-flying \
    combat.red.vulnerability combat.green.vulnerability.with-allies.of-walking sight \
    sight.red.visible fog.own assets assets.red.at-risk crowd crowd.blue.enemy gold ground \
    ground.flying.blocked";

/// Something that is in every layer at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub(crate) faction: Faction,
    pub(crate) place: usize,
    class: Class,
    reach: Reach,
    pub(crate) radius: f32,
    strength: f32,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Add(Piece),
    Replace(usize, Piece),
    Move(usize, usize),
    Kill(usize),
    Build(usize, Tile),
    Treaty(Faction, Stance),
    Update(u64),
}

pub(crate) fn any_steps() -> impl Strategy<Value = Vec<Step>> {
    let reach = select(&[Reach::Direct, Reach::Sight, Reach::Walking(Class::WALKING)][..]);
    let piece = (0..3_u8, 0..999_usize, 0..3_usize, reach, 0.0..5.0_f32, 0.0..9.0_f32).prop_map(
        |(faction, place, class, reach, radius, strength)| Piece {
            faction: Faction(faction),
            place,
            class: Class::ALL[class],
            reach,
            radius,
            strength,
        },
    );
    let (number, stances) = (0..999_usize, &[Stance::Allied, Stance::Neutral, Stance::Hostile]);
    let step = prop_oneof![
        4 => piece.clone().prop_map(Step::Add),
        1 => (number.clone(), piece).prop_map(|(which, piece)| Step::Replace(which, piece)),
        5 => (number.clone(), number.clone()).prop_map(|(which, place)| Step::Move(which, place)),
        2 => number.clone().prop_map(Step::Kill),
        3 => (number, any_tile()).prop_map(|(place, tile)| Step::Build(place, tile)),
        1 => (1..3_u8, select(&stances[..])).prop_map(|(other, it)| Step::Treaty(Faction(other), it)),
        6 => (0..3000_u64).prop_map(Step::Update),
    ];
    proptest::collection::vec(step, 1..60)
}

type Handles = (UnitId, ViewerId, AssetId, OccupantId, DepositId);

pub(crate) struct Game {
    pub(crate) world: World,
    pub(crate) pieces: Vec<(Piece, Handles)>,
    pub(crate) factions: Factions,
}

impl Game {
    pub(crate) fn new(world: World) -> Self {
        Self { world, pieces: Vec::new(), factions: factions() }
    }

    pub(crate) fn play(&mut self, step: &Step) {
        self.try_play(step).unwrap();
    }

    pub(crate) fn try_play(&mut self, step: &Step) -> Result<(), Box<dyn std::error::Error>> {
        let World { combat, sight, bodies, assets, crowd, gold, .. } = self.world;
        let (World { stack, terrain, .. }, pieces) = (&mut self.world, &mut self.pieces);
        let (grid, count) = (terrain.grid().clone(), pieces.len());
        match *step {
            Step::Replace(..) | Step::Move(..) | Step::Kill(_) if count == 0 => {}
            Step::Add(piece) => {
                let (at, template) = (pick(&grid, piece.place), piece.template());
                let source = Source::new(&template, at).with_strength(piece.strength);
                let handles = (
                    stack[combat].insert(piece.unit(source))?,
                    stack[sight].insert(Viewer::new(
                        piece.faction,
                        at,
                        Sight::new(piece.radius),
                    ))?,
                    stack[assets].insert(piece.faction, source)?,
                    stack[crowd].insert(piece.faction, at, piece.place as u64)?,
                    stack[gold].insert(source)?,
                );
                pieces.push((piece, handles));
            }
            Step::Replace(which, piece) => {
                let (old, (unit, viewer, asset, occupant, deposit)) = &mut pieces[which % count];
                let (at, template) = (pick(&grid, piece.place), piece.template());
                let source = Source::new(&template, at).with_strength(piece.strength);
                stack[combat].replace(*unit, piece.unit(source))?;
                let eyes = Viewer::new(piece.faction, at, Sight::new(piece.radius));
                stack[sight].replace(*viewer, eyes)?;
                stack[assets].replace(*asset, piece.faction, source)?;
                stack[crowd].remove(*occupant)?;
                *occupant = stack[crowd].insert(piece.faction, at, piece.place as u64)?;
                stack[gold].remove(*deposit)?;
                *deposit = stack[gold].insert(source.with_strength(16.0))?;
                stack[gold].set_remaining(*deposit, piece.strength)?;
                *old = piece;
            }
            Step::Move(which, place) => {
                let (piece, (unit, viewer, asset, occupant, deposit)) = &mut pieces[which % count];
                let at = pick(&grid, place);
                stack[combat].move_to(*unit, at)?;
                stack[sight].move_to(*viewer, at)?;
                stack[assets].move_to(*asset, at)?;
                stack[crowd].move_to(*occupant, at)?;
                stack[gold].move_to(*deposit, at)?;
                piece.place = place;
            }
            Step::Kill(which) => {
                let (piece, (unit, viewer, asset, occupant, deposit)) =
                    pieces.remove(which % count);
                stack[combat].remove(unit)?;
                stack[sight].remove(viewer)?;
                stack[assets].remove(asset)?;
                stack[crowd].remove(occupant)?;
                stack[gold].remove(deposit)?;
                stack[bodies].record(piece.faction, pick(&grid, piece.place), piece.strength)?;
            }
            Step::Build(place, tile) => terrain.set(pick(&grid, place), tile)?,
            Step::Treaty(other, stance) => {
                self.factions.set_stance(RED, other, stance)?;
                stack[combat].set_factions(&self.factions)?;
                stack[sight].set_factions(&self.factions)?;
                stack[bodies].set_factions(&self.factions)?;
                stack[assets].set_factions(&self.factions)?;
                stack[crowd].set_factions(&self.factions)?;
            }
            Step::Update(millis) => stack.update(terrain, Duration::from_millis(millis))?,
        }
        Ok(())
    }
}

impl Piece {
    fn template(self) -> Template {
        linear(self.radius).with_reach(self.reach)
    }

    fn unit(self, source: Source<'_>) -> Unit<'_> {
        let unit = Unit::new(self.faction, source).with_class(self.class);
        let unit = unit.with_velocity([self.radius - 2.0, self.strength - 4.0]);
        if self.reach == Reach::Sight { unit.with_targets([Class::FLYING]) } else { unit }
    }
}
