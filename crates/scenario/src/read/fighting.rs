//! How a kind of unit fights: its health, armour, speed and weapons.

use defilade::army::{ArmyError, Body, Fighter, Weapon, forecast};
use defilade::prelude::*;
use toml::Spanned;

use super::Names;
use super::table::Table;
use super::values::{Placed, Whole};
use crate::error::{At, Fault};
use crate::suggest;

pub(super) const KEYS: &[&str] = &["health", "armor", "speed", "attributes", "weapons"];
const WEAPON_KEYS: &[&str] =
    &["damage", "cooldown", "range", "min_range", "hits", "targets", "bonus", "bonus_against"];

/// The work of a fight grows with the weapons of each unit, so they have a limit.
pub(super) const MAX_WEAPONS: usize = 8;

/// Distances are in cells.
pub(crate) struct Fighting {
    health: f32,
    armor: f32,
    speed: f32,
    attributes: u32,
    weapons: Vec<Weapon>,
}

/// The names under the file's `attributes`. Each stands for one bit.
pub(super) struct Attributes(Vec<String>);

impl Attributes {
    pub(super) fn read(root: &mut Table) -> Result<Self, Fault> {
        let offset = root.offset_of("attributes");
        let names: Vec<String> = root.take("attributes")?.unwrap_or_default();
        if names.len() > u32::BITS as usize {
            return Err(format!("attributes: the limit is {}", u32::BITS)).at(offset);
        }
        Ok(Self(names))
    }

    /// The bits of the list of names under a key.
    fn bits(&self, table: &mut Table, key: &str) -> Result<u32, Fault> {
        let names: Vec<Spanned<String>> = table.get(key)?.unwrap_or_default();
        names.iter().try_fold(0, |bits, name| {
            let known = self.0.iter().map(String::as_str);
            let unknown = || suggest::unknown("attribute", name.get_ref(), known);
            let bit = self.0.iter().position(|it| it == name.get_ref());
            Ok(bits | 1 << bit.ok_or_else(unknown).at(name.offset())?)
        })
    }
}

impl Fighting {
    /// `None` if the table has none of the [`KEYS`].
    pub(super) fn read(
        table: &mut Table,
        names: &Names,
        attributes: &Attributes,
    ) -> Result<Option<Self>, Fault> {
        if !KEYS.iter().any(|key| table.has(key)) {
            return Ok(None);
        }
        let weapons = table.tables("weapons")?;
        if let Some(extra) = weapons.get(MAX_WEAPONS) {
            return Err(format!("the weapons are over the limit of {MAX_WEAPONS}"))
                .at(extra.offset);
        }
        let weapons = weapons.into_iter().map(|it| weapon(it, names, attributes));
        let fighting = Self {
            weapons: weapons.collect::<Result<_, _>>()?,
            health: table.need("health")?,
            armor: table.get("armor")?.unwrap_or(0.0),
            speed: table.get("speed")?.unwrap_or(0.0),
            attributes: attributes.bits(table, "attributes")?,
        };
        check(fighting.fighter(Body::default(), Class::WALKING, 1.0)).at(table.offset)?;
        Ok(Some(fighting))
    }

    /// A unit of this kind that has this share of its health.
    pub(crate) fn fighter(&self, body: Body, class: Class, share: f32) -> Fighter<'_> {
        Fighter::new(body, self.health * share, &self.weapons)
            .with_class(class)
            .with_armor(self.armor)
            .with_speed(self.speed)
            .with_attributes(self.attributes)
    }
}

fn weapon(mut table: Table, names: &Names, attributes: &Attributes) -> Result<Weapon, Fault> {
    table.allow_only(&[WEAPON_KEYS])?;
    if table.has("bonus") != table.has("bonus_against") {
        return Err("give both `bonus` and `bonus_against`, or neither").at(table.offset);
    }
    let hits = u16::try_from(table.get("hits")?.map_or(1, Whole::as_u32));
    let mut weapon =
        Weapon::new(table.need("damage")?, table.need("cooldown")?, table.need("range")?)
            .with_min_range(table.get("min_range")?.unwrap_or(0.0))
            .with_hits(hits.or(Err("a shot is at most 65535 hits")).at(table.offset)?)
            .with_bonus(
                table.get("bonus")?.unwrap_or(0.0),
                attributes.bits(&mut table, "bonus_against")?,
            );
    if let Some(list) = table.get::<Vec<Spanned<String>>>("targets")? {
        let classes = list.iter().map(|name| names.class(name));
        weapon = weapon.with_targets(&classes.collect::<Result<Vec<_>, _>>()?);
    }
    check(Fighter::new(Body::default(), 1.0, &[weapon])).at(table.offset)?;
    Ok(weapon)
}

/// The library checks a fighter's numbers when it is used, so it is sent into an empty fight.
fn check(fighter: Fighter<'_>) -> Result<(), ArmyError> {
    forecast(&[fighter], &[], 0.0).map(drop).map_err(|error| match error {
        ArmyError::Item { cause, .. } => *cause,
        other => other,
    })
}
