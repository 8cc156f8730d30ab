//! What the overlay draws, as lines and text at the board's world points.

use bevy_math::Vec2;
use defilade::grid::{Class, Mix, Terrain, Topology};
use defilade::query::Explanation;

use crate::plane::cell_size;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ink {
    /// A value, as a share from −1 to 1 of the greatest magnitude in sight.
    Value(f32),
    Wall,
    Route,
    Area,
    Chosen,
}

pub(crate) struct Sketch<'a> {
    terrain: &'a Terrain,
    pub(crate) strokes: Vec<(Vec<[f32; 2]>, Ink)>,
    /// Text, and the point of its top left corner.
    pub(crate) label: Option<([f32; 2], String)>,
}

impl<'a> Sketch<'a> {
    pub(crate) fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, strokes: Vec::new(), label: None }
    }

    /// A Hinton diagram of the cells near a point: each mark's area is in proportion to its value.
    pub(crate) fn layer(&mut self, values: &Mix, near: [f32; 2], radius: u16) {
        let (grid, radius) = (self.terrain.grid(), i32::from(radius));
        let Some(middle) = grid.position_under(near) else { return };
        let span = |axis: usize, size: u32| {
            let (first, middle) = (grid.first()[axis], middle[axis]);
            first.max(middle.saturating_sub(radius))
                ..=middle.saturating_add(radius).min(first + (size as i32 - 1))
        };
        let cells = span(1, grid.height())
            .flat_map(|row| span(0, grid.width()).map(move |column| [column, row]))
            .filter_map(|at| Some((at, values.get(grid.cell(at)?))));
        let magnitudes = cells.clone().map(|(_, value)| value.abs());
        let greatest = magnitudes.filter(|it| it.is_finite()).fold(f32::MIN_POSITIVE, f32::max);
        for (at, value) in cells {
            let share = (value / greatest).clamp(-1.0, 1.0);
            if !self.terrain.is_open(at, Class::WALKING) {
                self.outline(at, 1.0, Ink::Wall);
            }
            if share.abs() > 0.0 {
                self.outline(at, 0.85 * share.abs().sqrt(), Ink::Value(share));
            }
        }
    }

    pub(crate) fn route(&mut self, from: [f32; 2], points: impl Iterator<Item = [f32; 2]>) {
        self.strokes.push(([from].into_iter().chain(points).collect(), Ink::Route));
    }

    pub(crate) fn area(&mut self, cells: &[[i32; 2]]) {
        cells.iter().for_each(|&at| self.outline(at, 0.1, Ink::Area));
    }

    /// The explanation's own table needs a font of fixed width, so each step gets a plain line.
    pub(crate) fn explanation(&mut self, explanation: &Explanation) {
        let mut text = explanation.to_string().lines().take(1).collect::<String>();
        for part in explanation.parts() {
            text += &format!("\n{}{:+.2}  {}", "  ".repeat(part.depth), part.change, part.step);
        }
        let (grid, at) = (self.terrain.grid(), explanation.at());
        let [x, y] = grid.center_of(at);
        // The gizmos' font has only ASCII.
        self.label = Some(([x + cell_size(grid), y], text.replace('×', "x")));
        self.outline(at, 1.0, Ink::Chosen);
    }

    /// A cell's closed outline, shrunk about its centre.
    fn outline(&mut self, at: [i32; 2], scale: f32, ink: Ink) {
        let grid = self.terrain.grid();
        let (center, corners) = (Vec2::from(grid.center_of(at)), grid.outline_of(at));
        let closed = corners.clone().chain(corners.take(1));
        self.strokes.push((
            closed.map(|it| (center + (Vec2::from(it) - center) * scale).into()).collect(),
            ink,
        ));
    }
}

#[cfg(test)]
mod tests {
    use defilade_scenario::{Board, Rules};

    use super::*;

    fn board() -> Board {
        let text = "
            map = { rows = '...#.', cell_size = 10 }
            templates.dot = { curve = 'constant', radius = 0 }
            layers.heat.kind = 'influence'
            layers.heat.sources = [
                { at = [0, 0], template = 'dot', strength = 8 },
                { at = [1, 0], template = 'dot', strength = -2 },
            ]
            queries.warm = { ask = 'best', weights.heat = 0.5, from = [1, 0], radius = 1 }";
        Board::load(&Rules::new("rules.toml", text)).unwrap()
    }

    /// The ink of each outline, and the least and greatest x that it reaches.
    fn marks(sketch: &Sketch) -> Vec<(Ink, [f32; 2])> {
        let extent = |points: &[[f32; 2]]| {
            [f32::min, f32::max].map(|pick| points.iter().map(|it| it[0]).reduce(pick).unwrap())
        };
        sketch.strokes.iter().map(|(points, ink)| (*ink, extent(points))).collect()
    }

    #[test]
    fn a_layers_marks_have_areas_in_proportion_and_stay_within_the_radius() {
        let board = board();
        let draw = |near, radius| {
            let mut sketch = Sketch::new(board.terrain());
            sketch.layer(&board.view("heat").unwrap(), near, radius);
            marks(&sketch)
        };
        let wall = (Ink::Wall, [30.0, 40.0]);
        let whole = [(Ink::Value(1.0), [0.75, 9.25]), (Ink::Value(-0.25), [12.875, 17.125]), wall];
        assert_eq!(draw([-50.0, 5.0], u16::MAX), whole);
        assert_eq!(draw([25.0, 5.0], 1), [(Ink::Value(-1.0), [10.75, 19.25]), wall]);
        assert_eq!(draw([f32::NAN, 5.0], 1), []);
    }

    #[test]
    fn a_route_starts_at_its_entity_and_an_explanation_stands_by_its_cell() {
        let board = board();
        let mut sketch = Sketch::new(board.terrain());
        sketch.route([12.0, 5.0], [[5.0, 5.0]].into_iter());
        sketch.area(&[[2, 0]]);
        sketch.explanation(&board.explain("warm", [1, 0], [0, 0]).unwrap().unwrap());
        let expected =
            [(Ink::Route, [5.0, 12.0]), (Ink::Area, [24.5, 25.5]), (Ink::Chosen, [0.0, 10.0])];
        assert_eq!(marks(&sketch), expected);
        let text = "[0, 0] scores 4\n+4.00  add 0.5 x heat";
        assert_eq!(sketch.label, Some(([15.0, 5.0], text.into())));
    }
}
