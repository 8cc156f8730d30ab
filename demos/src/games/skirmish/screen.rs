//! What the player sees and does.

use std::time::Duration;

use anyhow::{Context, Result};
use defilade::draw::Shape;
use defilade::grid::Cell;
use defilade::prelude::*;
use defilade_scenario::Asker;

use super::tactician::Tactician;
use super::{
    Battle, Commander, Flags, Game, Ground, Opponent, Order, Outcome, Reading, Role, Side, Soldier,
    TICK,
};
use crate::palette::{BLUE, GREEN, GREY, INK, ORANGE, RED, WHITE};
use crate::{About, Controls, Demo, Input, Scene};

const ROLES: [(Role, &str, Shape); 3] = [
    (Role::Melee, "melee", Shape::Square),
    (Role::Rifle, "rifle", Shape::Circle),
    (Role::Sniper, "sniper", Shape::Triangle),
];
const COMMANDERS: [(Commander, &str); 3] = [
    (Commander::Layers, "Our AI"),
    (Commander::Simple, "The simple AI"),
    (Commander::Kiter, "The kiter"),
];
const OPPONENTS: [(Opponent, &str); 2] =
    [(Opponent::Simple, "A simple enemy"), (Opponent::Kiter, "A kiting enemy")];
const SWITCHES: [(Reading, &str); 9] = [
    (Reading::Fire, "Read the enemy's fire"),
    (Reading::Reach, "Read their melee reach"),
    (Reading::Support, "Read our support"),
    (Reading::Occupancy, "Read who stands where"),
    (Reading::Contact, "Read how near they are"),
    (Reading::Shots, "Read where we have a shot"),
    (Reading::Forecast, "Forecast the fight"),
    (Reading::Focus, "Focus our fire"),
    (Reading::Assignment, "Share out the cells"),
];

/// One game, to watch and to meddle with.
#[derive(Debug)]
pub struct Skirmish {
    game: Game,
    ground: Ground,
    seed: u64,
    /// The side that began at the first start place.
    first: Side,
    orders: Vec<Order>,
    /// The id of the blue soldier whose danger is shown.
    chosen: usize,
}

impl Skirmish {
    /// The battle as it stands.
    pub fn battle(&self) -> &Battle {
        &self.game.battle
    }

    /// The soldier whose danger is shown: the one last clicked, while it lives.
    pub fn watched(&self) -> &Soldier {
        let chosen = &self.battle().soldiers()[self.chosen];
        let heir = self.battle().squad(Side::Blue).next().filter(|_| !chosen.is_alive());
        heir.unwrap_or(chosen)
    }

    /// The question that the watched soldier puts now, and who asks it.
    fn question(&self) -> (&str, Asker<'_>) {
        let soldier = self.watched();
        let asker = match soldier.is_alive() {
            true => Asker::unit(soldier.id as u64),
            false => Asker::at(soldier.at),
        };
        (self.game.tactician.question(soldier), asker)
    }

    /// A layer's values, or as "danger" how little the watched soldier likes each cell.
    fn values(&self, layer: &str) -> Result<Field> {
        let (board, (question, asker)) = (&self.game.tactician.board, self.question());
        let (stack, terrain) = (board.stack(), board.terrain());
        if layer != "danger" {
            let recipe = Recipe::of(stack.resolve(layer)?);
            return Ok(recipe.scores(stack, &Area::map(terrain))?.to_field(f32::NAN));
        }
        let mut values = board.scores(question, asker)?.context("the question has no scores")?;
        // Only differences between scores mean anything, so the median cell is drawn as neutral.
        let grid = terrain.grid();
        let mut scores = Vec::new();
        grid.for_each_cell(|cell| {
            scores.extend(Some(values.get(cell)).filter(|it| it.is_finite()))
        });
        let middle = scores.len() / 2;
        let median = match scores.is_empty() {
            true => 0.0,
            false => *scores.select_nth_unstable_by(middle, f32::total_cmp).1,
        };
        values.edit_all().iter_mut().for_each(|score| *score = median - *score);
        Ok(values)
    }

    fn draw_battle(&self, scene: &mut Scene<'_>) {
        let (battle, soldiers) = (self.battle(), self.battle().soldiers());
        let center = |soldier: &Soldier| battle.terrain().grid().center_of(soldier.at);
        let (living, dead): (Vec<&Soldier>, _) = soldiers.iter().partition(|one| one.is_alive());
        let fallen = dead.into_iter().filter(|one| battle.soldier_at(one.at).is_none());
        scene.tokens(("fallen", GREY), Shape::Cross, 0.25, fallen.map(center));
        let mut name = "shot";
        for (shooter, order) in soldiers.iter().zip(&self.orders) {
            if let &Order::Shoot(target) = order {
                let ink = (std::mem::take(&mut name), ORANGE);
                scene.line(ink, [shooter, &soldiers[target]].map(center));
            }
        }
        for (role, name, shape) in ROLES {
            for (side, ink) in [(Side::Blue, (name, BLUE)), (Side::Red, ("", RED))] {
                let alike = battle.squad(side).filter(|soldier| soldier.role == role);
                scene.markers(ink, shape, alike.map(|soldier| soldier.at));
            }
        }
        scene.gauges(GREEN, living.into_iter().map(|one| (center(one), one.fitness())));
    }
}

impl Demo for Skirmish {
    const ABOUT: About = About {
        name: "skirmish",
        blurb: "Two equal squads. Red follows a script. Blue asks Defilade whether to engage, whom \
                to shoot and where to stand.",
        help: &[("Left click", "watch a blue soldier")],
        layers: &["danger", "fire", "reach", "support", "occupancy", "contact"],
        tick: TICK,
        ticks: 600,
    };

    type Flags = Flags;

    fn new(seed: u64, flags: &Flags) -> Result<Self> {
        let (ground, first) = (flags.ground()?, Side::Blue);
        let game = Game::new(ground.deploy(seed, first)?, flags.blue, flags.tactics()?)?;
        let game = game.against(flags.red);
        Ok(Self { game, ground, seed, first, orders: Vec::new(), chosen: 1 })
    }

    fn think(&mut self, _: Duration) -> Result<()> {
        self.orders = self.game.orders()?;
        // The layers are shown whoever leads blue, and after the battle is over.
        if self.game.blue != Commander::Layers || self.battle().outcome().is_some() {
            self.game.tactician.observe(&self.game.battle)?;
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<()> {
        match self.battle().outcome() {
            None => self.game.battle.play(&self.orders),
            Some(_) => Ok(()),
        }
    }

    fn input(&mut self, input: Input) -> Result<()> {
        if let Input::Left(at) = input {
            let away = |soldier: &Soldier| self.battle().distance(soldier.at, at);
            let nearest =
                self.battle().squad(Side::Blue).min_by(|a, b| away(a).total_cmp(&away(b)));
            self.chosen = nearest.map_or(self.chosen, |soldier| soldier.id);
        }
        Ok(())
    }

    fn controls(&mut self, panel: &mut impl Controls) -> Result<()> {
        panel.choice("Blue is led by", &mut self.game.blue, &COMMANDERS);
        panel.choice("Red is led by", &mut self.game.red, &OPPONENTS);
        let mut tactics = self.game.tactician.tactics.clone();
        let mut is_changed = panel.slider("Caution", &mut tactics.caution, 0.0..=3.0, 0.05);
        is_changed |= panel.slider("Dread of melee", &mut tactics.dread, 0.0..=3.0, 0.05);
        is_changed |= panel.slider("Cohesion", &mut tactics.cohesion, 0.0..=3.0, 0.05);
        is_changed |= panel.slider("Nerve", &mut tactics.nerve, -1.0..=1.0, 0.05);
        for (reading, label) in SWITCHES {
            let mut is_on = tactics.reads(reading);
            if panel.toggle(label, &mut is_on) {
                tactics.without.retain(|&other| other != reading);
                tactics.without.extend((!is_on).then_some(reading));
                is_changed = true;
            }
        }
        let replay = panel.button("Replay");
        let swap = panel.button("Replay from the other side");
        if swap {
            self.first = self.first.enemy();
        }
        if replay || swap {
            let battle = self.ground.deploy(self.seed, self.first)?;
            self.game = Game::new(battle, self.game.blue, tactics)?.against(self.game.red);
        } else if is_changed {
            self.game.tactician = Tactician::new(self.battle(), tactics)?;
        }
        Ok(())
    }

    fn scene(&self, layer: &str) -> Result<Scene<'_>> {
        let (terrain, values) = (self.battle().terrain(), self.values(layer)?);
        let mut scene = Scene::new(terrain, &values);
        let is_slow = |at: &[i32; 2]| {
            let cost = |cell: Cell| terrain.costs(Class::WALKING)[cell.index()];
            terrain.grid().cell(*at).map(cost).is_some_and(|cost| cost > 1.0 && cost.is_finite())
        };
        scene.shade(
            ("slow ground", INK),
            0.2,
            terrain.grid().positions().into_iter().filter(is_slow),
        );
        if layer == "danger" {
            scene = scene.with_range(-25.0, 25.0);
            scene.tokens(
                ("watched", WHITE),
                Shape::Diamond,
                0.7,
                [terrain.grid().center_of(self.watched().at)],
            );
        }
        self.draw_battle(&mut scene);
        Ok(scene)
    }

    fn explain(&self, layer: &str, at: [i32; 2]) -> Result<String> {
        let (board, (question, asker)) = (&self.game.tactician.board, self.question());
        if layer != "danger" {
            let recipe = Recipe::of(board.stack().resolve(layer)?);
            return Ok(recipe.explain(board.stack(), &Area::map(board.terrain()), at)?.to_string());
        }
        let steps = board.explain(question, asker, at)?.context("the question has no scores")?;
        Ok(format!("Danger is how far the score of {question} is below its median.\n{steps}"))
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        let battle = self.battle();
        let [blue, red] = [Side::Blue, Side::Red].map(|side| battle.squad(side));
        let [ours, theirs] =
            [&blue, &red].map(|squad| squad.clone().map(|one| one.health).sum::<u32>());
        vec![
            ("Soldiers, blue to red", format!("{} : {}", blue.count(), red.count())),
            ("Health", format!("{ours} : {theirs}")),
            ("Time", format!("{:.1} s", (TICK * battle.ticks()).as_secs_f32())),
            ("Result", self.notice().unwrap_or("none yet").to_owned()),
        ]
    }

    fn notice(&self) -> Option<&str> {
        Some(match self.battle().outcome()? {
            Outcome::Won(Side::Blue) => "Blue wins",
            Outcome::Won(Side::Red) => "Red wins",
            Outcome::Draw => "A draw",
        })
    }
}
