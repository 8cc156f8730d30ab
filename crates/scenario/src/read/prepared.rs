//! Reads parts of the rules on their own: one query, or the names of the classes.

use std::mem;

use defilade::prelude::*;

use super::budget::{self, Budget};
use super::table::Table;
use super::{Builder, Compiled, Names};
use crate::error::{At, Fault};
use crate::question::Query;
use crate::{Board, Rules};

/// Reads the keys of one query against a board's layers. The board is left as it was.
pub(crate) fn lone_query(board: &mut Board, name: &str, text: &str) -> Result<Query, Fault> {
    let budget = Budget::new(&board.terrain, 1, budget::parsed_size(text)?).at(0)?;
    let (table, running) = (Table::parse(text)?, &board.rules);
    let (coordinates, names) = (running.coordinates.clone(), running.names.clone());
    let rules = Compiled::new(running.source.clone(), 0, None, coordinates, names);

    // A builder owns its terrain and stack. Lending it the board's is far cheaper than copying them.
    let placeholder = Terrain::new(Grid::squares(1, 1).at(0)?);
    let stack = mem::replace(&mut board.stack, Stack::new(&placeholder));
    let terrain = mem::replace(&mut board.terrain, placeholder);
    let mut builder = Builder::new(rules, terrain, stack, budget);
    let outcome = builder.add_query(name, table);
    (board.terrain, board.stack) = (builder.terrain, builder.stack);
    outcome?;
    builder.rules.queries.pop().ok_or("there is no query").at(0)
}

/// The name of each class, by [`Class::index`].
pub(crate) fn class_names(rules: &Rules) -> Result<Vec<String>, Fault> {
    budget::parsed_size(rules.text())?;
    Ok(Names::with_classes(Table::parse(rules.text())?.take("classes")?)?.classes)
}
