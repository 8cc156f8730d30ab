//! Saving, loading and going on equals never having saved.

use std::time::Duration;

use defilade_grid::{Field, Grid, Kind, Terrain, Topology};
use defilade_influence::{
    Coarsening, Diffusion, Influence, LayerId, Reach, Source, SourceId, Spread, Stack, Template,
};
use defilade_save::Format;
use defilade_testkit::{any_terrain, any_tile, config, drawn, pick};
use proptest::collection::vec;
use proptest::prelude::*;

type Handles = Vec<(LayerId<Influence>, SourceId)>;

fn values(stack: &Stack) -> Vec<u32> {
    let mut bits = Vec::new();
    for view in stack.entries().iter().map(|entry| entry.layer().view()) {
        stack.topology().for_each_cell(|cell| bits.push(view.get(cell).to_bits()));
    }
    bits
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_loaded_game_goes_on_as_if_never_saved(
        terrain in any_terrain(12),
        turns in vec((0..5, 0..10_000usize, any_tile(), any::<bool>()), 1..40),
    ) {
        let templates = [Template::proximity(4.0)?, Template::threat(5.0)?.with_reach(Reach::Sight), Template::interest(3.0)?];
        let play = |saves: bool| -> Result<_, TestCaseError> {
            let (mut terrain, grid) = (terrain.clone(), terrain.grid());
            let (mut stack, mut handles) = (Stack::new(&terrain), Handles::new());
            let layers = [stack.add("fast", Influence::new(&terrain))?, stack.add("slow", Influence::new(&terrain))?];
            stack.set_period(layers[1], Duration::from_secs(1))?;
            let mut history = Vec::new();
            for &(action, number, tile, save_now) in &turns {
                let at = pick(grid, number);
                match (action, handles.get(number % handles.len().max(1)).copied()) {
                    (0, Some((layer, source))) => stack[layer].move_to(source, at)?,
                    (1, Some((layer, source))) => {
                        stack[layer].remove(source)?;
                        handles.retain(|handle| handle.1 != source);
                    }
                    (2, _) => terrain.set(at, tile)?,
                    (3, _) => stack.update(&terrain, Duration::from_millis(450))?,
                    _ => {
                        let layer = layers[number % 2];
                        handles.push((layer, stack[layer].insert(Source::new(&templates[number % 3], at))?));
                    }
                }
                if saves && save_now {
                    // The game keeps the handles that it had.
                    let bytes = Format::new().to_bytes(&terrain, &stack, &())?;
                    (terrain, stack, ()) = Format::new().from_bytes(&bytes)?;
                }
                history.push(values(&stack));
            }
            Ok((history, terrain))
        };
        prop_assert_eq!(play(true)?, play(false)?);
    }
}

#[test]
fn axes_do_not_swap_in_a_file() {
    let terrain = drawn(Kind::Square4, "1#3 456");
    let mut stack = Stack::new(&terrain);
    let tens = Field::from_fn(terrain.grid(), |[x, y]| (10 * x + y) as f32);
    let tens = stack.add("tens", tens).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("première partie.defilade");
    for score in [1u32, 2] {
        Format::new().save(&path, &terrain, &stack, &score).unwrap();
    }
    let (loaded, stack, score): (Terrain, _, u32) = Format::new().load(&path).unwrap();
    assert_eq!((loaded, stack.value(tens, [2, 1]).unwrap(), score), (terrain, 21.0, 2));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_and_its_files_permissions_outlive_a_save() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    let terrain = drawn(Kind::Square4, "..");
    Format::new().save(&link, &terrain, &Stack::new(&terrain), &()).unwrap();
    assert!(link.is_symlink() && fs::read(&file).unwrap().starts_with(b"DEFILADE"));
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn handles_stay_good_across_a_save_after_a_layer_was_removed() {
    let terrain = Terrain::new(Grid::squares(4, 4).unwrap());
    let mut stack = Stack::new(&terrain);
    let [gone, kept] = ["gone", "kept"].map(|it| stack.add(it, Influence::new(&terrain)).unwrap());
    stack.remove(gone).unwrap();
    let bytes = Format::new().to_bytes(&terrain, &stack, &[gone, kept]).unwrap();
    let (_, loaded, handles) =
        Format::<Grid>::new().from_bytes::<[LayerId<Influence>; 2]>(&bytes).unwrap();
    assert_eq!(handles.map(|id| loaded.name(id)), [None, Some("kept".into())]);
}

#[test]
fn coarse_layers_need_no_registering() {
    let terrain = Terrain::new(Grid::squares(8, 8).unwrap());
    let (mut stack, near) = (Stack::new(&terrain), Template::interest(2.0).unwrap());
    let [one, two, mut three] = [(); 3].map(|()| Coarsening::new(&terrain, 2).unwrap());
    let (mut realm, mut rumour) = (Influence::new(one.terrain()), Diffusion::new(two.terrain()));
    realm.insert(Source::new(&near, [1, 1])).unwrap();
    rumour.insert([2, 2], 1.0).unwrap();
    let realm = stack.add("realm", one.finish(realm).unwrap()).unwrap();
    stack.add("rumour", two.finish(rumour).unwrap()).unwrap();
    let input = three.input(realm).unwrap();
    let reach = Spread::new(three.terrain(), input, &near).unwrap();
    stack.add("reach", three.finish(reach).unwrap()).unwrap();

    let bytes = Format::new().to_bytes(&terrain, &stack, &()).unwrap();
    let (_, mut loaded, ()): (Terrain, _, _) = Format::new().from_bytes(&bytes).unwrap();
    [&mut stack, &mut loaded]
        .into_iter()
        .for_each(|it| it.update(&terrain, Duration::ZERO).unwrap());
    assert_eq!(values(&loaded), values(&stack));
}
