//! Each key that can ask for much work is counted before the work starts.

use crate::game::refusal;

#[test]
fn too_much_work_is_refused() {
    let map = format!("map.rows = '''{}'''", format!("{}\n", ".".repeat(1024)).repeat(1024));
    let places = |count: usize| format!("[{}]", "[5, 5],".repeat(count));
    let many = |count: usize, line: &str| -> String {
        (0..count).map(|number| line.replace('N', &number.to_string())).collect()
    };
    let source =
        "layers.a = { kind = 'influence', sources = [{ at = [500, 500], template = 't' }] }";
    let walker = "templates.t = { curve = 'linear', radius = 999, reach = 'walking' }
        layers.a.kind = 'influence'
        kinds.k.layers.a.template = 't'";
    let crowd = many(5000, "units.uN = { kind = 'k', faction = 'red', at = [0, 0] }\n");
    let crowd = format!("factions.names = ['red']\nkinds.k.health = 1\n{crowd}");
    for rest in [
        format!("templates.t = {{ curve = 'linear', radius = 64, after_move = 200 }}\n{source}"),
        format!("{walker}\n{}", many(200, "units.uN = { kind = 'k', at = [0, 0] }\n")),
        format!("ticks = 999\n{walker}\nunits.u = {{ kind = 'k', at = [0, 0], track = {} }}", places(900)),
        "ticks = 1000\nlayers.a = { kind = 'diffusion', step = 0.001 }".into(),
        "ticks = 1000000\nlayers.a.kind = 'field'\nlayers.b = { kind = 'memory', of = 'a', half_life = 1 }".into(),
        format!("queries.q = {{ ask = 'cover', from = [0, 0], viewers = {}, sight = 999 }}", places(50)),
        format!("queries.q = {{ ask = 'best', weights = {{}}, filters = [{{ sees = {}, sight = 999 }}] }}", places(50)),
        format!("queries.q = {{ ask = 'out-of-reach', chasers = {}, chaser_walk = 999 }}", places(500)),
        format!("queries.q = {{ ask = 'path', from = [0, 0], goals = {}, range = 999 }}", places(5000)),
        many(9, "queries.qN = { ask = 'distances', goals = [], width = 16 }\n"),
        many(99, "queries.qN = { ask = 'flow', goals = [] }\n"),
        many(99, "queries.qN = { ask = 'moves', from = [0, 0], points = 9, turns = 999 }\n"),
        many(99, "queries.qN = { ask = 'best', weights = {}, from = [0, 0], moves = { points = 999 } }\n"),
        many(9, "queries.qN = { ask = 'openings', obstacle = [] }\n"),
        many(9, "queries.qN = { ask = 'spotter-places', range = 64 }\n"),
        "queries.q = { ask = 'building-site', weights = {}, size = 16, range = 99 }".into(),
        "queries.q = { ask = 'scouting-spot', unseen_for = 1, worth = 1, sight = 999, stale_after = 1 }".into(),
        "ticks = 100000\nlayers.a = { kind = 'influence', coarse = 2 }".into(),
        format!("{crowd}\n{}", many(9, "queries.qN = { ask = 'forecast', faction = 'red' }\n")),
        format!("{crowd}\n{}", many(99, "queries.qN = { ask = 'squads', faction = 'red', join = 1 }\n")),
        format!("{crowd}\n{}", many(99, "queries.qN = { ask = 'formation', faction = 'red', target = [0, 0], shape.ring.radius = 1 }\n")),
        format!("{crowd}\nqueries.q = {{ ask = 'assign', faction = 'red', weights = {{}} }}"),
    ] {
        let message = refusal(&format!("{map}\n{rest}"));
        assert!(message.contains("over the limit"), "{message}");
    }
}
