//! Slow sight that traces each of the grid's own lines, and shares no code with the crate.

use std::collections::BTreeSet;

use defilade_grid::{Grid, Hex, Nudge, Opacity, Terrain, Tile, Topology};
use defilade_vision::{Method, Sight};

pub(crate) type At = [i32; 2];

const NUDGES: [Nudge; 2] = [Nudge::Left, Nudge::Right];

pub(crate) fn field_of_view(terrain: &Terrain, from: At, sight: Sight) -> BTreeSet<At> {
    let look = Look { terrain, grid: terrain.grid(), from, sight };
    let mut seen = BTreeSet::from([from]);
    match sight.method() {
        Method::Ring => look.draw_ring(&mut seen),
        _ => seen.extend(look.grid.positions().into_iter().filter(|&to| look.sees(to))),
    }
    if sight.wall_faces() {
        let floors: Vec<_> = seen.iter().copied().filter(|&at| !look.is_opaque(at)).collect();
        let beside = floors.into_iter().flat_map(|at| look.sides(at));
        let walls = beside.filter_map(|at| look.on_map(at)).filter(|&at| look.is_opaque(at));
        seen.extend(walls.filter(|&at| !look.ways_to(at).is_empty()));
    }
    seen
}

struct Look<'a> {
    terrain: &'a Terrain,
    grid: &'a Grid,
    from: At,
    sight: Sight,
}

impl Look<'_> {
    fn sees(&self, to: At) -> bool {
        self.ways_to(to).into_iter().any(|image| {
            let line = |nudge| self.grid.line(self.from, image, nudge).collect::<Vec<_>>();
            NUDGES.into_iter().any(|nudge| self.is_clear(&line(nudge)))
                || (self.is_square() && self.is_opaque(to) && self.sees_part_of(image))
        })
    }

    /// Tries lines to points across a square, closer together than any two edges of shadows.
    fn sees_part_of(&self, image: At) -> bool {
        let delta = [0, 1].map(|axis| image[axis] - self.from[axis]);
        let minor = usize::from(delta[1].abs() < delta[0].abs());
        let depth = delta[1 - minor].abs();
        let fineness = 8 * depth;
        (1 - fineness / 2..fineness / 2).any(|shift| {
            let mut far = [0, 1].map(|axis| self.from[axis] + delta[axis] * fineness);
            far[minor] += shift;
            let line = self.grid.line(self.from, far, Nudge::Left).take(depth as usize + 1);
            let line: Vec<_> = line.collect();
            line.last() == Some(&image) && self.is_clear(&line)
        })
    }

    fn draw_ring(&self, seen: &mut BTreeSet<At>) {
        let boxed = Grid::squares(1, 1).unwrap();
        let shapes = if self.is_square() { &boxed } else { self.grid };
        for end in shapes.ring(self.from, self.sight.radius() as u32) {
            for nudge in NUDGES {
                let line: Vec<_> = self.grid.line(self.from, end, nudge).collect();
                for (steps, &image) in line.iter().enumerate() {
                    let at = self.on_map(image).filter(|_| self.is_clear(&line[..=steps]));
                    seen.extend(at.filter(|&at| self.is_way_to(at, image)));
                }
            }
        }
    }

    fn is_clear(&self, line: &[At]) -> bool {
        let tiles: Option<Vec<Tile>> = line.iter().map(|&at| self.tile(at)).collect();
        let Some([first, between @ .., last]) = tiles.as_deref() else { return tiles.is_some() };
        let steps = between.len() as i64 + 1;
        let eye = i64::from(first.height()) + i64::from(self.sight.eye_height());
        let target = i64::from(last.height()) + i64::from(self.sight.target_height());
        let is_below = |(step, tile): (i64, &Tile)| {
            i64::from(tile.height()) * steps <= eye * (steps - step) + target * step
        };
        between.iter().map(|tile| u32::from(tile.opacity().percent())).sum::<u32>() < 100
            && (1..).zip(between).all(is_below)
    }

    fn ways_to(&self, to: At) -> Vec<At> {
        let size = [self.grid.width() as i32, self.grid.height() as i32];
        let turns = [0, 1].map(|axis| {
            i32::from(self.grid.wrap().axes()[axis]) * (1 + size[1 - axis] / size[axis])
        });
        let copies =
            |axis: usize| (-turns[axis]..=turns[axis]).map(move |n| to[axis] + n * size[axis]);
        let images = copies(0).flat_map(|x| copies(1).map(move |y| [x, y]));
        images.filter(|&image| self.is_way_to(to, image)).collect()
    }

    /// Whether a copy of `to` is in range, as near as any, and in the cone.
    fn is_way_to(&self, to: At, image: At) -> bool {
        let [from, to] = [self.from, to].map(|at| self.grid.locate(at).unwrap());
        let distance = match self.grid.kind().stagger() {
            Some(stagger) => stagger.hex(self.from).distance(stagger.hex(image)) as f32,
            None => {
                f64::from(image[0] - self.from[0]).hypot((image[1] - self.from[1]).into()) as f32
            }
        };
        distance <= self.sight.radius()
            && distance == self.grid.distance(from, to)
            && self.sight.cone().is_none_or(|(facing, width)| {
                let turn = (self.bearing(image) - f64::from(facing)).rem_euclid(360.0);
                turn.min(360.0 - turn) <= f64::from(width) / 2.0 + 1e-4
            })
    }

    fn bearing(&self, image: At) -> f64 {
        let Some(stagger) = self.grid.kind().stagger() else {
            let [x, y] = [0, 1].map(|axis| f64::from(image[axis] - self.from[axis]));
            return y.atan2(x).to_degrees();
        };
        let Hex { q, r } = stagger.hex(image) - stagger.hex(self.from);
        let turn = if stagger.is_pointy() { 0.0 } else { 30.0 };
        let (q, r) = (f64::from(q), f64::from(r));
        (r * 3.0_f64.sqrt()).atan2(2.0 * q + r).to_degrees() + turn
    }

    fn sides(&self, [x, y]: At) -> Vec<At> {
        if self.is_square() {
            vec![[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]
        } else {
            self.grid.ring([x, y], 1).collect()
        }
    }

    fn on_map(&self, image: At) -> Option<At> {
        self.grid.wrapped_cell(image).map(|cell| self.grid.position(cell))
    }

    fn tile(&self, image: At) -> Option<Tile> {
        self.terrain.get(self.on_map(image)?)
    }

    fn is_opaque(&self, at: At) -> bool {
        self.tile(at).is_some_and(|tile| tile.opacity() == Opacity::OPAQUE)
    }

    fn is_square(&self) -> bool {
        self.grid.kind().stagger().is_none()
    }
}
