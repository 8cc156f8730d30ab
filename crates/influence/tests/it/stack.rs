//! Names, order and timing in a stack.

use std::time::Duration;

use defilade_grid::{Field, Grid, Mix, Stagger, Terrain, Tile};
use defilade_influence::{
    Channel, Influence, Layer, LayerError, LayerRef, Source, Stack, StackError, Template, Update,
};

const TICK: Duration = Duration::from_millis(400);

/// Notes what each update was told.
#[derive(Default)]
struct Witness {
    /// Milliseconds elapsed, edits, and earlier layers.
    told: Vec<(u128, Option<usize>, usize)>,
    fails: bool,
}

impl Layer for Witness {
    fn update(&mut self, update: &Update) -> Result<(), LayerError> {
        let edits = update.edits().map(|edits| edits.len());
        self.told.push((update.elapsed().as_millis(), edits, update.earlier().entries().len()));
        if self.fails { Err(LayerError::message("out of ink")) } else { Ok(()) }
    }

    fn view(&self) -> Mix<'_> {
        Mix::new()
    }

    fn channel(&self, channel: Channel) -> Option<Mix<'_>> {
        (channel == Channel(7)).then(Mix::new)
    }

    fn channel_named(&self, name: &str) -> Option<Channel> {
        (name == "red.air").then_some(Channel(7))
    }
}

fn terrain() -> Terrain {
    Terrain::new(Grid::squares(8, 8).unwrap())
}

#[test]
fn a_layer_with_a_period_is_told_all_that_it_missed() {
    let mut terrain = terrain();
    let mut stack = Stack::new(&terrain);
    stack.add("first", Witness::default()).unwrap();
    let slow = stack.add("slow", Witness::default()).unwrap();
    stack.set_period(slow, Duration::from_secs(1)).unwrap();
    for x in 0..8 {
        terrain.set([x, 0], Tile::WALL).unwrap();
        stack.update(&terrain, TICK).unwrap();
    }
    let told = [(400, None, 1), (800, Some(2), 1), (800, Some(2), 1), (1200, Some(3), 1)];
    assert_eq!(stack[slow].told, told);
}

#[test]
fn a_failing_layer_is_named_and_the_rest_go_on() {
    let terrain = terrain();
    let mut stack = Stack::new(&terrain);
    stack.add("map", Witness { fails: true, ..Witness::default() }).unwrap();
    let later = stack.add("later", Witness::default()).unwrap();
    assert_eq!(stack.update(&terrain, TICK).unwrap_err().to_string(), r#"layer "map": out of ink"#);
    assert_eq!(stack[later].told.len(), 1);
}

#[test]
fn names_find_layers_and_channels() {
    let mut stack = Stack::new(&terrain());
    let id = stack.add("v1.threat", Witness::default()).unwrap();
    assert_eq!(stack.find("v1.threat"), Some(id));
    assert_eq!(stack.find::<Influence>("v1.threat"), None);
    assert_eq!(stack.resolve("v1.threat").unwrap(), LayerRef::from(id));
    assert_eq!(stack.resolve("v1.threat.red.air").unwrap(), id.channel(Channel(7)));
    assert!(matches!(stack.resolve("v1.threat.red"), Err(StackError::UnknownName(_))));
    assert!(matches!(stack.view(id.channel(Channel(8))), Err(StackError::UnknownLayer)));
    assert!(matches!(stack.add("v1.threat", Witness::default()), Err(StackError::NameTaken(_))));
}

#[test]
fn another_map_is_refused() {
    let mut stack = Stack::new(&terrain());
    let hexes = Terrain::new(Grid::hexes(8, 8, Stagger::OddR).unwrap());
    assert!(matches!(stack.update(&hexes, TICK), Err(StackError::OtherMap)));
    assert_eq!(stack.now(), Duration::ZERO);
    let wider = Terrain::new(Grid::squares(9, 8).unwrap());
    assert!(matches!(stack.add("wide", Influence::new(&wider)), Err(StackError::OtherMap)));
}

#[test]
fn a_mix_weighs_layers_of_any_type() {
    let terrain = terrain();
    let mut stack = Stack::new(&terrain);
    let threat = stack.add("threat", Influence::new(&terrain)).unwrap();
    let slope = stack.add("slope", Field::from_fn(terrain.grid(), |[x, _]| x as f32)).unwrap();
    stack[threat].insert(Source::new(&Template::interest(4.0).unwrap(), [0, 0])).unwrap();
    stack.update(&terrain, TICK).unwrap();
    let mix = stack.mix([(LayerRef::from(threat), 8.0), (slope.into(), -1.0)]).unwrap();
    assert_eq!(mix.get(defilade_grid::Topology::locate(terrain.grid(), [1, 0]).unwrap()), 5.0);

    fn fits_a_resource<R: Send + Sync + 'static>(_: &R) {}
    fits_a_resource(&stack);
}
