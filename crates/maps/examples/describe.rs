//! Prints what a map or `.scen` file holds: `describe FILE [LAYER OF WALLS]`.

use std::process::ExitCode;

use defilade_grid::{Class, Terrain};
use defilade_maps::{MapError, Problems, Reader, Tiles};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let outcome = match &arguments[..] {
        [path] if path.to_lowercase().ends_with(".scen") => print_problems(path),
        [path] => print_map(&Reader::new(), path),
        [path, walls] => print_map(&Reader::new().with_walls(Tiles::layer(walls)), path),
        _ => {
            eprintln!("usage: describe FILE [LAYER OF WALLS]");
            return ExitCode::from(2);
        }
    };
    outcome
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}

fn print_problems(path: &str) -> Result<(), MapError> {
    for problem in &Problems::open(path)? {
        println!("{:?} to {:?}: {:?}", problem.start(), problem.goal(), problem.length());
    }
    Ok(())
}

fn print_map(reader: &Reader, path: &str) -> Result<(), MapError> {
    let map = reader.open(path)?;
    let grid = map.terrain().grid();
    let [left, top] = grid.first();
    println!("{}×{} {:?} from {:?}", grid.width(), grid.height(), grid.kind(), grid.first());
    for y in (top..).take(grid.height() as usize) {
        let row = (left..).take(grid.width() as usize).map(|x| symbol(map.terrain(), [x, y]));
        println!("{}", row.collect::<String>());
    }
    for object in map.objects() {
        let (name, class) = (object.name(), object.class());
        println!("{name:?} {class:?} in {:?} at {:?}", object.position(), object.point());
        for (name, value) in object.properties().iter() {
            println!("  {name:?} = {value:?}");
        }
    }
    Ok(())
}

fn symbol(terrain: &Terrain, at: [i32; 2]) -> char {
    match terrain.get(at).map(|tile| tile.cost(Class::WALKING)) {
        Some(1.0) => '.',
        cost => cost.and_then(|cost| char::from_digit(cost as u32, 10)).unwrap_or('#'),
    }
}
