//! What the player sees and does.

use std::time::Duration;

use anyhow::Result;
use defilade::draw::Shape;
use defilade::prelude::*;

use super::{FrontLine, Role, Side, TICK};
use crate::palette::{BLUE, GREEN, GREY, RED, YELLOW};
use crate::{About, Controls, Demo, Input, NoFlags, Scene};

impl FrontLine {
    /// Removes what is at a position, or else puts the chosen tool there.
    fn click(&mut self, side: Side, at: [i32; 2]) -> Result<()> {
        if let Some(index) = self.pieces.iter().position(|piece| piece.at == at) {
            return self.remove(index);
        }
        match self.tool {
            _ if !self.is_free(at) => Ok(self.terrain.set(at, Tile::OPEN)?),
            Some(role) => self.place(side, role, at),
            None => Ok(self.terrain.set(at, Tile::WALL)?),
        }
    }

    fn retune_spread(&mut self) -> Result<()> {
        for id in [self.balance, self.armies[0].presence, self.armies[1].presence] {
            self.stack[id] =
                self.stack[id].clone().with_decay(self.decay)?.with_blend(self.blend)?;
        }
        Ok(())
    }

    fn retune_turrets(&mut self) -> Result<()> {
        let template = self.watch()?;
        for piece in &self.pieces {
            if let Some(watch) = piece.watch {
                let detection = self.armies[piece.side as usize].detection;
                self.stack[detection].replace(watch, Source::new(&template, piece.at))?;
            }
        }
        Ok(())
    }

    fn recipe(&self, layer: &str) -> Result<Recipe> {
        Ok(match layer {
            "detection" => {
                Recipe::sum([(self.armies[0].detection, 1.0), (self.armies[1].detection, -1.0)])
            }
            "blue" => Recipe::new().plus(self.armies[1].presence, -1.0),
            _ => Recipe::of(self.stack.resolve(layer)?),
        })
    }
}

impl Demo for FrontLine {
    const ABOUT: About = About {
        name: "front-line",
        blurb: "Red spreads positive influence, blue negative, and neutrals none. It seeps round \
                walls and fades. Soldiers seek the other side's, and the front is where they meet.",
        help: &[
            ("Left click", "place for red"),
            ("Right click", "place for blue"),
            ("Shift click", "place a neutral"),
            ("Click a thing", "remove it"),
        ],
        layers: &["balance", "red", "blue", "detection"],
        tick: TICK,
        ticks: 150,
    };

    type Flags = NoFlags;

    fn new(seed: u64, _: &NoFlags) -> Result<Self> {
        Self::start(seed)
    }

    fn think(&mut self, elapsed: Duration) -> Result<()> {
        self.decide(elapsed)
    }

    fn advance(&mut self) -> Result<()> {
        self.play()
    }

    fn input(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Left(at) => self.click(Side::Red, at),
            Input::Right(at) => self.click(Side::Blue, at),
            Input::Shift(at) => self.click(Side::Neutral, at),
            Input::Steer(_) => Ok(()),
        }
    }

    fn controls(&mut self, panel: &mut impl Controls) -> Result<()> {
        let tools = [
            (Some(Role::Soldier), "Soldier"),
            (Some(Role::Barracks), "Barracks"),
            (Some(Role::Turret), "Turret"),
            (None, "Wall"),
        ];
        panel.choice("A click places", &mut self.tool, &tools);
        if panel.slider("Falloff a cell", &mut self.decay, 0.02..=0.6, 0.01)
            | panel.slider("Blend a step", &mut self.blend, 0.02..=1.0, 0.02)
        {
            self.retune_spread()?;
        }
        if panel.slider("Turret range", &mut self.turret_range, 1.0..=14.0, 0.5) {
            self.retune_turrets()?;
        }
        panel.slider("Fear of turrets", &mut self.wariness, 0.0..=2.0, 0.1);
        Ok(())
    }

    fn scene(&self, layer: &str) -> Result<Scene<'_>> {
        let grid = self.terrain.grid();
        let scores = self.recipe(layer)?.scores(&self.stack, &Area::map(&self.terrain))?;
        let mut scene = Scene::new(&self.terrain, &scores.to_field(0.0)).with_range(-2.5, 2.5);
        for (side, ink) in [(Side::Red, ("red watches", RED)), (Side::Blue, ("blue watches", BLUE))]
        {
            scene.area(ink, grid.positions().into_iter().filter(|&at| self.detects(side, at)));
        }
        for line in &self.front {
            scene.line(("front", YELLOW), line.iter().copied());
        }
        let sides = [
            (Side::Red, RED, ["soldier", "barracks", "turret"]),
            (Side::Blue, BLUE, [""; 3]),
            (Side::Neutral, GREY, ["neutral", "", ""]),
        ];
        let looks = [
            (Role::Soldier, Shape::Circle, 0.4),
            (Role::Barracks, Shape::Square, 0.7),
            (Role::Turret, Shape::Triangle, 0.55),
        ];
        for (side, color, names) in sides {
            for ((role, shape, radius), name) in looks.into_iter().zip(names) {
                let alike =
                    self.pieces.iter().filter(|piece| (piece.side, piece.role) == (side, role));
                scene.tokens(
                    (name, color),
                    shape,
                    radius,
                    alike.map(|piece| grid.center_of(piece.at)),
                );
            }
        }
        let health = self
            .pieces
            .iter()
            .map(|piece| (grid.center_of(piece.at), piece.health / piece.role.health()));
        scene.gauges(GREEN, health.filter(|&(_, share)| share < 1.0));
        Ok(scene)
    }

    fn explain(&self, layer: &str, at: [i32; 2]) -> Result<String> {
        let soldier =
            self.pieces.iter().find(|piece| piece.at == at && piece.role == Role::Soldier);
        if let Some((soldier, enemy)) = soldier.and_then(|piece| Some((piece, piece.side.enemy()?)))
        {
            let steps = Area::walk(&self.terrain, at, 1.5);
            let why = self.seeking(enemy).explain(&self.stack, &steps, soldier.next)?;
            return Ok(format!("This soldier's next step\n{why}"));
        }
        let why = self.recipe(layer)?.explain(&self.stack, &Area::map(&self.terrain), at)?;
        let [red, blue] = self.armies.map(|army| self.stack[army.presence].get(at).unwrap_or(0.0));
        Ok(format!(
            "{}\nRed gives {red:.3} and blue {blue:.3}; the stronger wins.",
            why.to_string().trim_end()
        ))
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let cells = self.terrain.grid().positions();
        let held = |side: Side| {
            cells.iter().filter(|&&at| side.sign() * self.balance_at(at) > 0.0).count()
        };
        let both = |figure: &dyn Fn(Side) -> usize| {
            format!("{} : {}", figure(Side::Red), figure(Side::Blue))
        };
        vec![
            ("Cells held, red to blue", both(&held)),
            ("Soldiers", both(&|side| self.count(side, Role::Soldier))),
            ("Barracks", both(&|side| self.count(side, Role::Barracks))),
            ("Losses", both(&|side| self.losses[side as usize] as usize)),
        ]
    }
}
