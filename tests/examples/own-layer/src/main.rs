//! A game's own layer beside a stock one, and a snapshot test of the AI that reads them: a hound
//! follows a fox's scent, but fears fire.

mod scent;

use std::error::Error;
use std::time::Duration;

use defilade::maps::Reader;
use defilade::prelude::*;

use scent::Scent;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const HOUND: [i32; 2] = [0, 1];
const FOX_TRAIL: [[i32; 2]; 7] = [[1, 1], [2, 2], [3, 3], [4, 3], [5, 3], [6, 2], [7, 1]];

struct Hunt {
    terrain: Terrain,
    stack: Stack,
    scent: LayerId<Scent>,
    fire: LayerId<Influence>,
}

impl Hunt {
    /// The wood, just after the fox has run through it.
    fn new() -> Result<Self> {
        let terrain = Reader::new().text("....#.....\n....#.....\n....#.....\n..........")?;
        let mut stack = Stack::new(&terrain);
        let scent = stack.add("scent", Scent::new(&terrain))?;
        let fire = stack.add("fire", Influence::new(&terrain))?;
        for at in FOX_TRAIL {
            stack.update(&terrain, Duration::from_secs(1))?;
            stack[scent].mark(at)?;
        }
        Ok(Self { terrain, stack, scent, fire })
    }

    fn light_fire(&mut self, at: [i32; 2]) -> Result<()> {
        let flames = Template::new(Curve::Linear, 3.0)?;
        self.stack[self.fire].insert(Source::new(&flames, at).with_strength(9.0))?;
        // No time passes, so the fire shows and the scent does not fade.
        Ok(self.stack.update(&self.terrain, Duration::ZERO)?)
    }

    /// Where the hound goes, and a picture of the scent with its reasons.
    fn think(&self) -> Result<([i32; 2], String)> {
        let Self { terrain, stack, scent, fire } = self;
        let (eager, area) =
            (Recipe::of(*scent).plus(*fire, -1.0), Area::walk(terrain, HOUND, 12.0));
        let goal = eager.best(stack, &area)?.ok_or("there is nowhere to stand")?.at;
        let heat = Heat::new(terrain, stack.view(*scent)?).with_range(0.0, Scent::FRESH);
        let reasons = eager.explain(stack, &area, goal)?;
        Ok((goal, format!("{}\n{reasons}", heat.with_title("scent").with_chosen([goal]))))
    }
}

fn main() -> Result<()> {
    let mut hunt = Hunt::new()?;
    println!("{}\n", hunt.think()?.1);
    hunt.light_fire([8, 1])?;
    println!("{}", hunt.think()?.1);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hound_makes_for_the_freshest_scent() -> Result<()> {
        let (goal, thoughts) = Hunt::new()?.think()?;
        assert_eq!(goal, [7, 1]);
        insta::assert_snapshot!(thoughts, @"
        scent
         . . . .## . . . . .
         . 3 . .## . . X . .
         . . 4 .## . 8 . . .
         . . . 5 6 7 . . . .
        range 0 to 9  . zero  1-9 steps of 1  # wall  X chosen
        [7, 1] scores 9
          step           value  change  score
          add scent          9      +9      9
          add -1 × fire      0       0      9
        ");
        Ok(())
    }

    #[test]
    fn it_hangs_back_from_a_fire() -> Result<()> {
        let mut hunt = Hunt::new()?;
        hunt.light_fire([8, 1])?;
        assert_eq!(hunt.think()?.0, [5, 3]);
        Ok(())
    }
}
