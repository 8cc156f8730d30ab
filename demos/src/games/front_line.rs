//! Two armies spread positive and negative influence, and the front lies where they cancel.

mod screen;

use std::time::Duration;

use anyhow::Result;
use defilade::prelude::*;
use defilade::query::answers;
use fastrand::Rng;

const WIDTH: i32 = 56;
const HEIGHT: i32 = 34;
const TICK: Duration = Duration::from_millis(100);
/// A side trains no soldier while it has this many.
const ARMY: usize = 18;
const TRAINING_TICKS: u32 = 24;
/// How far a soldier strikes, in cells.
const REACH: f32 = 2.5;

/// Whose a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Spreads positive influence.
    Red,
    /// Spreads negative influence.
    Blue,
    /// Counts for nothing.
    Neutral,
}

impl Side {
    fn sign(self) -> f32 {
        match self {
            Self::Red => 1.0,
            Self::Blue => -1.0,
            Self::Neutral => 0.0,
        }
    }

    fn enemy(self) -> Option<Self> {
        match self {
            Self::Red => Some(Self::Blue),
            Self::Blue => Some(Self::Red),
            Self::Neutral => None,
        }
    }
}

/// What a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Seeks the other side's influence, and fights.
    Soldier,
    /// Trains soldiers.
    Barracks,
    /// Marks the ground that it watches, and fires on it.
    Turret,
}

impl Role {
    fn strength(self) -> f32 {
        if self == Self::Barracks { 3.0 } else { 1.0 }
    }

    fn health(self) -> f32 {
        if self == Self::Soldier { 10.0 } else { 300.0 }
    }
}

/// A soldier or a building.
#[derive(Debug)]
pub struct Piece {
    /// Whose it is.
    pub side: Side,
    /// What it is.
    pub role: Role,
    /// Where it stands.
    pub at: [i32; 2],
    next: [i32; 2],
    health: f32,
    /// Its sources in the balance and in its side's presence. A neutral has none.
    sources: Option<[SourceId; 2]>,
    /// A turret's source in its side's detection.
    watch: Option<SourceId>,
}

/// The layers that each army has.
#[derive(Clone, Copy, Debug)]
struct Army {
    /// Its influence alone, which the other side can follow from anywhere on the map.
    presence: LayerId<Diffusion>,
    detection: LayerId<Influence>,
}

/// The game.
#[derive(Debug)]
pub struct FrontLine {
    /// The map.
    pub terrain: Terrain,
    stack: Stack,
    balance: LayerId<Diffusion>,
    armies: [Army; 2],
    scorer: Scorer,
    rng: Rng,
    ticks: u32,
    decay: f32,
    blend: f32,
    turret_range: f32,
    wariness: f32,
    /// What a click places: a piece, or else a wall.
    tool: Option<Role>,
    /// Everything on the map.
    pub pieces: Vec<Piece>,
    /// The front, as lines through world points.
    pub front: Vec<Vec<[f32; 2]>>,
    /// How many pieces red and blue have lost.
    pub losses: [u32; 2],
}

impl FrontLine {
    fn start(seed: u64) -> Result<Self> {
        let mut rng = Rng::with_seed(seed);
        let mut terrain = Terrain::new(Grid::squares(WIDTH as u32, HEIGHT as u32)?);
        for _ in 0..9 {
            let [x, y] = [rng.i32(15..WIDTH - 17), rng.i32(0..HEIGHT - 6)];
            let (width, height) = if rng.bool() { (2, 7) } else { (4, 2) };
            for nth in 0..width * height {
                terrain.set([x + nth % width, y + nth / width], Tile::WALL)?;
            }
        }
        let (decay, blend, mut stack) = (0.12, 0.5, Stack::new(&terrain));
        // Influence should outrun a soldier, so it takes several steps in a tick.
        let seep =
            || Diffusion::new(&terrain).with_period(TICK / 4).with_decay(decay)?.with_blend(blend);
        let balance = stack.add("balance", seep()?)?;
        let mut army = |name: &str| -> Result<Army> {
            let presence = stack.add(name, seep()?)?;
            let detection = stack.add(format!("{name} detection"), Influence::new(&terrain))?;
            Ok(Army { presence, detection })
        };
        let mut game = Self {
            armies: [army("red")?, army("blue")?],
            terrain,
            stack,
            balance,
            scorer: Scorer::new(),
            rng,
            ticks: 0,
            decay,
            blend,
            turret_range: 6.5,
            wariness: 0.2,
            tool: Some(Role::Soldier),
            pieces: Vec::new(),
            front: Vec::new(),
            losses: [0; 2],
        };
        for (side, edge, inward) in [(Side::Red, 0, 1), (Side::Blue, WIDTH - 1, -1)] {
            let roles = [(Role::Barracks, 3, 3), (Role::Turret, 2, 9), (Role::Soldier, 14, 13)];
            for (role, count, depth) in roles {
                for nth in 0..count {
                    let row = (2 * nth + 1) * HEIGHT / (2 * count) + game.rng.i32(-1..=1);
                    game.place(side, role, [edge + inward * depth, row])?;
                }
            }
        }
        for _ in 0..8 {
            let at = [game.rng.i32(16..WIDTH - 16), game.rng.i32(0..HEIGHT)];
            game.place(Side::Neutral, Role::Soldier, at)?;
        }
        Ok(game)
    }

    /// The stronger side's influence at a position: positive for red, negative for blue.
    pub fn balance_at(&self, at: [i32; 2]) -> f32 {
        self.stack[self.balance].get(at).unwrap_or(0.0)
    }

    /// Whether one of an army's turrets watches a position.
    pub fn detects(&self, side: Side, at: [i32; 2]) -> bool {
        let army = self.armies.get(side as usize);
        army.is_some_and(|army| self.stack[army.detection].get(at) > Some(0.0))
    }

    /// How a soldier scores the cells round it: up the enemy's influence, but shy of its turrets.
    fn seeking(&self, enemy: Side) -> Recipe {
        let Army { presence, detection } = self.armies[enemy as usize];
        Recipe::of(presence).normalize().plus(detection, -self.wariness)
    }

    /// The AI: spreads influence, finds the front and picks each soldier's step.
    fn decide(&mut self, elapsed: Duration) -> Result<()> {
        self.stack.update(&self.terrain, elapsed)?;
        let (map, blue) = (Area::map(&self.terrain), Recipe::new().plus(self.balance, -1.0));
        self.front = answers::front_lines(&self.stack, &map, self.balance, blue)?;
        for index in 0..self.pieces.len() {
            let Piece { side, role, at, .. } = self.pieces[index];
            let Some(enemy) = side.enemy().filter(|_| role == Role::Soldier) else { continue };
            let (recipe, steps) = (self.seeking(enemy), Area::walk(&self.terrain, at, 1.5));
            let scores = self.scorer.scores(&recipe, &self.stack, &steps)?;
            // Any nearly best step will do, which spreads an army out.
            let step = scores.pick(0.25, u64::from(self.ticks) << 32 | index as u64)?;
            self.pieces[index].next = step.map_or(at, |spot| spot.at);
        }
        Ok(())
    }

    fn is_free(&self, at: [i32; 2]) -> bool {
        self.terrain.is_open(at, Class::WALKING) && self.pieces.iter().all(|piece| piece.at != at)
    }

    fn watch(&self) -> Result<Template> {
        Ok(Template::new(Curve::Constant, self.turret_range)?.with_reach(Reach::Sight))
    }

    fn place(&mut self, side: Side, role: Role, at: [i32; 2]) -> Result<()> {
        if !self.is_free(at) {
            return Ok(());
        }
        let (mut sources, mut watch) = (None, None);
        if let Some(&army) = self.armies.get(side as usize) {
            let signed = self.stack[self.balance].insert(at, side.sign() * role.strength())?;
            sources = Some([signed, self.stack[army.presence].insert(at, role.strength())?]);
            if role == Role::Turret {
                let template = self.watch()?;
                watch = Some(self.stack[army.detection].insert(Source::new(&template, at))?);
            }
        }
        self.pieces.push(Piece { side, role, at, next: at, health: role.health(), sources, watch });
        Ok(())
    }

    fn remove(&mut self, index: usize) -> Result<()> {
        let piece = self.pieces.remove(index);
        let Some([signed, own]) = piece.sources else { return Ok(()) };
        let army = self.armies[piece.side as usize];
        self.stack[self.balance].remove(signed)?;
        self.stack[army.presence].remove(own)?;
        Ok(piece.watch.map_or(Ok(()), |watch| self.stack[army.detection].remove(watch))?)
    }

    /// The index of the first enemy that a piece can hit.
    fn victim_of(&self, piece: &Piece) -> Result<Option<usize>> {
        let range = match piece.role {
            Role::Soldier => REACH,
            Role::Turret => self.turret_range,
            Role::Barracks => return Ok(None),
        };
        for (index, other) in self.pieces.iter().enumerate() {
            if Some(other.side) == piece.side.enemy()
                && line_of_sight(&self.terrain, piece.at, other.at, Sight::new(range))?
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn march(&mut self, index: usize) -> Result<()> {
        let Piece { side, next, sources: Some([signed, own]), .. } = self.pieces[index] else {
            return Ok(());
        };
        if self.is_free(next) {
            self.pieces[index].at = next;
            self.stack[self.balance].move_to(signed, next)?;
            self.stack[self.armies[side as usize].presence].move_to(own, next)?;
        }
        Ok(())
    }

    fn count(&self, side: Side, role: Role) -> usize {
        self.pieces.iter().filter(|piece| piece.side == side && piece.role == role).count()
    }

    /// The rules of one tick: all strike at once, the rest march, and barracks train.
    fn play(&mut self) -> Result<()> {
        self.ticks += 1;
        let victims: Result<Vec<_>> =
            self.pieces.iter().map(|piece| self.victim_of(piece)).collect();
        for (index, victim) in victims?.into_iter().enumerate() {
            match victim {
                Some(victim) => self.pieces[victim].health -= 0.6 * self.rng.f32(),
                None if self.rng.bool() => self.march(index)?,
                None => {}
            }
        }
        while let Some(index) = self.pieces.iter().position(|piece| piece.health <= 0.0) {
            self.losses[self.pieces[index].side as usize] += 1;
            self.remove(index)?;
        }
        for index in 0..self.pieces.len() {
            let Piece { side, role, at, .. } = self.pieces[index];
            let is_due = role == Role::Barracks && self.ticks.is_multiple_of(TRAINING_TICKS);
            if is_due && side != Side::Neutral && self.count(side, Role::Soldier) < ARMY {
                let door = self.terrain.grid().neighbors(at).find(|&door| self.is_free(door));
                door.map_or(Ok(()), |door| self.place(side, Role::Soldier, door))?;
            }
        }
        Ok(())
    }
}
