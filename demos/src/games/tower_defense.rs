//! Creeps find their way through the player's maze, by a search each or by one flow field.

mod screen;
mod steering;

use std::time::Duration;

use anyhow::Result;
use defilade::path::{Components, SealCheck};
use defilade::prelude::*;
use defilade::query::answers;
use fastrand::Rng;

pub use self::steering::Method;
use self::steering::{Plan, Steering};

const WIDTH: i32 = 48;
const HEIGHT: i32 = 28;
/// Where creeps come in.
pub const GATE: [i32; 2] = [0, HEIGHT / 2];
/// Where they leave.
pub const EXIT: [i32; 2] = [WIDTH - 1, HEIGHT / 2];
const TICK: Duration = Duration::from_millis(33);

const PRICE: u32 = 10;
const REFUND: u32 = 7;
const DAMAGE: f32 = 1.0;
const RELOAD_TICKS: u32 = 18;
const FIRST_WAVE: f32 = 16.0;
const WAVE_GROWTH: f32 = 1.25;
const WAVE_TICKS: u32 = 300;
/// Any more creeps wait at the gate.
const MOST_CREEPS: usize = 100_000;
/// The size of the crowd that the tick box asks for.
const CROWD: u32 = 10_000;

// A doc comment would become the text of `--help`.
#[expect(missing_docs)]
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Flags {
    /// How creeps find their way
    #[arg(long, value_enum, default_value_t)]
    pub method: Method,
    /// Keep this many creeps on the field, with no waves and no lives to lose
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MOST_CREEPS as i64))]
    pub creeps: Option<u32>,
}

/// The game.
#[derive(Debug)]
pub struct TowerDefense {
    /// The map. Towers are walls in it.
    pub maze: Terrain,
    stack: Stack,
    threat: LayerId<Influence>,
    /// How many creeps are in each cell.
    crowd: LayerId<Field>,
    steering: Steering,
    rng: Rng,
    range: f32,
    falloff: f32,
    /// How many cells a creep would walk to avoid one beside a tower.
    fear: f32,
    kept_crowd: Option<u32>,
    notice: Option<&'static str>,
    /// The towers, oldest first.
    pub towers: Vec<Tower>,
    /// The creeps on the field, oldest first.
    pub creeps: Vec<Creep>,
    /// The size of each wave so far.
    pub waves: Vec<u32>,
    waiting: u32,
    ticks_to_wave: u32,
    /// What the player can spend.
    pub gold: u32,
    /// How many more creeps may get through.
    pub lives: u32,
    /// How many creeps have been shot dead.
    pub kills: u32,
}

/// A tower.
#[derive(Debug)]
pub struct Tower {
    /// Where it stands.
    pub at: [i32; 2],
    /// The cell that it fires at in the next tick.
    pub target: Option<[i32; 2]>,
    last_shot: [i32; 2],
    /// The ticks until it can fire again.
    pub reload: u32,
    source: SourceId,
}

/// A creep, on its way from one cell to the next.
#[derive(Debug)]
pub struct Creep {
    /// The cell that it counts as being in.
    pub at: [i32; 2],
    /// The cell that it is walking to, which is `at` until it has been steered.
    pub to: [i32; 2],
    /// How far it has come from `at`, in cells.
    walked: f32,
    /// In cells a tick.
    speed: f32,
    health: f32,
    /// Where it is drawn, from the middle of its cell, so that a crowd looks like one.
    offset: [f32; 2],
    plan: Plan,
}

impl Creep {
    fn step_length(&self) -> f32 {
        let is_diagonal = self.at[0] != self.to[0] && self.at[1] != self.to[1];
        if is_diagonal { std::f32::consts::SQRT_2 } else { 1.0 }
    }

    fn walk(&mut self) {
        if self.at != self.to {
            self.walked += self.speed;
            if self.walked >= self.step_length() {
                (self.walked, self.at) = (self.walked - self.step_length(), self.to);
            }
        }
    }
}

/// A map that is crossed by three ridges of rock, each with two gaps.
fn ridges(rng: &mut Rng) -> Result<Terrain> {
    let mut maze = Terrain::new(Grid::squares(WIDTH as u32, HEIGHT as u32)?);
    for (x, rows) in [(11, [3, 18]), (23, [9, 23]), (35, [2, 16])] {
        let gaps = rows.map(|row| row + rng.i32(-1..=1)).map(|first| first..first + 4);
        for y in (0..HEIGHT).filter(|y| !gaps.iter().any(|gap| gap.contains(y))) {
            maze.set([x, y], Tile::WALL)?;
        }
    }
    Ok(maze)
}

impl TowerDefense {
    fn start(seed: u64, flags: &Flags) -> Result<Self> {
        let mut rng = Rng::with_seed(seed);
        let maze = ridges(&mut rng)?;
        let mut stack = Stack::new(&maze);
        let mut game = Self {
            threat: stack.add("threat", Influence::new(&maze))?,
            crowd: stack.add("crowd", Field::new(maze.grid().frame()))?,
            steering: Steering::new(&maze, flags.method)?,
            maze,
            stack,
            rng,
            range: 4.5,
            falloff: 2.0,
            fear: 1.0,
            kept_crowd: flags.creeps,
            notice: None,
            towers: Vec::new(),
            creeps: Vec::new(),
            waves: Vec::new(),
            waiting: 0,
            ticks_to_wave: 0,
            gold: 30 * PRICE,
            lives: 100,
            kills: 0,
        };
        (0..10).try_for_each(|_| game.build_by_the_way())?;
        game.scatter();
        Ok(game)
    }

    /// The AI: brings the layers up to date, steers the creeps and aims the towers.
    fn decide(&mut self, elapsed: Duration) -> Result<()> {
        let crowd = &mut self.stack[self.crowd];
        crowd.fill(0.0);
        for creep in &self.creeps {
            let cell = self.maze.grid().locate(creep.at)?;
            crowd.set(cell, crowd.get(cell) + 1.0);
        }
        self.stack.update(&self.maze, elapsed)?;

        let danger = self.stack.mix([(self.threat, self.fear)])?;
        self.steering.steer(&self.maze, &danger, &mut self.creeps)?;

        for tower in self.towers.iter_mut().filter(|tower| tower.reload == 0) {
            let in_range = Area::disc(&self.maze, tower.at, self.range);
            tower.target =
                answers::most_crowded(&self.stack, &in_range, self.crowd)?.map(|spot| spot.at);
        }
        Ok(())
    }

    fn tower_template(&self) -> Result<Template> {
        Ok(Template::new(Curve::Power(self.falloff), self.range)?)
    }

    fn restamp_towers(&mut self) -> Result<()> {
        let template = self.tower_template()?;
        for tower in &self.towers {
            self.stack[self.threat].replace(tower.source, Source::new(&template, tower.at))?;
        }
        Ok(())
    }

    /// Why no tower may be built at a position, if there is a reason.
    fn objection(&self, at: [i32; 2]) -> Result<Option<&'static str>> {
        let mut starts: Vec<_> =
            self.creeps.iter().flat_map(|creep| [creep.at, creep.to]).collect();
        starts.push(GATE);
        Ok(if at == GATE || at == EXIT || !self.maze.is_open(at, Class::WALKING) {
            Some("That cell is taken.")
        } else if starts.contains(&at) {
            Some("A creep is in the way.")
        } else if SealCheck::new().would_seal(
            &self.maze,
            Class::WALKING,
            &[at],
            &starts,
            &[EXIT],
        )? {
            Some("Refused: a tower there would seal the maze.")
        } else {
            (self.gold < PRICE).then_some("Not enough gold.")
        })
    }

    fn build(&mut self, at: [i32; 2]) -> Result<Option<&'static str>> {
        let objection = self.objection(at)?;
        if objection.is_none() {
            let template = self.tower_template()?;
            let source = self.stack[self.threat].insert(Source::new(&template, at))?;
            self.maze.set(at, Tile::WALL)?;
            self.towers.push(Tower { at, target: None, last_shot: at, reload: 0, source });
            self.gold -= PRICE;
            self.steering.invalidate();
        }
        Ok(objection)
    }

    /// The cheapest ways out, whatever method the creeps are using.
    fn flow_field(&self) -> Result<FlowField> {
        let danger = self.stack.mix([(self.threat, self.fear)])?;
        Ok(FlowField::new(&self.maze, &Goals::new([EXIT]), danger)?)
    }

    /// Stands in for the player: builds a tower, if it can, beside the creeps' way.
    fn build_by_the_way(&mut self) -> Result<()> {
        let way: Vec<_> = self.flow_field()?.follow(GATE).collect();
        for _ in 0..20 {
            let [x, y] = *self.rng.choice(&way).unwrap_or(&GATE);
            let at = [x.clamp(4, WIDTH - 5), y + self.rng.i32(-2..=2)];
            if self.gold < PRICE || self.build(at)?.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn sell(&mut self, at: [i32; 2]) -> Result<()> {
        if let Some(index) = self.towers.iter().position(|tower| tower.at == at) {
            self.stack[self.threat].remove(self.towers.remove(index).source)?;
            self.maze.set(at, Tile::OPEN)?;
            self.gold += REFUND;
            self.steering.invalidate();
        }
        Ok(())
    }

    fn spawn(&mut self, at: [i32; 2]) {
        self.creeps.push(Creep {
            at,
            to: at,
            walked: 0.0,
            speed: 0.1 + 0.05 * self.rng.f32(),
            health: 3.0 + self.waves.len() as f32,
            offset: [(); 2].map(|()| 0.7 * (self.rng.f32() - 0.5)),
            plan: Plan::default(),
        });
    }

    /// Makes up the kept crowd, if there is one, anywhere that has a way out.
    fn scatter(&mut self) {
        let missing = (self.kept_crowd.unwrap_or(0) as usize).saturating_sub(self.creeps.len());
        if missing > 0 {
            let mut cells = self.maze.grid().positions();
            let islands = Components::new(&self.maze, Class::WALKING);
            cells.retain(|&at| at != EXIT && islands.are_connected(at, EXIT));
            for _ in 0..missing {
                let at = cells[self.rng.usize(..cells.len())];
                self.spawn(at);
            }
        }
    }

    fn send_wave(&mut self) {
        let size = self.waves.iter().fold(FIRST_WAVE, |size, _| size * WAVE_GROWTH).round() as u32;
        self.waves.push(size);
        self.waiting = self.waiting.saturating_add(size);
        self.ticks_to_wave = WAVE_TICKS;
    }

    fn run_waves(&mut self) {
        if self.ticks_to_wave == 0 {
            self.send_wave();
        }
        self.ticks_to_wave -= 1;
        // A wave takes about half its time to come through the gate.
        let rate = 2.0 * self.waves.last().map_or(0.0, |&size| size as f32) / WAVE_TICKS as f32;
        let room = (MOST_CREEPS - self.creeps.len()) as u32;
        let count = ((rate + self.rng.f32()) as u32).min(self.waiting).min(room);
        self.waiting -= count;
        (0..count).for_each(|_| self.spawn(GATE));
    }

    /// The rules of one tick: towers fire, creeps walk, die or get out, and more come.
    fn play(&mut self) -> Result<()> {
        if self.lives == 0 {
            return Ok(());
        }
        let grid = self.maze.grid();
        let mut blasts = Field::<f32>::new(grid.frame());
        for tower in &mut self.towers {
            tower.reload = tower.reload.saturating_sub(1);
            if let Some(target) = tower.target.take() {
                let cell = grid.locate(target)?;
                blasts.set(cell, blasts.get(cell) + DAMAGE);
                (tower.last_shot, tower.reload) = (target, RELOAD_TICKS);
            }
        }
        for creep in &mut self.creeps {
            creep.health -= blasts.get(grid.locate(creep.at)?);
            creep.walk();
        }
        for creep in self.creeps.extract_if(.., |creep| creep.health <= 0.0 || creep.at == EXIT) {
            if creep.health <= 0.0 {
                (self.kills, self.gold) =
                    (self.kills.saturating_add(1), self.gold.saturating_add(1));
            } else if self.kept_crowd.is_none() {
                self.lives = self.lives.saturating_sub(1);
            }
        }
        if self.kept_crowd.is_some() {
            self.scatter();
        } else {
            self.run_waves();
        }
        Ok(())
    }
}
