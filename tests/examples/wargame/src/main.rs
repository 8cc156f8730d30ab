//! One turn of a hex wargame: where can I move, what threatens me there, and what can I see?

use std::error::Error;
use std::time::Duration;

use defilade::layers::{Combat, Faction, Factions, Strength, Unit};
use defilade::maps::Reader;
use defilade::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RED: Faction = Faction(0);
const BLUE: Faction = Faction(1);
const SCOUT: [i32; 2] = [2, 3];
/// The game time that one turn stands for. Layers that spread or fade move only as time passes.
const TURN: Duration = Duration::from_secs(1);
const MOVE_POINTS: f32 = 4.0;
const EYES: Sight = Sight::new(5.0);
const OBJECTIVE: [i32; 2] = [10, 3];
/// Each of blue's guns, with its range in hexes and its strength.
const GUNS: [([i32; 2], f32, f32); 2] = [([9, 3], 6.0, 6.0), ([5, 6], 2.0, 3.0)];

struct Battle {
    terrain: Terrain,
    stack: Stack,
    combat: LayerId<Combat>,
}

impl Battle {
    fn new() -> Result<Self> {
        let rows = "
            ............
            ...22.......
            ...2..#.....
            ......#.....
            ............
            ..33........
            ............";
        let terrain = Reader::new().with_kind(Kind::Hex(Stagger::OddR)).text(rows)?;
        let mut stack = Stack::new(&terrain);
        let factions = Factions::named(["red", "blue"])?;
        let combat = stack.add("combat", Combat::new(&terrain, &factions))?;
        for (at, range, strength) in GUNS {
            let fire = Template::new(Curve::Constant, range)?.with_reach(Reach::Sight);
            stack[combat]
                .insert(Unit::new(BLUE, Source::new(&fire, at).with_strength(strength)))?;
        }
        stack.update(&terrain, TURN)?;
        Ok(Self { terrain, stack, combat })
    }

    /// Where can I move? The guns block their own hexes, and stop a unit that comes beside them.
    fn moves(&self) -> Result<MoveRange> {
        let turn = Turns::new(SCOUT, MOVE_POINTS).with_enemies(GUNS.map(|(at, ..)| at));
        Ok(MoveRange::new(&self.terrain, &turn, Mix::new())?)
    }

    /// What threatens me there?
    fn threat(&self) -> LayerRef {
        self.combat.channel(Strength::enemy(RED))
    }

    /// The hex in reach that is nearest to the objective, of those that no gun can hit.
    fn advance(&self, moves: &MoveRange) -> Result<[i32; 2]> {
        let in_reach: Vec<_> = moves.positions().collect();
        // Distances are measured from the area's asker.
        let area = Area::list(&self.terrain, &in_reach).with_asker(OBJECTIVE);
        let safe = Recipe::new().require(self.threat(), ..=0.0).prefer_near(1.0);
        Ok(safe.best(&self.stack, &area)?.map_or(SCOUT, |spot| spot.at))
    }
}

fn main() -> Result<()> {
    let battle = Battle::new()?;
    let moves = battle.moves()?;
    let to = battle.advance(&moves)?;
    let route = moves.route_to(to).ok_or("the hex is out of reach")?;
    // What can I see from there?
    let seen = field_of_view(&battle.terrain, to, EYES)?;

    let map = Heat::new(&battle.terrain, Mix::new());
    println!("{}\n", map.clone().with_area('+', "in reach", moves.positions()));
    let threat = Heat::new(&battle.terrain, battle.stack.view(battle.threat())?);
    println!("{}\n", threat.with_sources(GUNS.map(|(at, ..)| at)).with_route(route));
    println!("{}", map.with_area('+', "seen", seen).with_chosen([to]));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn woods_cost_more_and_a_gun_ends_the_move() -> Result<()> {
        let moves = Battle::new()?.moves()?;
        let left = |at| moves.get(at).map(|arrival| arrival.points_left);
        assert_eq!(left([3, 3]), Some(3.0));
        assert_eq!(left([3, 2]), Some(2.0));
        // Three steps away, and beside the gun at [5, 6].
        assert_eq!(left([4, 5]), Some(0.0));
        assert_eq!(left([5, 6]), None);
        Ok(())
    }

    #[test]
    fn the_threat_is_that_of_the_guns_with_a_shot() -> Result<()> {
        let Battle { terrain, stack, .. } = &Battle::new()?;
        let threat = stack.resolve("combat.red.enemy")?;
        for at in terrain.grid().positions() {
            let mut expected = 0.0;
            for (gun, range, strength) in GUNS {
                if line_of_sight(terrain, gun, at, Sight::new(range))? {
                    expected += strength;
                }
            }
            assert_eq!(stack.value(threat, at)?, expected, "at {at:?}");
        }
        Ok(())
    }

    #[test]
    fn the_scout_closes_up_behind_the_ridge() -> Result<()> {
        let battle = Battle::new()?;
        let to = battle.advance(&battle.moves()?)?;
        assert_eq!(to, [5, 3]);
        let seen = field_of_view(&battle.terrain, to, EYES)?;
        assert_eq!(GUNS.map(|(at, ..)| seen.contains(&at)), [false, true]);
        Ok(())
    }
}
