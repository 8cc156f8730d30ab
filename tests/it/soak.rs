//! A million random edits end equal to a rebuild, in flat memory.

use std::time::Duration;

use defilade::prelude::*;

use crate::war::Outcome;

const SIDE: i32 = 48;

struct World {
    terrain: Terrain,
    stack: Stack,
    threat: LayerId<Influence>,
    field: FlowField,
    sources: Vec<SourceId>,
    random: fastrand::Rng,
}

fn goals() -> Goals {
    Goals::new([[3, 3], [40, 30]])
}

impl World {
    fn edit(&mut self) -> Outcome {
        let Self { terrain, stack, threat, sources, random, .. } = self;
        let (layer, at) = (&mut stack[*threat], [random.i32(0..SIDE), random.i32(0..SIDE)]);
        let which = random.usize(0..60);
        match (random.u8(0..100), sources.get(which).copied()) {
            (0, _) => terrain.set(at, [Tile::WALL, Tile::OPEN, Tile::OPEN][which % 3])?,
            (_, None) => {
                // Hardly two are alike, so templates that are not freed would add up.
                let reach =
                    [Reach::Sight, Reach::Walking(Class::WALKING), Reach::Direct, Reach::Direct];
                let template = Template::interest(4.0 * random.f32())?.with_reach(reach[which % 4]);
                sources.push(layer.insert(Source::new(&template, at))?);
            }
            (1..10, _) => layer.remove(sources.swap_remove(which))?,
            (10..30, Some(id)) => layer.set_strength(id, 30.0 * random.f32() - 10.0)?,
            (_, Some(id)) => layer.move_to(id, at)?,
        }
        Ok(())
    }

    /// Makes the edits, and gives how many bytes more are then in use.
    fn run(&mut self, edits: usize) -> i64 {
        let run = || {
            for count in 1..=edits {
                self.edit().unwrap();
                if count % 20 == 0 {
                    self.stack.update(&self.terrain, Duration::ZERO).unwrap();
                }
                if count % 200 == 0 {
                    self.field.update(&self.terrain, &self.stack[self.threat]).unwrap();
                }
            }
        };
        allocation_counter::measure(run).bytes_current
    }
}

#[test]
fn a_million_edits_equal_a_rebuild_in_flat_memory() -> Outcome {
    let terrain = Terrain::new(Grid::squares(SIDE as u32, SIDE as u32)?);
    let mut stack = Stack::new(&terrain);
    let threat = stack.add("threat", Influence::new(&terrain))?;
    let field = FlowField::new(&terrain, &goals(), &stack[threat])?;
    let random = fastrand::Rng::with_seed(3);
    let mut world = World { terrain, stack, threat, field, sources: Vec::new(), random };

    // The terrain's log of edits takes this long to reach its full size.
    world.run(500_000);
    let growth = world.run(500_000);
    assert!(growth < 64 * 1024, "memory grew by {growth} bytes");

    let World { terrain, stack, field, .. } = world;
    let mut fresh = Influence::new(&terrain);
    stack[threat].sources().try_for_each(|(_, source)| fresh.insert(source).map(drop))?;
    fresh.refresh(&terrain)?;
    let fresh_field = FlowField::new(&terrain, &goals(), &fresh)?;
    let positions = terrain.grid().positions();
    assert!(positions.iter().any(|&at| fresh.get(at) > Some(0.0) && field.distance(at).is_some()));
    for at in positions {
        assert_eq!(stack[threat].get(at), fresh.get(at));
        assert_eq!(
            (field.distance(at), field.next(at)),
            (fresh_field.distance(at), fresh_field.next(at))
        );
    }
    Ok(())
}
