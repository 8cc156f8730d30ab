//! What a source, or a kind of unit, is in a layer. Both are written with the same keys.

use defilade::prelude::*;
use toml::Spanned;

use super::layers::coarsened;
use super::table::Table;
use super::values::{Finite, Length, Placed, Vector};
use super::{Builder, sight};
use crate::error::{At, Fault};
use crate::role::{Host, Placement, Role};

const MAX_SOURCES: usize = 200_000;

/// The keys of a role in a layer of this kind.
pub(super) fn role_keys(host: Host) -> [&'static [&'static str]; 2] {
    match host {
        Host::Influence(_) | Host::CoarseInfluence(_) | Host::Assets(_) | Host::Resources(_) => {
            [&["template", "strength"], &[]]
        }
        Host::Diffusion(_) | Host::CoarseDiffusion(_) | Host::BodyCount(_) | Host::Sound(_) => {
            [&["strength"], &[]]
        }
        Host::Search(_) => [&["radius"], sight::KEYS],
        Host::Combat(_) => [&["template", "strength", "class", "targets"], &[]],
        Host::Visibility(_) => [&["radius", "radar"], sight::KEYS],
        Host::Occupancy(_) => [&[], &[]],
    }
}

pub(super) fn has_strength(host: Host) -> bool {
    role_keys(host)[0].contains(&"strength")
}

/// The keys that place a source in a layer of this kind, beside `at`, `point` and `objects`.
fn placement_keys(host: Host) -> &'static [&'static str] {
    match host {
        Host::Influence(_) | Host::CoarseInfluence(_) | Host::Resources(_) => &["facing"],
        Host::Diffusion(_) | Host::CoarseDiffusion(_) | Host::Sound(_) | Host::Search(_) => &[],
        Host::Combat(_) => &["faction", "facing", "velocity"],
        Host::Assets(_) => &["faction", "facing"],
        Host::Visibility(_) | Host::BodyCount(_) | Host::Occupancy(_) => &["faction"],
    }
}

impl Builder<'_> {
    /// Reads the [`role_keys`]. `class` is that of the unit, unless the table gives another.
    pub(super) fn role(
        &self,
        host: Host,
        layer: LayerRef,
        table: &mut Table,
        class: Class,
    ) -> Result<Role, Fault> {
        let disc = |radius| Template::interest(radius).at(table.offset);
        let (template, template_name) = match host {
            Host::Diffusion(_) | Host::CoarseDiffusion(_) | Host::Occupancy(_) | Host::Sound(_) => {
                (disc(0.0)?, String::new())
            }
            Host::BodyCount(_) => (disc(self.widest_death)?, String::new()),
            Host::Visibility(_) | Host::Search(_) => (viewer(table)?, String::new()),
            _ => {
                let name: Spanned<String> = table.need("template")?;
                let mut template = self.templates.get(&name)?.clone();
                if let Host::CoarseInfluence(id) = host {
                    template = coarsened(&template, self.terrain.grid(), self.stack[id].grid());
                }
                (template, name.into_inner())
            }
        };
        let names = &self.rules.names;
        let targets = match table.get::<Vec<Spanned<String>>>("targets")? {
            Some(list) => {
                list.iter().try_fold(0, |bits, it| Ok(bits | 1 << names.class(it)?.index()))?
            }
            None => u8::MAX,
        };
        let sight = (template.reach() == Reach::Sight).then(|| template.sight(template.radius()));
        Ok(Role {
            host,
            layer,
            cone: sight.filter(|sight| sight.cone().is_some()),
            template,
            template_name,
            strength: table.get("strength")?.unwrap_or(1.0),
            is_scaled: table.get("scaled")?.unwrap_or(has_strength(host)),
            class: names.class_in(table)?.unwrap_or(class),
            targets,
        })
    }

    /// Reads one of a layer's `sources`, and puts it in the layer.
    pub(super) fn add_source(
        &mut self,
        host: Host,
        layer: LayerRef,
        mut table: Table,
    ) -> Result<(), Fault> {
        let ([own, more], offset) = (role_keys(host), table.offset);
        table.allow_only(&[&["at", "point", "objects"], placement_keys(host), own, more])?;
        let role = self.role(host, layer, &mut table, Class::WALKING)?;
        let common = self.placement(&mut table, [0; 2])?;
        if host.has_factions() && common.faction.is_none() {
            return Err(table.missing("faction"));
        }
        let places = match table.get::<Spanned<String>>("objects")? {
            None => vec![self.place(&mut table)?],
            Some(_) if table.has("at") || table.has("point") => {
                return Err("give either `at` or `objects`").at(offset);
            }
            Some(class) => {
                let positions = self.objects.of_class(class.get_ref()).at(class.offset())?;
                positions.into_iter().map(|at| (at, None)).collect()
            }
        };
        for (at, point) in places {
            let placement = Placement { at, point, ..common };
            self.rules.sources.push(at);
            self.charge(&role, &placement).at(offset)?;
            role.insert(&mut self.stack, &placement, 0).at(offset)?;
            role.record_death(&mut self.stack, &placement).at(offset)?;
            if host.is_recurring() {
                self.rules.recurring.push((role.clone(), placement));
            }
        }
        Ok(())
    }

    /// Reads `at` or `point`.
    pub(super) fn place(&self, table: &mut Table) -> Result<([i32; 2], Option<[f32; 2]>), Fault> {
        let offset = table.offset_of("point");
        match (self.position(table, "at")?, table.get("point")?) {
            (Some(at), None) => Ok((at, None)),
            (None, Some(Vector(point))) => {
                let off = || format!("the point {point:?} is off the map");
                Ok((
                    self.terrain.grid().position_at(point).ok_or_else(off).at(offset)?,
                    Some(point),
                ))
            }
            (None, None) => Err(table.missing("at")),
            (Some(_), Some(_)) => Err("give either `at` or `point`").at(offset),
        }
    }

    /// Reads `faction`, `facing` and `velocity`.
    pub(super) fn placement(&self, table: &mut Table, at: [i32; 2]) -> Result<Placement, Fault> {
        Ok(Placement {
            faction: self.rules.names.faction_in(table, "faction")?,
            facing: table.get("facing")?.map_or(0.0, |Finite(degrees)| degrees),
            velocity: table.get("velocity")?.map_or([0.0; 2], |Vector(velocity)| velocity),
            ..Placement::new(at)
        })
    }

    /// Counts one source, or one role of a unit, against the limits.
    pub(super) fn charge(&mut self, role: &Role, placement: &Placement) -> Result<(), String> {
        self.placed += 1;
        if self.placed > MAX_SOURCES {
            return Err(format!("the sources are over the limit of {MAX_SOURCES}"));
        }
        let field = match role.host {
            Host::Diffusion(_) | Host::CoarseDiffusion(_) | Host::Occupancy(_) => return Ok(()),
            Host::Visibility(_) | Host::BodyCount(_) => return self.budget.source(&role.template),
            Host::Search(_) => return self.budget.recurring(&role.template),
            Host::Sound(_) => {
                let range = Template::proximity(role.strength_of(placement));
                return self
                    .budget
                    .recurring(&range.or(Err("a loudness must be a finite number, 0 or more"))?);
            }
            Host::Combat(_) => (role.layer, placement.faction, role.class, role.targets),
            Host::Assets(_) => (role.layer, placement.faction, Class::WALKING, 0),
            Host::Influence(_) | Host::CoarseInfluence(_) | Host::Resources(_) => {
                (role.layer, None, Class::WALKING, 0)
            }
        };
        if matches!(role.host, Host::Combat(_)) && !self.tallies.contains_key(&field) {
            self.budget.layer(1, false)?;
        }
        let source = role.source(&role.template, placement);
        self.budget.stamp(self.tallies.entry(field).or_default(), &role.template_name, source)
    }
}

/// A viewer's range as a template, which reaches by sight unless the viewer is a radar.
fn viewer(table: &mut Table) -> Result<Template, Fault> {
    let Length(radius) = table.need("radius")?;
    let range = Template::interest(radius).at(table.offset)?;
    if !table.flag("radar")? {
        return range.with_sight(sight::options(table, radius)?).at(table.offset);
    }
    match sight::KEYS.iter().find(|key| table.has(key)) {
        Some(key) => {
            Err(format!("a radar sees all round, and takes no `{key}`")).at(table.offset_of(key))
        }
        None => Ok(range),
    }
}
