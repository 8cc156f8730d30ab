//! A stack with every stock layer.

use std::time::Duration;

use defilade_draw::Heat;
use defilade_grid::{Kind, Terrain, Topology};
use defilade_influence::{Curve, LayerId, LayerRef, Source, Stack, Template};
use defilade_layers::*;
use defilade_testkit::drawn;
use defilade_vision::Sight;

pub(crate) const RED: Faction = Faction(0);
pub(crate) const BLUE: Faction = Faction(1);
/// Allied to red, and hostile to blue.
pub(crate) const GREEN: Faction = Faction(2);
pub(crate) const SECOND: Duration = Duration::from_secs(1);

pub(crate) fn factions() -> Factions {
    let mut factions = Factions::named(["red", "blue", "green"]).unwrap();
    factions.set_stance(RED, GREEN, Stance::Allied).unwrap();
    factions
}

/// Two rooms, with a door at [6, 4].
pub(crate) fn rooms() -> Terrain {
    drawn(Kind::Square8, "......#...... ......#...... ......#...... ......#...... .............")
}

pub(crate) fn linear(radius: f32) -> Template {
    Template::new(Curve::Linear, radius).unwrap()
}

pub(crate) struct World {
    pub(crate) terrain: Terrain,
    pub(crate) stack: Stack,
    pub(crate) combat: LayerId<Combat>,
    pub(crate) sight: LayerId<Visibility>,
    /// Red's view.
    pub(crate) fog: LayerId<Fog>,
    pub(crate) bodies: LayerId<BodyCount>,
    pub(crate) assets: LayerId<Assets>,
    pub(crate) crowd: LayerId<Occupancy>,
    pub(crate) gold: LayerId<Resources>,
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only saves name it"))]
    pub(crate) ground: LayerId<Passability>,
}

impl World {
    pub(crate) fn new(terrain: Terrain) -> Self {
        Self::with(terrain, false, |fog| fog)
    }

    pub(crate) fn with(terrain: Terrain, shared: bool, options: impl Fn(Fog) -> Fog) -> Self {
        let (mut stack, factions) = (Stack::new(&terrain), factions());
        let combat = stack.add("combat", Combat::new(&terrain, &factions)).unwrap();
        let sight = Visibility::new(&terrain, &factions).with_shared_sight(shared);
        let sight = stack.add("sight", sight).unwrap();
        let fog = stack.add("fog", options(Fog::new(&stack, RED, combat, sight).unwrap())).unwrap();
        let bodies = BodyCount::new(&terrain, &factions).with_half_life(SECOND / 4).unwrap();
        let outgunned = [(combat.channel(Strength::balance(RED)), -1.0)];
        let assets = Assets::new(&terrain, &factions).with_danger(RED, outgunned).unwrap();
        Self {
            bodies: stack.add("bodies", bodies).unwrap(),
            assets: stack.add("assets", assets).unwrap(),
            crowd: stack.add("crowd", Occupancy::new(&terrain, &factions)).unwrap(),
            gold: stack.add("gold", Resources::new(&terrain)).unwrap(),
            ground: stack.add("ground", Passability::new(&terrain)).unwrap(),
            terrain,
            stack,
            combat,
            sight,
            fog,
        }
    }

    pub(crate) fn tick(&mut self) {
        self.stack.update(&self.terrain, SECOND).unwrap();
    }

    /// Adds a walker whose strength falls to 0 over four cells.
    pub(crate) fn unit(&mut self, faction: Faction, at: [i32; 2], strength: f32) -> UnitId {
        let template = linear(4.0);
        let unit = Unit::new(faction, Source::new(&template, at).with_strength(strength));
        self.stack[self.combat].insert(unit).unwrap()
    }

    pub(crate) fn viewer(&mut self, faction: Faction, at: [i32; 2], radius: f32) -> ViewerId {
        self.stack[self.sight].insert(Viewer::new(faction, at, Sight::new(radius))).unwrap()
    }

    pub(crate) fn named(&self, name: &str) -> LayerRef {
        self.stack.resolve(name).unwrap()
    }

    pub(crate) fn value(&self, name: &str, at: [i32; 2]) -> f32 {
        self.stack.value(self.named(name), at).unwrap()
    }

    pub(crate) fn bits(&self, name: &str) -> Vec<u32> {
        let (mix, mut bits) = (self.stack.view(self.named(name)).unwrap(), Vec::new());
        self.terrain.grid().for_each_cell(|cell| bits.push(mix.get(cell).to_bits()));
        bits
    }

    pub(crate) fn draw(&self, names: &[&str]) -> String {
        let heat = |name: &&str| {
            let values = self.stack.view(self.named(name)).unwrap();
            Heat::new(&self.terrain, values).with_title(name).with_numbers(1).to_string()
        };
        names.iter().map(heat).collect::<Vec<_>>().join("\n")
    }

    /// Where red believes a unit to be.
    pub(crate) fn believed(&self, unit: UnitId) -> Option<[i32; 2]> {
        self.stack[self.fog].contact(unit).map(|contact| contact.at)
    }
}
