//! Applies the rules to a map's tiles, layer over layer.

use std::collections::BTreeMap;

use defilade_grid::{Grid, Opacity, Terrain, Tile, Topology};

use super::rules::{Rule, Rules};
use super::select::{Catalog, Selection, unfit};
use super::{Tiles, Value};
use crate::Cause;

/// What is said of a tile, a layer or a cell. It is small, as there is one for each cell.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// The costs and height, as a place in [`Marks::grounds`]. 0 says nothing.
    ground: u32,
    opacity: Option<Opacity>,
    is_wall: bool,
    has_tile: bool,
}

impl Mark {
    fn cover_with(&mut self, top: Self) {
        self.ground = if top.ground == 0 { self.ground } else { top.ground };
        self.opacity = top.opacity.or(self.opacity);
        self.is_wall |= top.is_wall;
        self.has_tile |= top.has_tile;
    }
}

/// The rules, resolved for one map.
struct Marks<'a> {
    catalog: &'a Catalog<'a>,
    grounds: Vec<Tile>,
    by_layer: Vec<Mark>,
    by_id: BTreeMap<u32, Mark>,
}

pub(super) fn terrain(grid: Grid, catalog: &Catalog<'_>, rules: &Rules) -> Result<Terrain, Cause> {
    let marks = Marks::new(catalog, rules)?;
    let mut cells = vec![Mark::default(); grid.frame().slots()];
    for (layer, &of_layer) in catalog.layers.iter().zip(&marks.by_layer) {
        layer.tiles().for_each(|(at, id)| {
            if let Some(cell) = grid.cell(at) {
                cells[cell.index()].cover_with(of_layer);
                cells[cell.index()].cover_with(marks.by_id.get(&id).copied().unwrap_or_default());
            }
        });
    }
    let tile = |mark: Mark| match mark {
        Mark { has_tile: false, .. } => rules.empty.unwrap_or(Tile::WALL),
        Mark { is_wall: true, .. } => Tile::WALL,
        Mark { ground, opacity, .. } => {
            marks.grounds[ground as usize].with_opacity(opacity.unwrap_or_default())
        }
    };
    let mark = |at| grid.cell(at).map(|cell| cells[cell.index()]).unwrap_or_default();
    Ok(Terrain::from_fn(grid.clone(), |at| tile(mark(at)))?)
}

impl<'a> Marks<'a> {
    fn new(catalog: &'a Catalog<'a>, rules: &Rules) -> Result<Self, Cause> {
        let by_layer = vec![Mark { has_tile: true, ..Mark::default() }; catalog.layers.len()];
        let mut marks =
            Self { catalog, grounds: vec![Tile::OPEN], by_layer, by_id: BTreeMap::new() };
        // Walls go first, since a wall's properties need make no sense: its cost is often 0 or -1.
        let (walls, others): (Vec<_>, _) =
            rules.list.iter().partition(|rule| matches!(rule, Rule::Walls(_)));
        walls.into_iter().chain(others).try_for_each(|rule| marks.add(rule))?;
        Ok(marks)
    }

    fn add(&mut self, rule: &Rule) -> Result<(), Cause> {
        let sight = |opacity| Mark { opacity: Some(opacity), ..Mark::default() };
        match rule {
            Rule::Walls(tiles) => self.mark(tiles, Mark { is_wall: true, ..Mark::default() }),
            Rule::Opacity(tiles, opacity) => self.mark(tiles, sight(*opacity)),
            Rule::Cost(tiles, cost) => {
                let ground = self.ground(Tile::OPEN.with_cost(*cost));
                self.mark(tiles, ground)
            }
            Rule::Tile(tiles, tile) => {
                let ground = self.ground(*tile);
                self.mark(tiles, Mark { opacity: Some(tile.opacity()), ..ground })
            }
            Rule::CostProperty(name) => {
                let expected = format!("a cost from {} to {}", Tile::MIN_COST, Tile::MAX_COST);
                self.mark_each(name, &expected, |marks, value| {
                    Some(marks.ground(Tile::OPEN.with_cost(cost(value)?)))
                })
            }
            Rule::OpacityProperty(name) => {
                let expected = "a bool, or an int from 0 to 100";
                self.mark_each(name, expected, |_, value| opacity(value).map(sight))
            }
        }
    }

    fn ground(&mut self, tile: Tile) -> Mark {
        self.grounds.push(tile);
        Mark { ground: self.grounds.len() as u32 - 1, ..Mark::default() }
    }

    fn mark(&mut self, tiles: &Tiles, mark: Mark) -> Result<(), Cause> {
        match self.catalog.select(tiles)? {
            Selection::Layers(all) => {
                all.into_iter().for_each(|i| self.by_layer[i].cover_with(mark))
            }
            Selection::Ids(all) => all.into_iter().for_each(|id| self.of(id).cover_with(mark)),
        }
        Ok(())
    }

    /// Marks each tile that has a property by its value.
    fn mark_each(
        &mut self,
        name: &str,
        expected: &str,
        mark: impl Fn(&mut Self, &Value) -> Option<Mark>,
    ) -> Result<(), Cause> {
        for (id, value) in self.catalog.values(name)? {
            if !self.of(id).is_wall {
                let mark = mark(self, value).ok_or_else(|| unfit(expected, name, id, value))?;
                self.of(id).cover_with(mark);
            }
        }
        Ok(())
    }

    fn of(&mut self, id: u32) -> &mut Mark {
        self.by_id.entry(id).or_default()
    }
}

fn cost(value: &Value) -> Option<f32> {
    let legal = Tile::MIN_COST..=Tile::MAX_COST;
    value.as_f32().filter(|cost| legal.contains(cost) || *cost == f32::INFINITY)
}

fn opacity(value: &Value) -> Option<Opacity> {
    let percent = match value {
        Value::Int(number) => u8::try_from(*number).ok(),
        other => other.as_str().and_then(|text| text.trim().parse().ok()),
    };
    let partial = percent.filter(|&percent| percent <= 100).map(Opacity::from_percent);
    partial.or(value.as_bool().map(Opacity::from))
}
