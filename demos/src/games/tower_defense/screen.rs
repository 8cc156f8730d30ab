//! What the player sees and does.

use std::time::Duration;

use anyhow::Result;
use defilade::draw::Shape;
use defilade::prelude::*;

use super::{CROWD, Creep, EXIT, Flags, GATE, Method, RELOAD_TICKS, TICK, TowerDefense};
use crate::palette::{BLUE, GREEN, INK, PURPLE, YELLOW};
use crate::{About, Controls, Demo, Input, Scene};

impl TowerDefense {
    fn point_of(&self, creep: &Creep) -> [f32; 2] {
        let [from, to] = [creep.at, creep.to].map(|at| self.maze.grid().center_of(at));
        let share = creep.walked / creep.step_length();
        [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]) + creep.offset[axis])
    }
}

impl Demo for TowerDefense {
    const ABOUT: About = About {
        name: "tower-defense",
        blurb: "Creeps avoid the towers' influence, and each tower fires at the most crowded cell \
                in its range. Switch how creeps find their way, build, and watch the AI's time.",
        help: &[("Left click", "build a tower for 10"), ("Right click", "sell one for 7")],
        layers: &["threat", "crowd", "cost-to-exit"],
        tick: TICK,
        ticks: 1500,
    };

    type Flags = Flags;

    fn new(seed: u64, flags: &Flags) -> Result<Self> {
        Self::start(seed, flags)
    }

    fn think(&mut self, elapsed: Duration) -> Result<()> {
        self.decide(elapsed)
    }

    fn advance(&mut self) -> Result<()> {
        self.play()
    }

    fn autoplay(&mut self, tick: u32) -> Result<()> {
        if tick.is_multiple_of(20) && self.lives > 0 { self.build_by_the_way() } else { Ok(()) }
    }

    fn input(&mut self, input: Input) -> Result<()> {
        self.notice = None;
        match input {
            Input::Left(at) => self.notice = self.build(at)?,
            Input::Right(at) => self.sell(at)?,
            Input::Shift(_) | Input::Steer(_) => {}
        }
        Ok(())
    }

    fn controls(&mut self, panel: &mut impl Controls) -> Result<()> {
        let methods = [
            (Method::AStar, "A* each"),
            (Method::Interruptible, "Interruptible A*"),
            (Method::Field, "Flow field"),
        ];
        let switched =
            panel.choice("Creeps find their way by", &mut self.steering.method, &methods);
        if self.steering.method == Method::Interruptible {
            panel.slider("Search budget", &mut self.steering.budget, 100.0..=50_000.0, 100.0);
        }
        let reweighed = panel.slider("Fear of towers", &mut self.fear, 0.0..=10.0, 0.1);
        let reshaped = panel.slider("Tower range", &mut self.range, 1.5..=10.0, 0.5)
            | panel.slider("Falloff power", &mut self.falloff, 0.25..=6.0, 0.25);
        if reshaped {
            self.restamp_towers()?;
        }
        if switched || reweighed || reshaped {
            self.steering.invalidate();
        }
        let mut is_kept = self.kept_crowd.is_some();
        if panel.toggle("Keep 10,000 creeps on the field", &mut is_kept) {
            self.kept_crowd = is_kept.then_some(CROWD);
            self.creeps.clear();
            self.scatter();
        }
        if !is_kept && panel.button("Send the next wave") {
            self.send_wave();
        }
        Ok(())
    }

    fn scene(&self, layer: &str) -> Result<Scene<'_>> {
        let (grid, field) = (self.maze.grid(), self.flow_field()?);
        let mut scene = match layer {
            "cost-to-exit" => Scene::new(&self.maze, &field.to_field(f32::NAN)),
            _ => Scene::new(&self.maze, self.stack.view(self.stack.resolve(layer)?)?),
        };
        if self.steering.method == Method::Field {
            let step = |at| Some([at, field.next(at)?]);
            scene.arrows(INK, grid.positions().into_iter().filter_map(step));
        }
        scene.route(("cheapest way", GREEN), std::iter::once(GATE).chain(field.follow(GATE)));
        scene.tokens(
            ("creep", BLUE),
            Shape::Circle,
            0.24,
            self.creeps.iter().map(|creep| self.point_of(creep)),
        );
        scene.markers(("gate", PURPLE), Shape::Square, [GATE]);
        scene.markers(("exit", GREEN), Shape::Star, [EXIT]);
        for tower in self.towers.iter().filter(|tower| tower.reload > RELOAD_TICKS - 5) {
            scene.line(("", YELLOW), [tower.at, tower.last_shot].map(|at| grid.center_of(at)));
        }
        let towers = self.towers.iter().map(|tower| grid.center_of(tower.at));
        scene.tokens(("tower", YELLOW), Shape::Diamond, 0.33, towers);
        Ok(scene)
    }

    fn explain(&self, layer: &str, at: [i32; 2]) -> Result<String> {
        let recipe = match layer {
            "crowd" => Recipe::of(self.crowd),
            _ => Recipe::of(1.0).plus(self.threat, self.fear),
        };
        let score = recipe.explain(&self.stack, &Area::list(&self.maze, &[at]), at)?.to_string();
        let cost = self.flow_field()?.distance(at);
        let cost =
            cost.map_or("No way leads out.".into(), |cost| format!("The way out costs {cost:.1}."));
        let meaning = if layer == "crowd" {
            "A tower's score for a target"
        } else {
            "What a step costs a creep"
        };
        let building = self.objection(at)?.unwrap_or("A tower can be built here.");
        Ok(format!("{meaning}\n{}\n{cost} {building}", score.trim_end()))
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        vec![
            ("Wave", self.waves.len().to_string()),
            ("Creeps", self.creeps.len().to_string()),
            ("Towers", self.towers.len().to_string()),
            ("Gold", self.gold.to_string()),
            ("Lives", self.lives.to_string()),
            ("Kills", self.kills.to_string()),
            ("Searches", self.steering.searches.to_string()),
            ("Waiting", self.steering.backlog(&self.creeps).to_string()),
        ]
    }

    fn notice(&self) -> Option<&str> {
        if self.lives == 0 { Some("The creeps have won. Try a new game.") } else { self.notice }
    }
}
