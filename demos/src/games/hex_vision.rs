//! What a hex sees, by exact sight and by the ring method.

use std::time::Duration;

use anyhow::Result;
use defilade::draw::Shape;
use defilade::prelude::*;
use defilade::vision::Method;
use fastrand::Rng;

use crate::palette::{BLUE, GREEN, NIGHT, PURPLE, YELLOW};
use crate::{About, Color, Controls, Demo, Input, NoFlags, Scene};

const RADIUS: u32 = 11;
const BLOCKED_SHARE: f32 = 0.13;
const HIGHEST: i16 = 4;
const BRICK: Color = [122, 84, 56];
const MOSS: Color = [120, 185, 95];

/// The game.
#[derive(Debug)]
pub struct HexVision {
    /// The map.
    pub terrain: Terrain,
    /// Each hex's height, which is the terrain's only while heights are on.
    hills: Field<i16>,
    vision: Vision,
    rng: Rng,
    range: f32,
    facing: f32,
    cone: f32,
    eye: f32,
    method: Method,
    heights: bool,
    compare: bool,
    wander: bool,
    /// Where the viewer stands.
    pub viewer: [i32; 2],
    /// What it sees by exact sight.
    pub exact: Vec<[i32; 2]>,
    /// What it sees by the ring method.
    pub ring: Vec<[i32; 2]>,
}

impl HexVision {
    fn sight(&self) -> Sight {
        Sight::new(self.range).with_cone(self.facing, self.cone).with_eye_height(self.eye as u16)
    }

    /// What the viewer sees by the chosen method.
    pub fn seen(&self) -> &[[i32; 2]] {
        if self.method == Method::Ring { &self.ring } else { &self.exact }
    }

    fn is_wall(&self, at: [i32; 2]) -> bool {
        !self.terrain.is_open(at, Class::WALKING)
    }

    fn lay(&mut self, at: [i32; 2], wall: bool) -> Result<()> {
        let height = if self.heights { self.hills.get(self.terrain.grid().locate(at)?) } else { 0 };
        Ok(self.terrain.set(at, if wall { Tile::WALL } else { Tile::OPEN }.with_height(height))?)
    }

    fn set_heights(&mut self, heights: bool) -> Result<()> {
        self.heights = heights;
        let positions = self.terrain.grid().positions();
        positions.into_iter().try_for_each(|at| self.lay(at, self.is_wall(at)))
    }

    fn stroll(&mut self) {
        let ways = self.terrain.grid().neighbors(self.viewer);
        let open: Vec<_> = ways.filter(|&at| !self.is_wall(at)).collect();
        self.viewer = self.rng.choice(open).unwrap_or(self.viewer);
    }
}

fn only_in<'a>(one: &'a [[i32; 2]], other: &'a [[i32; 2]]) -> impl Iterator<Item = [i32; 2]> + 'a {
    one.iter().copied().filter(|at| !other.contains(at))
}

impl Demo for HexVision {
    const ABOUT: About = About {
        name: "hex-vision",
        blurb: "Click a hex to see what it sees. With exact sight, what you see sees you. The \
                ring method draws a line to each hex at the range, and makes no such promise.",
        help: &[
            ("Left click", "look from a hex"),
            ("Right click", "add or remove a wall"),
            ("Shift click", "raise the ground"),
            ("Arrows, WASD", "turn, change range"),
        ],
        layers: &["distance-seen", "height", "hexes-seen"],
        tick: Duration::from_millis(400),
        ticks: 10,
    };

    type Flags = NoFlags;

    fn new(seed: u64, _: &NoFlags) -> Result<Self> {
        let (grid, mut rng) = (Grid::hexagon(RADIUS, Stagger::OddR)?, Rng::with_seed(seed));
        let terrain = Terrain::from_fn(grid.clone(), |at| {
            if at != [0, 0] && rng.f32() < BLOCKED_SHARE { Tile::WALL } else { Tile::OPEN }
        })?;
        let tops =
            rng.choose_multiple(grid.positions().into_iter().map(|at| Stagger::OddR.hex(at)), 6);
        let hills = Field::from_fn(&grid, |at| {
            let steps = tops.iter().map(|top| top.distance(Stagger::OddR.hex(at)) as i16);
            steps.map(|steps| HIGHEST - 1 - steps).fold(0, i16::max)
        });
        Ok(Self {
            terrain,
            hills,
            vision: Vision::new(),
            rng,
            range: 5.0,
            facing: 0.0,
            cone: 360.0,
            eye: 1.0,
            method: Method::Exact,
            heights: false,
            compare: true,
            wander: false,
            viewer: [0, 0],
            exact: Vec::new(),
            ring: Vec::new(),
        })
    }

    fn think(&mut self, _: Duration) -> Result<()> {
        let sight = self.sight();
        for (method, seen) in [(Method::Exact, &mut self.exact), (Method::Ring, &mut self.ring)] {
            let look = self.vision.look(&self.terrain, self.viewer, sight.with_method(method))?;
            *seen = look.positions().collect();
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<()> {
        if self.wander {
            self.stroll();
        }
        Ok(())
    }

    fn autoplay(&mut self, _: u32) -> Result<()> {
        self.stroll();
        Ok(())
    }

    fn input(&mut self, input: Input) -> Result<()> {
        match input {
            Input::Left(at) => self.viewer = at,
            Input::Right(at) => self.lay(at, !self.is_wall(at))?,
            Input::Shift(at) => {
                let cell = self.terrain.grid().locate(at)?;
                self.hills.set(cell, (self.hills.get(cell) + 1) % (HIGHEST + 1));
                self.set_heights(true)?;
            }
            Input::Steer([right, down]) => {
                self.facing = (self.facing + 30.0 * right as f32).rem_euclid(360.0);
                self.range = (self.range - down as f32).clamp(0.0, 2.0 * RADIUS as f32);
            }
        }
        Ok(())
    }

    fn controls(&mut self, panel: &mut impl Controls) -> Result<()> {
        let methods = [(Method::Exact, "Exact sight"), (Method::Ring, "Ring method")];
        panel.choice("Method", &mut self.method, &methods);
        panel.toggle("Mark where they differ", &mut self.compare);
        panel.slider("Range", &mut self.range, 0.0..=2.0 * RADIUS as f32, 1.0);
        panel.slider("Cone width", &mut self.cone, 0.0..=360.0, 10.0);
        panel.slider("Facing", &mut self.facing, 0.0..=360.0, 10.0);
        if panel.toggle("Heights", &mut self.heights) {
            self.set_heights(self.heights)?;
        }
        panel.slider("Eye height", &mut self.eye, 0.0..=8.0, 1.0);
        panel.toggle("Wander", &mut self.wander);
        if panel.button("Remove all walls") {
            for at in self.terrain.grid().positions() {
                self.lay(at, false)?;
            }
        }
        Ok(())
    }

    fn scene(&self, layer: &str) -> Result<Scene<'_>> {
        let (grid, sight) = (self.terrain.grid(), self.sight().with_method(self.method));
        let (viewer, mut vision) = (grid.locate(self.viewer)?, Vision::new());
        let mut values = Field::new(grid.frame());
        for at in grid.positions() {
            let cell = grid.locate(at)?;
            let value = match layer {
                "height" => self.terrain.get(at).map_or(0, Tile::height).into(),
                "hexes-seen" => vision.look(&self.terrain, at, sight)?.cells().len() as f32,
                _ if self.seen().contains(&at) => grid.distance(viewer, cell),
                _ => f32::NAN,
            };
            values.set(cell, value);
        }
        let mut scene = Scene::new(&self.terrain, &values);
        if layer == "distance-seen" {
            scene = scene.with_range(0.0, (2.0 * self.range).max(1.0));
            let hidden = grid.positions().into_iter().filter(|at| !self.seen().contains(at));
            scene.shade(("hidden", NIGHT), 0.5, hidden);
        }
        for level in (1..=HIGHEST).filter(|_| self.heights) {
            let is_high = |&at: &_| self.terrain.get(at).is_some_and(|tile| tile.height() >= level);
            scene.area(("high ground", MOSS), grid.positions().into_iter().filter(is_high));
        }
        let seen_walls = self.seen().iter().copied().filter(|&at| self.is_wall(at));
        scene.shade(("seen wall", BRICK), 0.95, seen_walls);
        scene.area(("seen", YELLOW), self.seen().iter().copied());
        if self.compare {
            let centers = |one, other| only_in(one, other).map(|at| grid.center_of(at));
            scene.tokens(
                ("ring only", PURPLE),
                Shape::Diamond,
                0.2,
                centers(&self.ring, &self.exact),
            );
            scene.tokens(
                ("exact only", GREEN),
                Shape::Square,
                0.2,
                centers(&self.exact, &self.ring),
            );
        }
        scene.tokens(("viewer", BLUE), Shape::Circle, 0.33, [grid.center(viewer)]);
        Ok(scene)
    }

    fn explain(&self, _: &str, at: [i32; 2]) -> Result<String> {
        let [hex, from] = [at, self.viewer].map(|at| Stagger::OddR.hex(at));
        let height = self.terrain.get(at).map_or(0, Tile::height);
        let mut text = format!("{at:?}: distance {}, height {height}", hex.distance(from));
        for (name, method) in [("exact sight", Method::Exact), ("ring method", Method::Ring)] {
            let sight = self.sight().with_method(method);
            let seen = line_of_sight(&self.terrain, self.viewer, at, sight)?;
            let back = line_of_sight(&self.terrain, at, self.viewer, sight.with_cone(0.0, 360.0))?;
            let count = field_of_view(&self.terrain, at, sight)?.len();
            let seen = if seen { "seen" } else { "hidden" };
            let back = if back { "can" } else { "cannot" };
            text += &format!("\n  {name}: {seen}, {back} see back, sees {count} hexes");
        }
        Ok(text)
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        vec![
            ("Viewer", format!("{:?}", self.viewer)),
            ("Seen by exact sight", self.exact.len().to_string()),
            ("Seen by the ring method", self.ring.len().to_string()),
            ("Ring only", only_in(&self.ring, &self.exact).count().to_string()),
            ("Exact only", only_in(&self.exact, &self.ring).count().to_string()),
        ]
    }
}
