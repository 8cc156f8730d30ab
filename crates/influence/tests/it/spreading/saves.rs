use std::time::Duration;

use defilade_grid::{Grid, Terrain};
use defilade_influence::{
    Coarse, Coarsening, Diffusion, Entry, Layer, LayerId, LazyInfluence, Memory, SourceId, Spread,
    Stack, Template,
};
use defilade_testkit::{any_terrain, any_tile, config, pick};
use proptest::collection::vec;
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::FRAME;
use crate::reference::bits;

fn save(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).unwrap()
}

fn load<V: DeserializeOwned>(bytes: &[u8]) -> Option<V> {
    bincode::serde::decode_from_slice(bytes, bincode::config::standard()).ok().map(|pair| pair.0)
}

/// A diffusion, with a layer of each other kind made from it.
fn build(terrain: &Terrain) -> (Stack, LayerId<Diffusion>, SourceId) {
    let mut stack = Stack::new(terrain);
    let front = stack.add("front", Diffusion::new(terrain).with_decay(0.1).unwrap()).unwrap();
    let [source, _] = [(3, 2.0), (50, -1.0)].map(|(place, strength)| {
        stack[front].insert(pick(terrain.grid(), place), strength).unwrap()
    });
    let spread = Spread::new(terrain, front, &Template::threat(2.0).unwrap()).unwrap();
    stack.add("spread", spread).unwrap();
    stack.add("memory", Memory::new(terrain, front, 3 * FRAME)).unwrap();
    if let Ok(mut coarsening) = Coarsening::new(terrain, 2) {
        let input = coarsening.input(front).unwrap();
        let memory = Memory::new(coarsening.terrain(), input, 2 * FRAME);
        stack.add("coarse", coarsening.finish(memory).unwrap()).unwrap();
    }
    (stack, front, source)
}

/// The stack after a save and load, with `damage` done to the bytes of each layer.
fn reloaded(
    stack: &Stack,
    terrain: &Terrain,
    damage: &dyn Fn(&str, &mut Vec<u8>),
) -> Option<Stack> {
    fn layer<L: Layer + Serialize + DeserializeOwned>(
        stack: &Stack,
        name: &str,
        damage: &dyn Fn(&str, &mut Vec<u8>),
    ) -> Option<Box<dyn Layer>> {
        let mut bytes = save(&stack[stack.find::<L>(name).unwrap()]);
        damage(name, &mut bytes);
        Some(Box::new(load::<L>(&bytes)?))
    }
    let entries = stack.entries().iter().map(|entry| {
        let layer = match entry.name() {
            "front" => layer::<Diffusion>,
            "spread" => layer::<Spread>,
            "memory" => layer::<Memory>,
            _ => layer::<Coarse<Memory>>,
        }(stack, entry.name(), damage)?;
        Some(Entry::new(entry.name(), layer, entry.period(), entry.last_update()))
    });
    Stack::from_entries(terrain, stack.now(), entries.collect::<Option<Vec<_>>>()?).ok()
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn save_load_and_go_on_equals_never_having_saved(
        mut terrain in any_terrain(10),
        frames in vec((0..999usize, 0..999usize, any_tile(), 0..250u64), 1..12),
    ) {
        let grid = terrain.grid().clone();
        let (mut kept, front, source) = build(&terrain);
        let mut saved = reloaded(&kept, &terrain, &|_, _| {}).unwrap();
        let all = |stack: &Stack| -> Vec<_> {
            stack.entries().iter().map(|entry| bits(&grid, &entry.layer().view())).collect()
        };
        for (place, edited, tile, millis) in frames {
            terrain.set(pick(&grid, edited), tile).unwrap();
            for stack in [&mut kept, &mut saved] {
                stack[front].move_to(source, pick(&grid, place)).unwrap();
            }
            saved = reloaded(&saved, &terrain, &|_, _| {}).unwrap();
            prop_assert_eq!(all(&kept), all(&saved));
            for stack in [&mut kept, &mut saved] {
                stack.update(&terrain, Duration::from_millis(millis)).unwrap();
            }
            prop_assert_eq!(all(&kept), all(&saved));
        }
    }
}

#[test]
fn a_damaged_layer_is_refused_or_runs() {
    let terrain = Terrain::new(Grid::squares(3, 2).unwrap());
    let (mut stack, ..) = build(&terrain);
    stack.update(&terrain, 2 * FRAME).unwrap();
    let mut refused = 0;
    for name in ["front", "spread", "memory", "coarse"] {
        for (index, byte) in
            (0..200).flat_map(|index| [0, 1, 9, 0x7F, 0xFA, 0xFC].map(|it| (index, it)))
        {
            let damage = |layer: &str, bytes: &mut Vec<u8>| {
                bytes
                    .get_mut(index)
                    .filter(|_| layer == name)
                    .into_iter()
                    .for_each(|it| *it = byte);
            };
            match reloaded(&stack, &terrain, &damage) {
                Some(mut stack) => drop(stack.update(&terrain, 2 * FRAME)),
                None => refused += 1,
            }
        }
    }
    assert!(refused > 100);
}

#[test]
fn lazy_sources_keep_their_handles() {
    let (terrain, template) =
        (Terrain::new(Grid::squares(9, 9).unwrap()), Template::interest(4.0).unwrap());
    let mut lazy = LazyInfluence::new(&terrain);
    let [moved, _] = [[1, 1], [4, 6]].map(|at| lazy.insert(at, 4.0).unwrap());
    let mut loaded: LazyInfluence = load(&save(&lazy)).unwrap();
    loaded.move_to(moved, [5, 4]).unwrap();
    assert_eq!(loaded.value(&terrain, [4, 4], &template), Ok(5.0));
    assert_eq!(loaded.source(moved), Some(([5, 4], 4.0)));
}
