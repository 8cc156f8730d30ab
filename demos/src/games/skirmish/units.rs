//! The units, which are the same on both sides.

use defilade::prelude::*;

/// The ticks that a straight step on plain ground takes, for every unit. So does a shot.
pub const ACTION_TICKS: f32 = 3.0;

/// A kind of unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Tough, and hits hard at arm's length.
    Melee,
    /// Middling in every way.
    Rifle,
    /// Outranges the others, but is frail and slow to reload.
    Sniper,
}

/// What a kind of unit can take and give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stats {
    /// Its health at the start.
    pub health: u32,
    /// The health that a shot takes. A shot never misses.
    pub damage: u32,
    /// How far it shoots, in cells.
    pub range: f32,
    /// The ticks from one shot to the next.
    pub reload: u32,
}

impl Role {
    /// Every kind. A squad has four of each.
    pub const ALL: [Self; 3] = [Self::Melee, Self::Rifle, Self::Sniper];

    /// Its statistics.
    pub const fn stats(self) -> Stats {
        match self {
            Self::Melee => Stats { health: 160, damage: 24, range: 1.5, reload: 10 },
            Self::Rifle => Stats { health: 100, damage: 12, range: 6.0, reload: 10 },
            Self::Sniper => Stats { health: 60, damage: 30, range: 10.0, reload: 25 },
        }
    }

    /// What its weapon can hit.
    pub fn weapon(self) -> Sight {
        Sight::new(self.stats().range)
    }
}

/// One of the two squads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Ours.
    Blue,
    /// Theirs.
    Red,
}

impl Side {
    /// The other squad.
    #[must_use]
    pub fn enemy(self) -> Self {
        if self == Self::Blue { Self::Red } else { Self::Blue }
    }
}

/// A unit on the field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soldier {
    /// Its index among the battle's soldiers.
    pub id: usize,
    /// Its squad.
    pub side: Side,
    /// Its kind.
    pub role: Role,
    /// Where it stands, or fell.
    pub at: [i32; 2],
    /// It is dead at 0.
    pub health: u32,
    /// The ticks until it can shoot again.
    pub reloading: u32,
    /// The ticks left of its last step or shot. A fraction carries over into the next.
    pub busy: f32,
}

impl Soldier {
    /// Whether it still fights.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// Whether it can take an order in this tick.
    pub fn is_ready(&self) -> bool {
        self.is_alive() && self.busy < 1.0
    }

    /// The share of its health that is left.
    pub fn fitness(&self) -> f32 {
        self.health as f32 / self.role.stats().health as f32
    }
}
