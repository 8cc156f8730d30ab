//! A roguelike's sight and chase. The game keeps its own tiles, and lends them through closures.

use std::error::Error;

use defilade_path::grid::{Grid, Mix};
use defilade_path::{FnGround, PathError, Request, Router};
use defilade_vision::{FnScene, Scene, Sight, Vision, line_of_sight};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const TORCH: Sight = Sight::new(8.0);

/// `+` is a curtain, which hides but does not block, and `~` is deep water, which is slow.
const CRYPT: [&str; 7] = [
    "##############",
    "#.......#....#",
    "#...~~..#....#",
    "#...~~..+....#",
    "#...~~..#....#",
    "#.......#....#",
    "##############",
];

struct Dungeon {
    grid: Grid,
    tiles: Vec<u8>,
}

impl Dungeon {
    fn new(rows: &[&str]) -> Result<Self> {
        let grid = Grid::squares(rows[0].len() as u32, rows.len() as u32)?;
        Ok(Self { grid, tiles: rows.concat().into_bytes() })
    }

    fn index(&self, [x, y]: [i32; 2]) -> usize {
        y as usize * self.grid.width() as usize + x as usize
    }

    fn scene(&self) -> impl Scene<Topology = Grid> {
        FnScene::new(&self.grid, |at| matches!(self.tiles[self.index(at)], b'#' | b'+'))
    }

    fn cost(&self, at: [i32; 2]) -> f32 {
        match self.tiles[self.index(at)] {
            b'#' => f32::INFINITY,
            b'~' => 5.0,
            _ => 1.0,
        }
    }
}

struct Monster {
    at: [i32; 2],
    /// Where it last saw the player.
    quarry: Option<[i32; 2]>,
}

struct Game {
    dungeon: Dungeon,
    player: [i32; 2],
    monster: Monster,
    // Kept from turn to turn, so that looks and routes allocate nothing.
    vision: Vision,
    router: Router,
}

impl Game {
    fn new(player: [i32; 2], monster: [i32; 2]) -> Result<Self> {
        let (dungeon, monster) = (Dungeon::new(&CRYPT)?, Monster { at: monster, quarry: None });
        Ok(Self { dungeon, player, monster, vision: Vision::new(), router: Router::new() })
    }

    fn move_monster(&mut self) -> Result<()> {
        let Self { dungeon, monster, .. } = self;
        if line_of_sight(&dungeon.scene(), monster.at, self.player, TORCH)? {
            monster.quarry = Some(self.player);
        }
        let Some(quarry) = monster.quarry else { return Ok(()) };

        let ground = FnGround::new(&dungeon.grid, 1.0, |at| dungeon.cost(at));
        match self.router.find(&ground, &Request::new(monster.at, quarry), Mix::new()) {
            Ok(route) => match route.positions().get(1) {
                Some(&next) if next == self.player => {}
                Some(&next) => monster.at = next,
                None => monster.quarry = None,
            },
            Err(PathError::Unreachable) => monster.quarry = None,
            Err(fault) => return Err(fault.into()),
        }
        Ok(())
    }

    /// What the player sees, with `-` for the dark.
    fn screen(&mut self) -> Result<Vec<String>> {
        let (dungeon, scene) = (&self.dungeon, self.dungeon.scene());
        let mut screen = vec!['-'; dungeon.tiles.len()];
        for at in self.vision.look(&scene, self.player, TORCH)?.positions() {
            screen[dungeon.index(at)] = match at {
                _ if at == self.player => '@',
                _ if at == self.monster.at => 'M',
                _ => dungeon.tiles[dungeon.index(at)].into(),
            };
        }
        Ok(screen.chunks(dungeon.grid.width() as usize).map(String::from_iter).collect())
    }
}

fn main() -> Result<()> {
    let mut game = Game::new([7, 3], [1, 3])?;
    for step in [[7, 3], [8, 3], [9, 3], [10, 3], [11, 2]] {
        game.player = step;
        game.move_monster()?;
        println!("{}\n", game.screen()?.join("\n"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curtain_hides_each_from_the_other() -> Result<()> {
        let mut game = Game::new([10, 3], [6, 3])?;
        game.move_monster()?;
        assert_eq!(game.monster.at, [6, 3]);
        let screen = [
            "--------######",
            "--------#....#",
            "--------#....#",
            "--------+.@..#",
            "--------#....#",
            "--------#....#",
            "--------######",
        ];
        assert_eq!(game.screen()?, screen);
        Ok(())
    }

    #[test]
    fn the_monster_skirts_the_water_and_stops_beside_the_player() -> Result<()> {
        let mut game = Game::new([7, 3], [1, 3])?;
        for _ in 0..9 {
            game.move_monster()?;
            assert_eq!(game.dungeon.cost(game.monster.at), 1.0);
        }
        assert!(game.dungeon.grid.neighbors(game.player).any(|at| at == game.monster.at));
        Ok(())
    }

    #[test]
    fn it_gives_up_where_it_last_saw_the_player() -> Result<()> {
        let mut game = Game::new([7, 3], [1, 3])?;
        game.move_monster()?;
        game.player = [12, 1];
        for _ in 0..9 {
            game.move_monster()?;
        }
        assert_eq!((game.monster.at, game.monster.quarry), ([7, 3], None));
        Ok(())
    }
}
