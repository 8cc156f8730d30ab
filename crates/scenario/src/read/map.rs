//! The `[map]` table: where the ground is read from.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use defilade::army::Buildable;
use defilade::maps::{Object, Reader};
use defilade::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::table::Table;
use super::tiles::Legend;
use super::values::Placed;
use super::{MapRule, Names, edges, editor, rows, terrain};
use crate::error::{At, Fault};
use crate::{Coordinates, Rules, suggest};

const KEYS: &[&str] = &["file", "rows", "floors", "legend", "grid", "wrap", "buildable"];

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum GridName {
    Square8,
    Square4,
    OddR,
    EvenR,
    OddQ,
    EvenQ,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum WrapName {
    X,
    Y,
    Both,
}

/// The ground, with what is needed to find places on it.
pub(super) struct Scene {
    pub(super) terrain: Terrain,
    pub(super) coordinates: Coordinates,
    pub(super) objects: Objects,
    /// `None` if all open ground is.
    pub(super) buildable: Option<Buildable>,
}

impl Scene {
    pub(super) fn of(terrain: Terrain) -> Self {
        Self {
            coordinates: Coordinates::new(terrain.grid()),
            terrain,
            objects: Objects::default(),
            buildable: None,
        }
    }
}

pub(super) fn read(
    mut table: Table,
    rules: &Rules,
    names: &Names,
) -> Result<(Scene, MapRule), Fault> {
    table.allow_only(&[KEYS, editor::KEYS, terrain::KEYS, edges::KEYS])?;
    let (offset, mut signature) = (table.offset, table.signature());
    names.classes.hash(&mut signature);
    let file: Option<Spanned<PathBuf>> = table.get("file")?;
    let is_from_editor = file.as_ref().is_some_and(|file| Reader::takes_rules(file.get_ref()));
    if let Some(key) = editor::first_key(&table).filter(|_| !is_from_editor) {
        return Err(format!("`{key}` is only for a Tiled, LDtk or PNG map")).at(offset);
    }
    if table.has("legend") && file.is_some() {
        return Err("`legend` is only for `rows` and `floors`").at(table.offset_of("legend"));
    }
    let reader = editor::with_rules(reader(&mut table)?, &mut table, rules, names)?;
    let legend = Legend::read(&mut table, names)?;
    let of_rows = |rows: &Spanned<String>| {
        let mut terrain = reader.text(&legend.masked(rows.get_ref())).map_err(|error| {
            let place = error.line().zip(error.column().or(Some(1)));
            Fault::new(offset_in_rows(rules.text(), rows, place), error.cause())
        })?;
        legend.paint(rows.get_ref(), &mut terrain).at(rows.offset()).map(|()| terrain)
    };
    let (mut scene, files) = match (file, table.get("rows")?, table.get("floors")?) {
        (Some(name), None, None) => {
            let path = rules.beside(name.get_ref());
            let map = rules.read_map(&reader, &path).at(name.offset())?;
            let (objects, files) = (Objects::new(map.objects()), map.files().to_vec());
            (
                Scene {
                    coordinates: Coordinates::of_map(&map),
                    objects,
                    ..Scene::of(map.into_terrain())
                },
                files,
            )
        }
        (None, Some(rows), None) => (Scene::of(of_rows(&rows)?), Vec::new()),
        (None, None, Some(floors)) => (Scene::of(stacked(&floors, of_rows)?), Vec::new()),
        (.., None) => return Err("give either `file` or `rows`").at(offset),
        _ => return Err("`floors` takes the place of `file` and `rows`").at(offset),
    };
    files.iter().for_each(|file| rules.read_file(file).ok().hash(&mut signature));
    scene.terrain = terrain::amend(scene.terrain, &scene.coordinates, &mut table, names)?;
    if let Some(written) = table.get("buildable")? {
        let value = |symbol| ['#', '.'].iter().position(|&it| it == symbol).map(|it| it as u8);
        let (cells, grid) =
            (rows::read(&written, &scene.coordinates, ". or #", value)?, scene.terrain.grid());
        scene.buildable =
            Some(Buildable::from_fn(grid, |at| grid.cell(at).is_some_and(|it| cells.get(it) == 1)));
    }
    Ok((scene, MapRule { signature: signature.finish(), files }))
}

/// One terrain from the rows of each floor, the ground first.
fn stacked(
    floors: &Spanned<Vec<Spanned<String>>>,
    of_rows: impl Fn(&Spanned<String>) -> Result<Terrain, Fault>,
) -> Result<Terrain, Fault> {
    let (list, offset) = (floors.get_ref(), floors.offset());
    let ground = of_rows(list.first().ok_or("`floors` is empty").at(offset)?)?.grid().clone();
    let grid = ground.clone().with_floors(list.len().try_into().unwrap_or(u32::MAX)).at(offset)?;
    let mut terrain = Terrain::new(grid.clone());
    for (number, rows) in (0..).zip(list) {
        let floor = of_rows(rows)?;
        if *floor.grid() != ground {
            let (width, height) = (ground.width(), ground.height());
            return Err(format!("each floor must be {width} by {height}, as the first is"))
                .at(rows.offset());
        }
        for at in ground.positions() {
            terrain
                .set(grid.on_floor(at, number), floor.get(at).unwrap_or(Tile::WALL))
                .at(offset)?;
        }
    }
    Ok(terrain)
}

/// Where a line and column of a string lie in the file, if the string is written over lines.
fn offset_in_rows(text: &str, rows: &Spanned<String>, place: Option<(usize, usize)>) -> usize {
    let within = || {
        let (line, column) = place?;
        let written = &text[rows.span()];
        let body = written.strip_prefix("\"\"\"").or(written.strip_prefix("'''"))?;
        let body = body.strip_prefix("\r\n").or(body.strip_prefix('\n')).unwrap_or(body);
        let above: usize = body.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let (across, _) = body[above..].char_indices().nth(column - 1)?;
        Some(written.len() - body.len() + above + across)
    };
    rows.offset() + within().unwrap_or(0)
}

fn reader(table: &mut Table) -> Result<Reader, Fault> {
    let mut reader = Reader::new().with_wrap(match table.get("wrap")? {
        None => Wrap::None,
        Some(WrapName::X) => Wrap::X,
        Some(WrapName::Y) => Wrap::Y,
        Some(WrapName::Both) => Wrap::Both,
    });
    if let Some(grid) = table.get("grid")? {
        reader = reader.with_kind(match grid {
            GridName::Square8 => Kind::Square8,
            GridName::Square4 => Kind::Square4,
            GridName::OddR => Kind::Hex(Stagger::OddR),
            GridName::EvenR => Kind::Hex(Stagger::EvenR),
            GridName::OddQ => Kind::Hex(Stagger::OddQ),
            GridName::EvenQ => Kind::Hex(Stagger::EvenQ),
        });
    }
    Ok(reader)
}

/// An object's id, and its position unless it is off the map.
type Standing = (u32, Option<[i32; 2]>);

/// The objects of an editor's map, by class.
#[derive(Default)]
pub(super) struct Objects(BTreeMap<String, Vec<Standing>>);

impl Objects {
    fn new(objects: &[Object]) -> Self {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for object in objects {
            classes
                .entry(object.class().into())
                .or_default()
                .push((object.id(), object.position()));
        }
        Self(classes)
    }

    pub(super) fn of_class(&self, class: &str) -> Result<Vec<[i32; 2]>, String> {
        let known = self.0.keys().map(String::as_str);
        let unknown = || suggest::unknown("class of Tiled object", class, known);
        let off = |id| format!("the object with id {id} is off the map");
        let objects = self.0.get(class).ok_or_else(unknown)?;
        objects.iter().map(|&(id, at)| at.ok_or_else(|| off(id))).collect()
    }
}
