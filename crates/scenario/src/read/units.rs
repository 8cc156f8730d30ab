//! The `[kinds.…]` and `[units.…]` tables.

use defilade::path::Mover;
use defilade::prelude::*;
use toml::Spanned;

use super::Builder;
use super::fighting::{self, Attributes, Fighting};
use super::roles::{has_strength, role_keys};
use super::table::Table;
use super::values::{Finite, Placed, Whole};
use crate::error::{At, Fault};
use crate::question::Bulk;
use crate::role::{Placement, Role};
use crate::suggest;

/// How a unit of one kind moves, and what it is in each layer.
pub(crate) struct UnitKind {
    pub(crate) name: String,
    pub(crate) class: Class,
    pub(crate) bulk: Bulk,
    pub(crate) roles: Vec<Role>,
    pub(crate) needs_faction: bool,
    /// `None` if it takes no part in fights.
    pub(crate) fighting: Option<Fighting>,
}

/// A unit that the file places, so that the rules can be tried without the game.
pub(crate) struct StandIn {
    pub(crate) name: String,
    pub(crate) offset: usize,
    pub(crate) kind: usize,
    first: Placement,
    /// Where it stands in the second tick and each later one. It stays at the last.
    track: Vec<[i32; 2]>,
}

impl StandIn {
    /// `tick` is counted from 0.
    pub(crate) fn placement(&self, tick: usize) -> Placement {
        match self.track[..tick.min(self.track.len())].last() {
            Some(&at) => Placement { at, point: None, ..self.first },
            None => self.first,
        }
    }
}

#[derive(serde::Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Corners {
    Square,
    Round,
}

/// Reads `width`, or `body` and `corners`, if they are there.
pub(super) fn bulk_in(table: &mut Table) -> Result<Option<Bulk>, Fault> {
    let offset = table.offset_of(if table.has("body") { "body" } else { "width" });
    let cause =
        match (table.get("width")?.map(Whole::as_u32), table.get("body")?, table.get("corners")?) {
            (None, None, None) => return Ok(None),
            (Some(width @ 1..=Mover::MAX_WIDTH), None, None) => {
                return Ok(Some(Bulk::Width(width)));
            }
            (None, Some(radius @ 0.0..=Mover::MAX_RADIUS), corners) => {
                return Ok(Some(Bulk::Body {
                    radius,
                    has_round_corners: corners == Some(Corners::Round),
                }));
            }
            (Some(_), Some(_), _) => "give `width` or `body`, not both".into(),
            (_, None, Some(_)) => "`corners` needs a `body`".into(),
            (Some(_), ..) => format!("a width must be from 1 to {} cells", Mover::MAX_WIDTH),
            (None, ..) => format!("a body's radius must be from 0 to {} cells", Mover::MAX_RADIUS),
        };
    Err(cause).at(offset)
}

impl Builder<'_> {
    pub(super) fn add_kind(
        &mut self,
        name: &str,
        mut table: Table,
        attributes: &Attributes,
    ) -> Result<(), Fault> {
        table.allow_only(&[&["layers", "class", "width", "body", "corners"], fighting::KEYS])?;
        let class = self.rules.names.class_in(&mut table)?.unwrap_or(Class::WALKING);
        let bulk = bulk_in(&mut table)?.unwrap_or(Bulk::POINT);
        let fighting = Fighting::read(&mut table, &self.rules.names, attributes)?;
        let mut roles = Vec::new();
        for (layer, value) in table.named("layers")? {
            let handle = self.rules.names.named_layer(&self.stack, &layer)?;
            let host = crate::role::Host::find(&self.stack, layer.get_ref());
            let takes_none = || format!("the layer `{}` takes no sources", layer.get_ref());
            let host = host.ok_or_else(takes_none).at(layer.offset())?;
            let mut table = Table::of(value)?;
            let [own, more] = role_keys(host);
            table.allow_only(&[own, more, if has_strength(host) { &["scaled"] } else { &[] }])?;
            let role = self.role(host, handle, &mut table, class)?;
            Finite::try_from(role.strength).at(table.offset)?;
            roles.push(role);
        }
        let needs_faction = roles.iter().any(|role| role.host.has_factions());
        self.rules.index_of_kind.insert(name.into(), self.rules.kinds.len());
        self.rules.kinds.push(UnitKind {
            name: name.into(),
            class,
            bulk,
            roles,
            needs_faction,
            fighting,
        });
        Ok(())
    }

    pub(super) fn add_stand_in(&mut self, name: &str, mut table: Table) -> Result<(), Fault> {
        let offset = table.offset;
        table.allow_only(&[&[
            "kind", "at", "point", "faction", "strength", "facing", "velocity", "track",
        ]])?;
        let kind: Spanned<String> = table.need("kind")?;
        let known = self.rules.kinds.iter().map(|kind| kind.name.as_str());
        let unknown = || suggest::unknown("kind", kind.get_ref(), known);
        let kind =
            *self.rules.index_of_kind.get(kind.get_ref()).ok_or_else(unknown).at(kind.offset())?;
        let (at, point) = self.place(&mut table)?;
        let strength = table.get("strength")?.map_or(1.0, |Finite(strength)| strength);
        let first = Placement { point, strength, ..self.placement(&mut table, at)? };
        if self.rules.kinds[kind].needs_faction && first.faction.is_none() {
            return Err(table.missing("faction"));
        }
        let track = self.positions(&mut table, "track")?.unwrap_or_default();
        for role in &self.rules.kinds[kind].roles.clone() {
            self.charge_moving(role, &first, track.len() as u64).at(offset)?;
        }
        self.rules.longest_track = self.rules.longest_track.max(track.len() + 1);
        // Every unit is looked at in each tick in which any moves.
        let looked_at = self.rules.longest_track.min(self.rules.ticks) * self.rules.stand_ins.len();
        if looked_at > 1 << 28 {
            return Err("the units, times the longest track, come to over the limit of 268435456")
                .at(offset);
        }
        self.stand_ins.insert(name.into(), self.rules.stand_ins.len());
        self.rules.stand_ins.push(StandIn { name: name.into(), offset, kind, first, track });
        Ok(())
    }

    /// Counts a role that is placed and then moved so many times, and the copies in fog layers.
    fn charge_moving(&mut self, role: &Role, first: &Placement, moves: u64) -> Result<(), String> {
        let before = self.budget.spent();
        self.charge(role, first)?;
        let cost = self.budget.since(before);
        let fogs =
            self.rules.fogs.iter().filter(|&&(_, combat)| role.layer == combat.into()).count();
        (0..fogs).try_for_each(|_| self.budget.repeat(cost))?;
        // Dead reckoning may move a copy in every tick.
        let reckoned = if first.velocity == [0.0; 2] { moves } else { self.rules.ticks as u64 };
        self.budget.repeat_work(cost, 2 * (moves + fogs as u64 * reckoned))
    }
}
