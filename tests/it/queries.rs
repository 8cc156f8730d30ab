//! Snapshots of an AI's decisions, as a game would keep them.

use std::error::Error;
use std::time::Duration;

use defilade::maps::Reader;
use defilade::prelude::*;

const COURTYARD: &str = "
    ..............
    ..............
    ....#.........
    ....#....##...
    ....#....##...
    ..............
    ......333.....
    ......333.....
";

struct World {
    terrain: Terrain,
    stack: Stack,
    threat: LayerId<Influence>,
    loot: LayerId<Influence>,
}

fn courtyard(kind: Kind) -> Result<World, Box<dyn Error>> {
    let terrain = Reader::new().with_kind(kind).text(COURTYARD)?;
    let mut stack = Stack::new(&terrain);
    let threat = stack.add("threat", Influence::new(&terrain))?;
    let loot = stack.add("loot", Influence::new(&terrain))?;
    let archer = Template::new(Curve::Linear, 6.0)?.with_reach(Reach::Sight);
    stack[threat].insert(Source::new(&archer, [7, 3]).with_strength(9.0))?;
    for (at, worth) in [([8, 1], 6.0), ([12, 4], 4.0)] {
        stack[loot].insert(Source::new(&Template::proximity(3.0)?, at).with_strength(worth))?;
    }
    stack.update(&terrain, Duration::ZERO)?;
    Ok(World { terrain, stack, threat, loot })
}

#[test]
fn a_wounded_unit_ducks_behind_the_wall() -> Result<(), Box<dyn Error>> {
    let World { terrain, stack, threat, .. } = courtyard(Kind::Square8)?;
    let safe = Recipe::new().plus(threat, -1.0);
    let spot = safe.best(&stack, &Area::walk(&terrain, [5, 2], 5.0))?.ok_or("nowhere to go")?;
    let route = Route::find(&terrain, [5, 2], spot.at, &stack[threat])?;
    assert_eq!(stack.value(threat, spot.at)?, 0.0);
    insta::assert_snapshot!(Heat::new(&terrain, &stack[threat]).with_route(route.positions()));
    Ok(())
}

#[test]
fn a_thief_prefers_the_lesser_loot_that_is_unguarded() -> Result<(), Box<dyn Error>> {
    let World { terrain, stack, threat, loot } = courtyard(Kind::Square8)?;
    let (worth, map) = (Recipe::of(loot).plus(threat, -1.0), Area::map(&terrain));
    let spots = worth.top(&stack, &map, 3)?;
    assert_eq!(spots[0].at, [12, 4]);
    let scores = worth.scores(&stack, &map)?.to_field(0.0);
    let heat = Heat::new(&terrain, &scores).with_chosen(spots.iter().map(|spot| spot.at));
    let rejected = worth.explain(&stack, &map, [8, 1])?;
    insta::assert_snapshot!(format!("{heat}\n\n{rejected}"));
    Ok(())
}

#[test]
fn a_courier_on_hexes_takes_the_long_way() -> Result<(), Box<dyn Error>> {
    let World { terrain, stack, threat, .. } = courtyard(Kind::Hex(Stagger::OddR))?;
    let short = Route::find(&terrain, [0, 1], [13, 1], Mix::new())?;
    let safe = Route::find(&terrain, [0, 1], [13, 1], stack.mix([(threat, 2.0)])?)?;
    assert!(safe.length() > short.length());
    insta::assert_snapshot!(Heat::new(&terrain, &stack[threat]).with_route(safe.positions()));
    Ok(())
}
