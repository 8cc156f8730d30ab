//! An RTS bot walls its ramp, places a turret, and then decides how to meet each enemy squad.

use std::error::Error;
use std::time::Duration;

use defilade::army::{
    Assigner, Body, Buildable, Building, Fighter, Formation, Squads, Wall, WallOff,
};
use defilade::army::{Weapon, focus_fire, forecast};
use defilade::graph::{Ramp, RegionOptions};
use defilade::layers::{Combat, Faction, Factions, Strength, Unit};
use defilade::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const US: Faction = Faction(0);
const THEM: Faction = Faction(1);
const HOME: [i32; 2] = [3, 7];
const ENEMY_BASE: [i32; 2] = [34, 7];

const RIFLE: [Weapon; 1] = [Weapon::new(6.0, 0.6, 5.0)];
const WALKER_GUNS: [Weapon; 2] = [
    Weapon::new(30.0, 0.9, 7.0).with_targets(&[Class::WALKING]).with_hits(2),
    Weapon::new(6.0, 2.1, 10.0).with_targets(&[Class::FLYING]).with_hits(4),
];

fn marine(point: [f32; 2]) -> Fighter<'static> {
    Fighter::new(Body::new(point, 0.4), 45.0, &RIFLE).with_speed(3.1)
}

fn walker(point: [f32; 2]) -> Fighter<'static> {
    Fighter::new(Body::new(point, 1.0), 400.0, &WALKER_GUNS).with_speed(2.6).with_armor(1.0)
}

/// A plateau in the west, with one ramp down through its cliff.
fn map() -> Result<(Terrain, Buildable)> {
    let terrain = Terrain::from_fn(Grid::squares(36, 15)?, |at| match at {
        [0..12, _] => Tile::OPEN.with_height(16),
        [x @ 12..15, 5..11] => Tile::OPEN.with_height(4 * (15 - x) as i16),
        [12..15, _] => Tile::WALL,
        _ => Tile::OPEN,
    })?;
    let ground = Buildable::from_fn(terrain.grid(), |[x, _]| !(12..15).contains(&x));
    Ok((terrain, ground))
}

struct Base {
    terrain: Terrain,
    ramp: Ramp,
    wall: Wall,
    turret: Building,
}

impl Base {
    /// What a bot works out once, at the start of a game.
    fn plan() -> Result<Self> {
        let (mut terrain, ground) = map()?;
        let regions = Regions::find_with(&terrain, &RegionOptions::new().with_level_height(16));
        let mut ramps = regions.chokes().filter_map(|choke| choke.ramp());
        let ramp =
            ramps.find(|ramp| Some(ramp.upper) == regions.region_at(HOME)).ok_or("no ramp")?;

        let request = WallOff::new(HOME, ENEMY_BASE, ramp.top, &[[2, 2], [2, 2], [3, 3]]);
        let wall = request.with_gap(true).find(&terrain, &ground)?.ok_or("no wall")?;
        for at in wall.buildings.iter().flat_map(|building| building.positions()) {
            terrain.set(at, Tile::WALL.with_height(16))?;
        }

        // The turret covers as many workers as it can.
        let mut stack = Stack::new(&terrain);
        let workers = Field::from_fn(terrain.grid(), |at| f32::from(matches!(at, [0..2, 3..12])));
        let workers = stack.add("workers", workers)?;
        let scores = Recipe::of(workers).scores(&stack, &Area::walk(&terrain, HOME, 8.0))?;
        let (turret, _) =
            ground.best_site(&terrain, &scores, [2, 2], Some(5.0))?.ok_or("no site")?;
        Ok(Self { terrain, ramp, wall, turret })
    }

    /// Where each of our units should stand: round the enemy if we would win, and else at home.
    fn positions(
        &self,
        ours: &[Fighter<'_>],
        theirs: &[Fighter<'_>],
        enemy: Body,
    ) -> Result<Vec<[f32; 2]>> {
        let top = self.terrain.grid().center_of(self.ramp.top);
        let formation = if would_win(ours, theirs)? {
            // It stands a little inside its range, so that a second rank can fire too.
            let radius = RIFLE[0].range - 0.5;
            Formation::Arc { focus: enemy.point, from: top, radius, degrees: 120.0 }
        } else {
            Formation::Line { center: [top[0] - 4.0, top[1]], facing: top, width: 6.0 }
        };
        let fits = |point| Body::new(point, 0.4).fits(&self.terrain, Class::WALKING);
        let spots = formation.spots(ours.len(), 1.0, fits)?;
        let points: Vec<_> = ours.iter().map(|unit| unit.body.point).collect();
        let mut assigner = Assigner::new();
        let given = assigner.assign_nearest(&points, &spots)?;
        Ok(given.iter().zip(points).map(|(spot, now)| spot.map_or(now, |it| spots[it])).collect())
    }
}

fn would_win(ours: &[Fighter<'_>], theirs: &[Fighter<'_>]) -> Result<bool> {
    Ok(forecast(ours, theirs, 30.0)?.margin > 0.2)
}

/// The enemy's damage a second in each cell, to a unit of this radius. Each weapon is a source.
fn threat(
    terrain: &Terrain,
    enemies: &[Fighter<'_>],
    radius: f32,
) -> Result<(Stack, LayerId<Combat>)> {
    let mut stack = Stack::new(terrain);
    let combat = stack.add("combat", Combat::new(terrain, &Factions::new(2)?))?;
    for enemy in enemies {
        for weapon in enemy.weapons {
            let template = weapon.threat(enemy.body.radius + radius, 1.0)?;
            let source = Source::at_point(&template, enemy.body.point).with_strength(weapon.rate());
            stack[combat].insert(Unit::new(THEM, source).with_targets(weapon.targets()))?;
        }
    }
    // This stack is used once. One that is kept from frame to frame needs the time that has passed.
    stack.update(terrain, Duration::ZERO)?;
    Ok((stack, combat))
}

fn our_army() -> Vec<Fighter<'static>> {
    (0..10_u8).map(|it| marine([16.5 + f32::from(it % 2), 3.5 + f32::from(it / 2)])).collect()
}

/// Three marines close by, and two walkers further off.
fn their_army() -> Vec<Fighter<'static>> {
    let raiders = [[21.5, 2.5], [22.0, 3.6], [22.4, 2.0]].map(marine);
    raiders.into_iter().chain([[32.0, 11.0], [33.0, 13.0]].map(walker)).collect()
}

fn main() -> Result<()> {
    let (base, ours, theirs) = (Base::plan()?, our_army(), their_army());
    let (stack, combat) = threat(&base.terrain, &theirs, 0.4)?;
    let to_walkers = stack[combat].channel(Strength::enemy(US).against(Class::WALKING));
    let heat = Heat::new(&base.terrain, to_walkers.ok_or("no such faction")?)
        .with_area('W', "wall", base.wall.buildings.iter().flat_map(|it| it.positions()))
        .with_area('_', "gap", base.wall.gap)
        .with_area('T', "turret", base.turret.positions());
    println!("{heat}");

    // A real bot keeps `squads` from frame to frame, and tags units with the game's own ids.
    let mut squads = Squads::new(3.0, 5.0)?;
    let tagged: Vec<_> = (0..).zip(theirs.iter().map(|unit| unit.body)).collect();
    for squad in squads.update(&tagged)? {
        let members: Vec<_> = squad.members.iter().map(|&tag| theirs[tag as usize]).collect();
        let plan = if would_win(&ours, &members)? { "attack" } else { "hold the wall" };
        let spots = base.positions(&ours, &members, squad.body)?;
        println!("Against squad {} of {}: {plan}, from {spots:.1?}", squad.id, members.len());
    }
    for (shooter, shot) in focus_fire(&ours, &theirs)?.iter().enumerate() {
        if let Some(shot) = shot {
            println!("Marine {shooter} fires at enemy {}.", shot.target);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_only_way_in_is_the_gap_at_the_top_of_the_ramp() -> Result<()> {
        let Base { mut terrain, wall, turret, .. } = Base::plan()?;
        assert!(wall.buildings.iter().all(|building| building.at[0] < 12) && turret.at[0] < 3);
        assert!(Route::find(&terrain, ENEMY_BASE, HOME, Mix::new()).is_ok());
        terrain.set(wall.gap.ok_or("no gap")?, Tile::WALL)?;
        assert!(Route::find(&terrain, ENEMY_BASE, HOME, Mix::new()).is_err());
        Ok(())
    }

    #[test]
    fn we_surround_the_raiders_and_hide_from_the_walkers() -> Result<()> {
        let (base, ours, theirs) = (Base::plan()?, our_army(), their_army());
        let (raiders, walkers) = theirs.split_at(3);
        for spot in base.positions(&ours, raiders, raiders[0].body)? {
            assert!(marine(spot).weapon_against(&raiders[0]).is_some());
        }
        assert!(base.positions(&ours, walkers, walkers[0].body)?.iter().all(|spot| spot[0] < 9.0));
        Ok(())
    }

    #[test]
    fn a_walker_threatens_the_air_further_than_the_ground() -> Result<()> {
        let (stack, combat) = threat(&map()?.0, &[walker([30.5, 7.5])], 0.5)?;
        let at = |class, x| {
            stack[combat].get(Strength::enemy(US).against(class), [x, 7]).map(f32::round)
        };
        assert_eq!([at(Class::WALKING, 22), at(Class::WALKING, 19)], [Some(67.0), Some(0.0)]);
        assert_eq!(at(Class::FLYING, 19), Some(11.0));
        Ok(())
    }
}
