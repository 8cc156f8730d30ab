//! The scenarios that come with the playground.

use std::fmt::Write;

use super::Document;

/// A scenario in the playground's list.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// The name of its file, less `.toml`.
    pub name: &'static str,
    /// What it shows.
    pub about: &'static str,
    text: fn() -> String,
}

impl Example {
    /// A fresh copy.
    pub fn document(&self) -> Document {
        Document::new(format!("{}.toml", self.name), &(self.text)())
    }
}

macro_rules! bundled {
    ($name:literal, $about:literal) => {
        Example {
            name: $name,
            about: $about,
            text: || include_str!(concat!("../../scenarios/", $name, ".toml")).into(),
        }
    };
}

/// Every example. The playground opens on the first.
pub const EXAMPLES: [Example; 9] = [
    bundled!("skirmish", "Where to stand, and how to get there unseen"),
    bundled!("raid", "Which gold is worth the risk"),
    bundled!("damage-zones", "Influence that adds up, and a route round it"),
    bundled!("front-line", "Influence that spreads, and where sides meet"),
    bundled!("tower-defense", "A flow field that keeps away from towers"),
    bundled!("strategist", "Fog of war, and where to expand"),
    bundled!("hex-vision", "Cones of sight on hexes, among hills"),
    bundled!("breach", "Doors, floors, sound and a search"),
    Example { name: "crowd", about: "400 units on 256 × 256 cells", text: crowd },
];

const CROWD_RULES: &str = r#"# Two armies of 200, among ruins. Drag any unit,
# or the ends of the route. Scroll to zoom.

factions.names = ["blue", "red"]

[queries.fight]
ask = "values"
weights = { fire.red.own = 1, fire.blue.own = -1 }

[queries.courier]
ask = "path"
from = [8, 128]
to = [247, 128]
avoid = { fire.red.own = 2 }

[templates.rifle]
curve = "linear"
radius = 14
reach = "sight"

[layers.fire]
kind = "combat"

[kinds.soldier.layers]
fire = { template = "rifle" }

[units]
"#;

/// It is generated, as its file would be 90 kB of no interest.
fn crowd() -> String {
    let (mut random, mut rows) = (fastrand::Rng::with_seed(1), vec![['.'; 256]; 256]);
    for _ in 0..420 {
        // These are 32 bits wide everywhere, so each platform draws the same numbers.
        let [left, top] = [random.u32(14..232), random.u32(0..246)].map(|it| it as usize);
        let (long, short) = (random.u32(3..11) as usize, random.u32(1..3) as usize);
        let [width, height] = if random.bool() { [long, short] } else { [short, long] };
        rows[top..top + height].iter_mut().for_each(|row| row[left..left + width].fill('#'));
    }
    let mut text = String::from(CROWD_RULES);
    for (side, columns) in [("blue", 24..128), ("red", 112..216)] {
        for squad in 0..20 {
            let center = [random.u32(columns.clone()), random.u32(4..232)];
            let near = || center.map(|it| (it + random.u32(0..20)) as usize);
            let open = std::iter::repeat_with(near).filter(|&[x, y]| rows[y][x] == '.');
            for (number, at) in (10 * squad..).zip(open.take(10)) {
                let keys = format!("at = {at:?}, kind = \"soldier\", faction = \"{side}\"");
                _ = writeln!(text, "{side}{number} = {{ {keys} }}");
            }
        }
    }
    let rows = String::from_iter(rows.iter().flat_map(|row| row.iter().chain(&['\n'])));
    format!("{text}\n[map]\nrows = \"\"\"\n{rows}\"\"\"\n")
}
