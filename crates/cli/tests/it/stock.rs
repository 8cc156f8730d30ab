//! The stock layers in scenarios.

use serde_json::json;

use crate::command::Folder;
use crate::keys::assert_answers;

const WAR: &str = "
    ticks = 2
    map.rows = '...#..'
    factions = { names = ['red', 'blue', 'green'], allied = [['red', 'green']] }
    templates.near = { curve = 'linear', radius = 2 }
    layers.army = { kind = 'combat', sources = [
        { at = [0, 0], faction = 'red', template = 'near', strength = 2 },
        { at = [2, 0], faction = 'blue', template = 'near', strength = 4, targets = ['flying'] },
        { at = [5, 0], faction = 'blue', template = 'near', strength = 8, class = 'tracked' },
    ] }
    layers.eyes = { kind = 'visibility', shared = true, sources = [
        { at = [1, 0], faction = 'green', radius = 9 },
    ] }
    layers.known = { kind = 'fog', side = 'red', combat = 'army', visibility = 'eyes' }
    layers.dead = { kind = 'body-count', half_life = 2, template = 'near', sources = [
        { at = [0, 0], faction = 'red', strength = 4 },
    ] }
    layers.ground.kind = 'passability'
    layers.base = { kind = 'assets', danger.red.'known.enemy' = 1, sources = [
        { at = [1, 0], faction = 'red', template = 'near', strength = 10 },
    ] }
    layers.gold = { kind = 'resources', sources = [{ at = [4, 0], template = 'near', strength = 6 }] }
    layers.crowd = { kind = 'occupancy', sources = [
        { at = [1, 0], faction = 'blue' }, { at = [1, 0], faction = 'blue' }, { at = [0, 0], faction = 'green' },
    ] }
    layers.noise = { kind = 'spread', of = 'crowd.red.enemy', template = 'near' }
";

#[test]
fn each_stock_layer_is_read_by_its_channels() {
    for (channel, row) in [
        ("army.red.enemy", [0, 2, 4, 2, 4, 8]),
        ("army.red.enemy.against-walking", [0, 0, 0, 0, 4, 8]),
        ("army.red.balance", [2, -1, -4, -2, -4, -8]),
        ("eyes.red.visible", [1, 1, 1, 1, 0, 0]),
        ("known.enemy", [0, 2, 4, 2, 0, 0]),
        ("dead.green.allied", [2, 1, 0, 0, 0, 0]),
        ("ground.walking.blocked", [0, 0, 0, 1, 0, 0]),
        ("base.red.at-risk", [0, 20, 20, 0, 0, 0]),
        ("gold", [0, 0, 0, 3, 6, 3]),
        ("crowd", [1, 2, 0, 0, 0, 0]),
        ("noise", [1, 2, 1, 0, 0, 0]),
    ] {
        let query = format!("queries.q = {{ ask = 'values', weights.'{channel}' = 1 }}");
        assert_answers(&format!("{WAR}{query}"), json!({ "q": { "rows": [row] } }));
    }
}

#[test]
fn unknown_factions_and_layers_are_refused() {
    for (from, to, cause) in [
        ("side = 'red'", "side = 'rde'", "unknown faction `rde`; did you mean `red`?"),
        ("combat = 'army'", "combat = 'eyes'", "unknown earlier combat layer `eyes`"),
        ("'known.enemy'", "'known.enmey'", "no channel `enmey`; did you mean `enemy`?"),
        ("factions =", "# ", "this layer needs a [factions] table"),
        ("allied =", "neutral = [['green', 'red']], allied =", "both allied and neutral"),
    ] {
        let message = Folder::with_scenario(WAR.replace(from, to)).refusal(&["run", "s.toml"]);
        assert!(message.contains(cause), "{message}");
    }
}
