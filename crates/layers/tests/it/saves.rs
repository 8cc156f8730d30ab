use defilade_grid::{Kind, Tile, Topology};
use defilade_influence::{Layer, LayerId, Source, Stack};
use defilade_layers::*;
use defilade_testkit::{any_terrain, config, drawn};
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::script::*;
use crate::world::*;

/// Channels that depend on what has happened.
const PAST: &str = "fog fog.vulnerability fog.allied sight.red.explored sight.blue.seen-for \
    sight.red.unseen-for bodies bodies.red.enemy";

trait Saved: Layer + Serialize + DeserializeOwned {}

impl<L: Layer + Serialize + DeserializeOwned> Saved for L {}

/// Calls a function with the world's stack and each layer's handle.
macro_rules! each_layer {
    ($visit:ident, $world:expr $(, $extra:expr)*) => {
        each_layer!(@ $visit, $world, ($($extra),*), combat sight fog bodies assets crowd gold ground)
    };
    (@ $visit:ident, $world:expr, $extra:tt, $($layer:ident)*) => {
        [$($visit(&mut $world.stack, $world.$layer, $extra)),*]
    };
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).unwrap()
}

fn decode<L: DeserializeOwned>(bytes: &[u8]) -> Option<L> {
    let config = bincode::config::standard().with_limit::<{ 1 << 24 }>();
    bincode::serde::decode_from_slice(bytes, config).ok().map(|(layer, _)| layer)
}

fn reload<L: Saved>(stack: &mut Stack, id: LayerId<L>, as_json: bool) {
    stack[id] = if as_json {
        serde_json::from_str(&serde_json::to_string(&stack[id]).unwrap()).unwrap()
    } else {
        decode(&encode(&stack[id])).unwrap()
    };
}

fn wary(fog: Fog) -> Fog {
    fog.with_dead_reckoning(2 * SECOND).with_memory(9 * SECOND).with_grace(SECOND)
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn save_load_and_go_on_equals_never_having_saved(
        terrain in any_terrain(9),
        (shared, as_json) in any::<(bool, bool)>(),
        period in 1..9_usize,
        steps in any_steps(),
    ) {
        let [mut kept, mut saved] = [(); 2].map(|()| Game::new(World::with(terrain.clone(), shared, wary)));
        for (turn, step) in steps.iter().enumerate() {
            kept.play(step);
            saved.play(step);
            if turn % period == 0 {
                each_layer!(reload, saved.world, as_json);
            }
            for name in PRESENT.split(' ').chain(PAST.split(' ')) {
                prop_assert_eq!(kept.world.bits(name), saved.world.bits(name), "{}", name);
            }
            let lists = |World { stack, terrain, fog, crowd, .. }: &World| {
                let contacts = stack[*fog].contacts().map(|it| (it.at, it.age, it.in_sight));
                let units = terrain.grid().positions().into_iter().flat_map(|at| stack[*crowd].at(at));
                (Vec::from_iter(contacts), Vec::from_iter(units.map(|unit| unit.label)))
            };
            prop_assert_eq!(lists(&kept.world), lists(&saved.world));
        }
    }
}

/// A small world with something in every layer, and edits that are yet to show.
fn lived_in() -> World {
    let (mut world, yard) = (World::with(drawn(Kind::Square8, "... .#."), true, wary), linear(1.0));
    let (enemy, scout) = (world.unit(BLUE, [1, 0], 2.0), world.viewer(RED, [0, 0], 1.0));
    world.viewer(BLUE, [2, 1], 0.0);
    world.stack[world.bodies].record(RED, [2, 1], 1.0).unwrap();
    world.stack[world.assets].insert(RED, Source::new(&yard, [0, 1])).unwrap();
    world.stack[world.crowd].insert(GREEN, [2, 0], 7).unwrap();
    world.stack[world.gold].insert(Source::new(&yard, [0, 0])).unwrap();
    world.tick();
    world.stack[world.combat].move_to(enemy, [2, 0]).unwrap();
    world.stack[world.sight].remove(scout).unwrap();
    world
}

/// Loads each damaged copy that passes the checks into the stack, and uses it.
fn damage<L: Saved>(stack: &mut Stack, id: LayerId<L>, terrain: &defilade_grid::Terrain) {
    let bytes = encode(&stack[id]);
    for index in 0..bytes.len() {
        assert!(decode::<L>(&bytes[..index]).is_none());
        for byte in [0, 1, 3, 0x7F, 0xFB, 0xFD, 0xFF] {
            let mut damaged = bytes.clone();
            damaged[index] = byte;
            let Some(layer) = decode(&damaged) else { continue };
            stack[id] = layer;
            let _ = stack.update(terrain, SECOND);
            for name in PRESENT.split(' ').chain(PAST.split(' ')) {
                let _ = stack.resolve(name).map(|layer| stack.value(layer, [2, 1]));
            }
        }
    }
    stack[id] = decode(&bytes).unwrap();
}

#[test]
fn cut_data_is_refused_and_damaged_data_never_panics() {
    let mut world = lived_in();
    world.terrain.set([1, 1], Tile::OPEN).unwrap();
    each_layer!(damage, world, &world.terrain);
}

fn json<L: Saved>(stack: &mut Stack, id: LayerId<L>, (): ()) -> Value {
    serde_json::to_value(&stack[id]).unwrap()
}

#[test]
fn data_that_contradicts_itself_is_refused() {
    fn refusal<L: Saved>(layer: &L, path: &str, value: impl Into<Value>) -> String {
        let mut data = serde_json::to_value(layer).unwrap();
        *data.pointer_mut(path).expect(path) = value.into();
        format!("{path}: {}", serde_json::from_value::<L>(data).err().expect(path))
    }
    let World { stack, combat, sight, fog, bodies, assets, crowd, gold, .. } = lived_in();
    let refusals = [
        refusal(&stack[combat], "/members/next_serial", 0),
        refusal(&stack[combat], "/groups/0/0/faction", 3),
        refusal(&stack[combat], "/factions/0/stances/0", "hostile"),
        refusal(&stack[sight], "/viewers/entries/1/at/0", 3),
        refusal(&stack[sight], "/now", 0),
        refusal(&stack[sight], "/charts/0/values/0", Value::Null),
        refusal(&stack[fog], "/memories/0/1/copy/serial", 5),
        refusal(&stack[fog], "/side", 9),
        refusal(&stack[bodies], "/half_life/nanos", 0),
        refusal(&stack[assets], "/watches/0/owner", 3),
        refusal(&stack[crowd], "/members/entries/0/group", 0),
        refusal(&stack[gold], "/deposits/entries/0/left", 2.0),
    ];
    insta::assert_snapshot!(refusals.join("\n"));
}

/// Tags differ from run to run.
fn clear_tags(data: &mut Value) {
    match data {
        Value::Array(items) => items.iter_mut().for_each(clear_tags),
        Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| match name.as_str() {
            "tag" => *value = 0.into(),
            _ => clear_tags(value),
        }),
        _ => {}
    }
}

/// The snapshot holds each layer as JSON and as bincode. A change to it breaks old saves.
#[test]
fn the_saved_form_is_fixed() {
    fn rewrite<L: Saved>(_: &mut Stack, _: LayerId<L>, data: Value) -> (Vec<u8>, Value) {
        let layer: L = serde_json::from_value(data).unwrap();
        (encode(&layer), serde_json::to_value(&layer).unwrap())
    }
    let mut world = lived_in();
    let mut layers = each_layer!(json, world).into_iter().map(|mut data| {
        clear_tags(&mut data);
        data
    });
    let forms = each_layer!(rewrite, world, layers.next().unwrap());
    let describe = |(bytes, data): (Vec<u8>, Value)| {
        format!("{data}\n{}\n", String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}"))))
    };
    insta::assert_snapshot!(forms.map(describe).join("\n"));
}
