//! LDtk's projects and level files, after "LDtk Json structure" (version 1.5) in its documentation.
//!
//! One level becomes one map. Its layers may have cells of different sizes and be offset from each
//! other, so each is resampled onto one grid: a cell takes what lies under its centre.

mod entities;

use std::collections::BTreeMap;
use std::path::Path;

use defilade_grid::{Grid, Tile};

use crate::budget::{Budget, weight};
use crate::error::missing;
use crate::file::{Files, content, resolve};
use crate::json::{Json, JsonFile, Record};
use crate::level::{Chunk, Layer, LayerKind, Level, TileType};
use crate::rules::ID_BITS;
use crate::{Cause, Map, MapError, Numbering, Properties, Reader, Value};

/// The id of every picture in a Tiles or an auto layer. No IntGrid value is this large.
const PICTURE: u32 = ID_BITS;
const PIXELS: &str = "a whole number of pixels";

/// For each IntGrid layer's name, what the project says about its values.
type Definitions = BTreeMap<String, Vec<(u32, TileType)>>;

/// Whether JSON is LDtk's, which can be saved with the extension `.json` just as Tiled's can.
pub(crate) fn recognizes(text: &str) -> bool {
    let is_ldtk =
        |root: Record<'_>| root.get("jsonVersion").or(root.get("layerInstances")).is_some();
    JsonFile::parse(text).is_ok_and(|file| file.root().is_ok_and(is_ldtk))
}

/// Reads the text of the project or the level at `path`, which is empty if it has none.
pub(crate) fn read(
    text: &str,
    path: &Path,
    files: &mut Files<'_>,
    reader: &Reader,
) -> Result<Map, MapError> {
    let mut budget = Budget::default();
    budget.spend_bytes(text.len())?;
    let file = JsonFile::parse(content(text)?)?;
    let root = file.root()?;
    let definitions = definitions(&root, &mut budget)?;
    let level = choose_level(&root, reader.level.as_deref(), &mut budget)?;
    let Some(external) =
        level.get("externalRelPath").filter(|_| level.get("layerInstances").is_none())
    else {
        return read_level(&level, definitions, reader, &mut budget);
    };
    let path = resolve(path, &external.string()?).map_err(|cause| external.error(cause))?;
    files.parse(&path, |text, _| {
        budget.spend_bytes(text.len())?;
        read_level(&JsonFile::parse(content(text)?)?.root()?, definitions, reader, &mut budget)
    })
}

/// The level of this name, path or iid, or else the only one.
fn choose_level<'a>(
    root: &Record<'a>,
    wanted: Option<&str>,
    budget: &mut Budget,
) -> Result<Record<'a>, MapError> {
    let (mut known, mut chosen) = (Vec::new(), Vec::new());
    let mut consider = |world: &str, level: &Record<'a>| {
        let (name, iid) = (level.string("identifier")?, level.string("iid")?);
        let path = if world.is_empty() { name.clone() } else { format!("{world}/{name}") };
        budget.spend_elements(weight(path.len())).map_err(|cause| level.whole.error(cause))?;
        if wanted.is_none_or(|wanted| [&name, &path, &iid].iter().any(|it| *it == wanted)) {
            chosen.push((path.clone(), level.whole));
        }
        known.push(path);
        Ok(())
    };
    if root.get("layerInstances").is_some() {
        consider("", root)?;
    } else if root.get("levels").or(root.get("worlds")).is_none() {
        return Err(root.whole.error(Cause::expected("an LDtk project or level", "other JSON")));
    }
    root.for_each("levels", |level| consider("", &level))?;
    root.for_each("worlds", |world| {
        let name = world.string("identifier")?;
        world.for_each("levels", |level| consider(&name, &level))
    })?;
    match chosen[..] {
        [(_, level)] => level.record(),
        [] => Err(missing("level", wanted.unwrap_or_default(), known).into()),
        _ => {
            let paths: Vec<_> = chosen.into_iter().map(|(path, _)| path).collect();
            let paths = crate::error::listed(&paths);
            Err(Cause::Unsupported(format!("a map is one level, so name one of {paths}")).into())
        }
    }
}

/// A value's name becomes its class, and the name of its group a property that is true.
fn definitions(root: &Record<'_>, budget: &mut Budget) -> Result<Definitions, MapError> {
    let mut all = Definitions::new();
    let Some(defs) = root.get("defs") else { return Ok(all) };
    defs.record()?.for_each("layers", |layer| {
        let mut name_of = |record: &Record<'_>, inherited: usize| {
            let name = record.string("identifier")?;
            let spent = budget.spend_elements(weight(name.len() + inherited));
            spent.map(|()| name).map_err(|cause| record.whole.error(cause))
        };
        let (mut groups, mut values) = (BTreeMap::new(), Vec::new());
        layer.for_each("intGridValuesGroups", |group| {
            groups.insert(group.required("uid")?.text, name_of(&group, 0)?);
            Ok(())
        })?;
        layer.for_each("intGridValues", |value| {
            let number = value.get("value").ok_or_else(|| too_old(value.whole))?;
            let number = number.number("an IntGrid value")?;
            let group = value
                .get("groupUid")
                .and_then(|uid| groups.get(uid.text))
                .filter(|it| !it.is_empty());
            let class = name_of(&value, group.map_or(0, String::len))?;
            let properties = Properties::new(group.map(|name| (name.clone(), Value::Bool(true))));
            values.push((number, TileType { class, properties, collision: None }));
            Ok(())
        })?;
        all.insert(name_of(&layer, 0)?, values);
        Ok(())
    })?;
    Ok(all)
}

fn read_level(
    source: &Record<'_>,
    mut definitions: Definitions,
    reader: &Reader,
    budget: &mut Budget,
) -> Result<Map, MapError> {
    let mut layers = Vec::new();
    source.required("layerInstances")?.for_each(|layer| {
        layers.push(layer);
        budget.spend_elements(1).map_err(|cause| layer.error(cause))
    })?;
    // LDtk lists the top layer first.
    layers.reverse();
    let mut level = Level {
        grid: grid(source, &layers, reader)?,
        numbering: Numbering::default(),
        layers: Vec::new(),
        objects: Vec::new(),
        tiles: BTreeMap::new(),
        id_ranges: Vec::new(),
        empty: Tile::OPEN,
        lacks_class_defaults: false,
    };
    for (palette, layer) in layers.into_iter().enumerate() {
        let layer = layer.record()?;
        let name = layer.string("__identifier")?;
        let (kind, chunks) = if layer_type(&layer)? == "Entities" {
            entities::read(&layer, palette, offset(&layer)?, &mut level, budget)?;
            (LayerKind::Objects, Vec::new())
        } else {
            (LayerKind::Tiles, vec![resample(&layer, &level.grid, budget)?])
        };
        for (value, described) in definitions.remove(&name).unwrap_or_default() {
            level.tiles.insert((palette, value), described);
            level.id_ranges.push(value..=value);
        }
        level.layers.push(Layer { kind, name, palette, chunks, ..Layer::default() });
    }
    level.id_ranges.sort_by_key(|range| *range.start());
    level.id_ranges.dedup();
    let properties = Properties::new(entities::fields(source, budget)?);
    Ok(Map { properties, ..level.into_map(&reader.rules, budget)? })
}

/// The grid of the IntGrid layer with the smallest cells, or of any layer if there is no IntGrid.
fn grid(level: &Record<'_>, layers: &[Json<'_>], reader: &Reader) -> Result<Grid, MapError> {
    let mut sizes = Vec::new();
    for layer in layers {
        let layer = layer.record()?;
        sizes.push((layer_type(&layer)? != "IntGrid", cell_size(&layer)?));
    }
    let no_layers = || level.whole.error(Cause::expected("a level with layers", "none"));
    let (_, cell) = sizes.into_iter().min().ok_or_else(no_layers)?;
    if reader.kind.is_some_and(|kind| kind.stagger().is_some()) {
        return Err(Cause::Unsupported("the map has squares, not hexes as asked".into()).into());
    }
    let cells = |key| Ok::<_, MapError>(level.required(key)?.number::<u32>(PIXELS)?.div_ceil(cell));
    let grid = reader.grid(cells("pxWid")?, cells("pxHei")?);
    grid.and_then(|grid| Ok(grid.with_cell_size(cell as f32)?))
        .map_err(|cause| level.whole.error(cause))
}

fn layer_type(layer: &Record<'_>) -> Result<&'static str, MapError> {
    let written = layer.required("__type")?;
    let name = written.string()?;
    let known = ["IntGrid", "Entities", "Tiles", "AutoLayer"].into_iter().find(|&it| it == name);
    known.ok_or_else(|| written.unexpected("IntGrid, Entities, Tiles or AutoLayer"))
}

fn cell_size(layer: &Record<'_>) -> Result<u32, MapError> {
    let size = layer.required("__gridSize")?.number("a size of a pixel or more");
    size.map(std::num::NonZero::<u32>::get)
}

fn offset(layer: &Record<'_>) -> Result<[f64; 2], MapError> {
    let part = |key| layer.get(key).map_or(Ok(0), |part| part.number::<i32>(PIXELS)).map(f64::from);
    Ok([part("__pxTotalOffsetX")?, part("__pxTotalOffsetY")?])
}

/// A layer's values under the centres of the grid's cells.
fn resample(layer: &Record<'_>, grid: &Grid, budget: &mut Budget) -> Result<Chunk, MapError> {
    let count = |key| layer.required(key)?.number::<usize>("a whole number of cells");
    let (size, [width, height]) =
        ([count("__cWid")?, count("__cHei")?], [grid.width(), grid.height()]);
    let cells = size[0].saturating_mul(size[1]).max(width as usize * height as usize);
    budget.spend_tiles(cells).map_err(|cause| layer.whole.error(cause))?;
    let (values, cell, offset) =
        (values(layer, size)?, f64::from(cell_size(layer)?), offset(layer)?);

    // The layer's column or row under the centre of each of the grid's.
    let under = |axis: usize, count: u32| -> Vec<Option<usize>> {
        let center = |nth| (f64::from(nth) + 0.5) * f64::from(grid.layout().column_step()[0]);
        let own = (0..count).map(|nth| (center(nth) - offset[axis]) / cell);
        own.map(|own| (0.0..size[axis] as f64).contains(&own).then_some(own as usize)).collect()
    };
    let (columns, rows) = (under(0, width), under(1, height));
    let value = |column: Option<usize>, row: Option<usize>| Some(values[row? * size[0] + column?]);
    let tiles = rows
        .iter()
        .flat_map(|&row| columns.iter().map(move |&column| value(column, row).unwrap_or(0)));
    Ok(Chunk { first: [0, 0], width: width as usize, tiles: tiles.collect() })
}

/// A layer's values on its own grid, row by row.
fn values(layer: &Record<'_>, [width, height]: [usize; 2]) -> Result<Vec<u32>, MapError> {
    let count = width * height;
    if layer_type(layer)? != "IntGrid" {
        let (mut values, cell) = (vec![0; count], f64::from(cell_size(layer)?));
        for key in ["gridTiles", "autoLayerTiles"] {
            layer.for_each(key, |tile| {
                let [x, y] = entities::pair(tile.required("px")?)?.map(|pixel| pixel / cell + 0.5);
                if (0.0..width as f64).contains(&x) && (0.0..height as f64).contains(&y) {
                    values[y as usize * width + x as usize] = PICTURE;
                }
                Ok(())
            })?;
        }
        return Ok(values);
    }
    let list = layer.get("intGridCsv").ok_or_else(|| too_old(layer.whole))?;
    let miscounted = |found: String| {
        list.error(Cause::expected(format!("{count} values in this {width}×{height} layer"), found))
    };
    let mut values = Vec::new();
    list.for_each(|value| {
        let number = value.text.parse().ok().filter(|&number| number < PICTURE);
        values.push(number.ok_or_else(|| value.unexpected("an IntGrid value"))?);
        if values.len() > count { Err(miscounted("more".into())) } else { Ok(()) }
    })?;
    if values.len() < count { Err(miscounted(values.len().to_string())) } else { Ok(values) }
}

fn too_old(part: Json<'_>) -> MapError {
    let advice = "this IntGrid layer is from before LDtk 0.8: save the project with a later one";
    part.error(Cause::Unsupported(advice.into()))
}
