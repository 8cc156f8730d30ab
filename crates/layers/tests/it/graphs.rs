//! The layers on a topology that is not a grid.

use defilade_grid::{Cell, Frame, Terrain, Topology};
use defilade_influence::{Source, Stack};
use defilade_layers::*;
use defilade_vision::{Sight, SightError};

use crate::world::*;

/// Five floors of a tower, which all lie at one point of the map.
#[derive(Clone, Debug)]
struct Tower;

impl Topology for Tower {
    type Pos = usize;

    fn frame(&self) -> Frame {
        Frame::flat(5).unwrap()
    }

    fn cell(&self, floor: usize) -> Option<Cell> {
        self.frame().nth(floor)
    }

    fn position(&self, cell: Cell) -> usize {
        self.frame().ordinal(cell)
    }

    fn center(&self, _: Cell) -> [f32; 2] {
        [0.0; 2]
    }

    fn steps_out(&self, from: Cell, _: impl Fn(Cell) -> bool, mut visit: impl FnMut(Cell, f32)) {
        let floors = [-1, 1].map(|step| self.position(from).wrapping_add_signed(step));
        floors.into_iter().filter_map(|floor| self.cell(floor)).for_each(|to| visit(to, 1.0));
    }

    fn steps_in(&self, to: Cell, open: impl Fn(Cell) -> bool, visit: impl FnMut(Cell, f32)) {
        self.steps_out(to, open, visit);
    }
}

#[test]
fn fog_and_occupancy_work_on_a_graph() {
    let terrain = Terrain::new(Tower);
    let mut stack = Stack::new(&terrain);
    let combat = stack.add("combat", Combat::new(&terrain, &factions())).unwrap();
    let sight = stack.add("sight", Visibility::new(&terrain, &factions())).unwrap();
    let fog = stack.add("fog", Fog::new(&stack, RED, combat, sight).unwrap()).unwrap();
    let crowd = stack.add("crowd", Occupancy::new(&terrain, &factions())).unwrap();
    let stairs = defilade_influence::Template::proximity(4.0).unwrap();
    stack[combat].insert(Unit::new(BLUE, Source::new(&stairs, 4))).unwrap();
    stack[crowd].insert(BLUE, 4, 0).unwrap();
    stack[sight].insert(Viewer::radar(RED, 0, 1.0)).unwrap();
    let eyes = stack[sight].insert(Viewer::new(RED, 0, Sight::new(1.0)));
    assert_eq!(eyes, Err(SightError::NotAGrid.into()));
    stack.update(&terrain, SECOND).unwrap();
    assert_eq!([2, 3, 4].map(|floor| stack.value(fog, floor).unwrap()), [0.5, 0.75, 1.0]);
    assert_eq!([2, 3, 4].map(|floor| stack.value(crowd, floor).unwrap()), [0.0, 0.0, 1.0]);
}
