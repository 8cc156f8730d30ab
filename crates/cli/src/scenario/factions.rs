//! The `[factions]` table.

use defilade::layers::{Faction, Factions, Stance};
use serde::Deserialize;
use toml::Spanned;

use super::table::Table;
use super::values::Placed;
use crate::failure::{At, Fault};
use crate::suggest;

type Groups = Vec<Vec<Spanned<String>>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    names: Spanned<Vec<String>>,
    #[serde(default)]
    allied: Groups,
    #[serde(default)]
    neutral: Groups,
}

pub(super) fn read(table: Table) -> Result<Factions, Fault> {
    let Written { names, allied, neutral } = table.read()?;
    let mut factions = Factions::named(names.get_ref()).at(names.offset())?;
    for (groups, stance) in [(allied, Stance::Allied), (neutral, Stance::Neutral)] {
        for group in groups {
            for (index, name) in group.iter().enumerate() {
                for other in &group[..index] {
                    let (one, other) = (find(&factions, name)?, find(&factions, other)?);
                    if stance == Stance::Neutral
                        && factions.stance(one, other) == Some(Stance::Allied)
                    {
                        return Err("two factions cannot be both allied and neutral")
                            .at(name.offset());
                    }
                    factions.set_stance(one, other, stance).at(name.offset())?;
                }
                find(&factions, name)?;
            }
        }
    }
    Ok(factions)
}

pub(super) fn find(factions: &Factions, name: &Spanned<String>) -> Result<Faction, Fault> {
    let known = factions.iter().filter_map(|faction| factions.name(faction));
    let unknown = || suggest::unknown("faction", name.get_ref(), known);
    factions.find(name.get_ref()).ok_or_else(unknown).at(name.offset())
}
