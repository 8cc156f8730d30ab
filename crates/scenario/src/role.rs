//! What a source or a unit is in one layer, and the typed calls that put it there.
//!
//! A [`Role`] is the part that the rules fix, such as a template. A [`Placement`] is the part that
//! changes from frame to frame. Inserting the two gives a [`Handle`].

use std::borrow::Cow;

use defilade::influence::Coarse;
use defilade::layers::{
    self, AssetId, Assets, BodyCount, Combat, DepositId, Faction, Factions, Occupancy, OccupantId,
    Resources, Search, Sound, UnitId, Viewer, ViewerId, Visibility,
};
use defilade::prelude::*;

use crate::error::Unplaced;

/// A layer that takes sources.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Host {
    Influence(LayerId<Influence>),
    Diffusion(LayerId<Diffusion>),
    Combat(LayerId<Combat>),
    Visibility(LayerId<Visibility>),
    BodyCount(LayerId<BodyCount>),
    Assets(LayerId<Assets>),
    Resources(LayerId<Resources>),
    Occupancy(LayerId<Occupancy>),
    Sound(LayerId<Sound>),
    Search(LayerId<Search>),
    CoarseInfluence(LayerId<Coarse<Influence>>),
    CoarseDiffusion(LayerId<Coarse<Diffusion>>),
}

#[derive(Clone, Debug)]
pub(crate) struct Role {
    pub(crate) host: Host,
    pub(crate) layer: LayerRef,
    /// Which cells it reaches. A viewer's has the reach and the options of its sight. In a coarse
    /// layer its distances are in that layer's cells.
    pub(crate) template: Template,
    pub(crate) template_name: String,
    /// The template's sight, if that has a cone, which turns with the unit.
    pub(crate) cone: Option<Sight>,
    pub(crate) strength: f32,
    /// Whether the strength of the placement multiplies that.
    pub(crate) is_scaled: bool,
    pub(crate) class: Class,
    /// A bit for each class that it can hit.
    pub(crate) targets: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub(crate) at: [i32; 2],
    pub(crate) point: Option<[f32; 2]>,
    pub(crate) faction: Option<Faction>,
    pub(crate) strength: f32,
    pub(crate) facing: f32,
    pub(crate) velocity: [f32; 2],
}

/// Something that is in a layer.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Handle {
    Influence(LayerId<Influence>, SourceId),
    Diffusion(LayerId<Diffusion>, SourceId),
    Combat(LayerId<Combat>, UnitId),
    Visibility(LayerId<Visibility>, ViewerId),
    /// The layer keeps nothing for it, and is only told of events: a death, a noise or a look.
    Events(LayerRef),
    Assets(LayerId<Assets>, AssetId),
    Resources(LayerId<Resources>, DepositId),
    Occupancy(LayerId<Occupancy>, OccupantId),
    CoarseInfluence(LayerId<Coarse<Influence>>, SourceId),
    CoarseDiffusion(LayerId<Coarse<Diffusion>>, SourceId),
}

const LAYER_IS_GONE: &str = "one of its layers is no longer in the stack";

/// The game may take a layer out of the board's stack, so no layer is reached by indexing.
#[inline]
fn layer<L: Layer>(stack: &mut Stack, id: LayerId<L>) -> Unplaced<&mut L> {
    Ok(stack.get_mut(id).ok_or(LAYER_IS_GONE)?)
}

/// A sight whose cone, if it has one, is turned by so many degrees.
pub(crate) fn turned(sight: Sight, degrees: f32) -> Sight {
    sight.cone().map_or(sight, |(facing, width)| sight.with_cone(facing + degrees, width))
}

impl Host {
    pub(crate) fn find(stack: &Stack, name: &str) -> Option<Self> {
        (stack.find(name).map(Self::Influence))
            .or_else(|| stack.find(name).map(Self::Diffusion))
            .or_else(|| stack.find(name).map(Self::Combat))
            .or_else(|| stack.find(name).map(Self::Visibility))
            .or_else(|| stack.find(name).map(Self::BodyCount))
            .or_else(|| stack.find(name).map(Self::Assets))
            .or_else(|| stack.find(name).map(Self::Resources))
            .or_else(|| stack.find(name).map(Self::Occupancy))
            .or_else(|| stack.find(name).map(Self::Sound))
            .or_else(|| stack.find(name).map(Self::Search))
            .or_else(|| stack.find(name).map(Self::CoarseInfluence))
            .or_else(|| stack.find(name).map(Self::CoarseDiffusion))
    }

    pub(crate) fn has_factions(self) -> bool {
        !matches!(self, Self::Influence(_) | Self::CoarseInfluence(_) | Self::Resources(_))
            && !self.is_diffusion()
            && !self.is_recurring()
    }

    pub(crate) fn is_diffusion(self) -> bool {
        matches!(self, Self::Diffusion(_) | Self::CoarseDiffusion(_))
    }

    /// The diffusion that it is or holds.
    pub(crate) fn diffusion(self, stack: &mut Stack) -> Option<&mut Diffusion> {
        match self {
            Self::Diffusion(id) => stack.get_mut(id),
            Self::CoarseDiffusion(id) => stack.get_mut(id).map(Coarse::layer_mut),
            _ => None,
        }
    }

    /// Whether its sources must [act](Role::act) again before each update.
    pub(crate) fn is_recurring(self) -> bool {
        matches!(self, Self::Sound(_) | Self::Search(_))
    }

    pub(crate) fn set_factions(self, stack: &mut Stack, factions: &Factions) -> Unplaced<()> {
        match self {
            Self::Combat(id) => layer(stack, id)?.set_factions(factions)?,
            Self::Visibility(id) => layer(stack, id)?.set_factions(factions)?,
            Self::BodyCount(id) => layer(stack, id)?.set_factions(factions)?,
            Self::Assets(id) => layer(stack, id)?.set_factions(factions)?,
            Self::Occupancy(id) => layer(stack, id)?.set_factions(factions)?,
            Self::Influence(_)
            | Self::Diffusion(_)
            | Self::Resources(_)
            | Self::Sound(_)
            | Self::Search(_)
            | Self::CoarseInfluence(_)
            | Self::CoarseDiffusion(_) => {}
        }
        Ok(())
    }
}

impl Placement {
    pub(crate) fn new(at: [i32; 2]) -> Self {
        Self { at, point: None, faction: None, strength: 1.0, facing: 0.0, velocity: [0.0; 2] }
    }

    /// Its world point, or the centre of its cell.
    pub(crate) fn point_on(&self, grid: &Grid) -> [f32; 2] {
        self.point.unwrap_or_else(|| grid.center_of(self.at))
    }

    /// The same place on a coarse layer's grid. At the rim, only the centre of a fine cell is sure
    /// to lie on that.
    fn coarsened<L: Layer>(&self, stack: &Stack, id: LayerId<Coarse<L>>) -> Unplaced<Self> {
        let (fine, coarse) = (stack.topology(), stack.get(id).ok_or(LAYER_IS_GONE)?.grid());
        let placed =
            |point| Some(Self { at: coarse.position_at(point)?, point: Some(point), ..*self });
        let placed = placed(self.point_on(fine)).or_else(|| placed(fine.center_of(self.at)));
        Ok(placed.ok_or("it is off the map of a coarse layer")?)
    }

    fn side(&self) -> Unplaced<Faction> {
        Ok(self.faction.ok_or("it needs a faction")?)
    }
}

impl Role {
    /// Adds it to its layer. `label` is what an occupancy layer knows it by.
    pub(crate) fn insert(
        &self,
        stack: &mut Stack,
        now: &Placement,
        label: u64,
    ) -> Unplaced<Handle> {
        let template = self.template(now)?;
        let source = self.source(&template, now);
        Ok(match self.host {
            Host::Influence(id) => Handle::Influence(id, layer(stack, id)?.insert(source)?),
            Host::Diffusion(id) => {
                Handle::Diffusion(id, layer(stack, id)?.insert(now.at, source.strength())?)
            }
            Host::Combat(id) => {
                Handle::Combat(id, layer(stack, id)?.insert(self.fighter(source, now)?)?)
            }
            Host::Visibility(id) => {
                Handle::Visibility(id, layer(stack, id)?.insert(self.viewer(now)?)?)
            }
            Host::BodyCount(_) | Host::Sound(_) | Host::Search(_) => Handle::Events(self.layer),
            Host::Assets(id) => Handle::Assets(id, layer(stack, id)?.insert(now.side()?, source)?),
            Host::Resources(id) => {
                let deposit = Source::new(&template, now.at).with_strength(source.strength());
                Handle::Resources(id, layer(stack, id)?.insert(deposit)?)
            }
            Host::Occupancy(id) => {
                Handle::Occupancy(id, layer(stack, id)?.insert(now.side()?, now.at, label)?)
            }
            Host::CoarseInfluence(id) => {
                let source = self.source(&template, &now.coarsened(stack, id)?);
                Handle::CoarseInfluence(id, layer(stack, id)?.layer_mut().insert(source)?)
            }
            Host::CoarseDiffusion(id) => {
                let (at, strength) = (now.coarsened(stack, id)?.at, source.strength());
                Handle::CoarseDiffusion(id, layer(stack, id)?.layer_mut().insert(at, strength)?)
            }
        })
    }

    /// Takes the place of whatever a handle in the same layer stands for. The handle is kept where
    /// the layer allows it, since a fog layer remembers units by their handles.
    pub(crate) fn replace(
        &self,
        stack: &mut Stack,
        handle: &mut Handle,
        now: &Placement,
        label: u64,
    ) -> Unplaced<()> {
        let template = self.template(now)?;
        let source = self.source(&template, now);
        match *handle {
            Handle::Influence(id, it) => layer(stack, id)?.replace(it, source)?,
            Handle::Combat(id, it) => layer(stack, id)?.replace(it, self.fighter(source, now)?)?,
            Handle::Visibility(id, it) => layer(stack, id)?.replace(it, self.viewer(now)?)?,
            Handle::Assets(id, it) => layer(stack, id)?.replace(it, now.side()?, source)?,
            old => {
                old.remove(stack);
                *handle = self.insert(stack, now, label)?;
            }
        }
        Ok(())
    }

    /// Follows a unit from one frame to the next, by the cheapest call that will do.
    #[inline]
    pub(crate) fn follow(
        &self,
        stack: &mut Stack,
        handle: &mut Handle,
        [was, now]: [&Placement; 2],
        label: u64,
    ) -> Unplaced<()> {
        let is_stronger_or_weaker = self.is_scaled && was.strength != now.strength;
        if is_stronger_or_weaker || (self.cone.is_some() && was.facing != now.facing) {
            return self.replace(stack, handle, now, label);
        }
        let has_changed_cell = was.at != now.at;
        let has_moved = has_changed_cell || was.point != now.point;
        match *handle {
            Handle::Influence(id, it) if has_moved => match now.point {
                Some(point) => layer(stack, id)?.move_to_point(it, point)?,
                None => layer(stack, id)?.move_to(it, now.at)?,
            },
            Handle::Combat(id, it) => {
                let combat = layer(stack, id)?;
                match now.point {
                    _ if !has_moved => {}
                    Some(point) => combat.move_to_point(it, point)?,
                    None => combat.move_to(it, now.at)?,
                }
                if was.velocity != now.velocity {
                    combat.set_velocity(it, now.velocity)?;
                }
            }
            Handle::Assets(..) if has_moved => self.replace(stack, handle, now, label)?,
            Handle::CoarseInfluence(id, it) if has_moved => {
                let point = now.coarsened(stack, id)?.point_on(stack.topology());
                layer(stack, id)?.layer_mut().move_to_point(it, point)?;
            }
            Handle::CoarseDiffusion(id, it) if has_moved => {
                let at = now.coarsened(stack, id)?.at;
                layer(stack, id)?.layer_mut().move_to(it, at)?;
            }
            _ if !has_changed_cell => {}
            Handle::Diffusion(id, it) => layer(stack, id)?.move_to(it, now.at)?,
            Handle::Visibility(id, it) => layer(stack, id)?.move_to(it, now.at)?,
            Handle::Resources(id, it) => layer(stack, id)?.move_to(it, now.at)?,
            Handle::Occupancy(id, it) => layer(stack, id)?.move_to(it, now.at)?,
            Handle::Influence(..)
            | Handle::Assets(..)
            | Handle::Events(_)
            | Handle::CoarseInfluence(..)
            | Handle::CoarseDiffusion(..) => {}
        }
        Ok(())
    }

    /// Makes its noise, or looks for the target of its search, for the next update.
    pub(crate) fn act(
        &self,
        stack: &mut Stack,
        terrain: &Terrain,
        now: &Placement,
    ) -> Unplaced<()> {
        match self.host {
            Host::Sound(id) => layer(stack, id)?.emit(now.at, self.strength_of(now))?,
            Host::Search(id) => {
                let sight = turned(self.template.sight(self.template.radius()), now.facing);
                layer(stack, id)?.look(terrain, now.at, sight)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Counts a death, if this is a role in a body count.
    pub(crate) fn record_death(&self, stack: &mut Stack, last: &Placement) -> Unplaced<()> {
        if let Host::BodyCount(id) = self.host {
            layer(stack, id)?.record(last.side()?, last.at, self.strength_of(last))?;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn strength_of(&self, placement: &Placement) -> f32 {
        if self.is_scaled { self.strength * placement.strength } else { self.strength }
    }

    fn template(&self, now: &Placement) -> Unplaced<Cow<'_, Template>> {
        Ok(match self.cone {
            Some(cone) => Cow::Owned(self.template.clone().with_sight(turned(cone, now.facing))?),
            None => Cow::Borrowed(&self.template),
        })
    }

    pub(crate) fn source<'a>(&self, template: &'a Template, now: &Placement) -> Source<'a> {
        let source = match now.point {
            Some(point) => Source::at_point(template, point),
            None => Source::new(template, now.at),
        };
        source.with_strength(self.strength_of(now))
    }

    fn fighter<'a>(&self, source: Source<'a>, now: &Placement) -> Unplaced<layers::Unit<'a>> {
        let targets = Class::ALL.into_iter().filter(|it| self.targets >> it.index() & 1 == 1);
        let unit = layers::Unit::new(now.side()?, source).with_class(self.class);
        Ok(unit.with_targets(targets).with_velocity(now.velocity))
    }

    fn viewer(&self, now: &Placement) -> Unplaced<Viewer> {
        let (side, radius) = (now.side()?, self.template.radius());
        Ok(match self.template.reach() {
            Reach::Sight => {
                Viewer::new(side, now.at, turned(self.template.sight(radius), now.facing))
            }
            _ => Viewer::radar(side, now.at, radius),
        })
    }
}

impl Handle {
    #[inline]
    pub(crate) fn layer(self) -> LayerRef {
        match self {
            Self::Influence(id, _) => id.into(),
            Self::Diffusion(id, _) => id.into(),
            Self::Combat(id, _) => id.into(),
            Self::Visibility(id, _) => id.into(),
            Self::Events(layer) => layer,
            Self::Assets(id, _) => id.into(),
            Self::Resources(id, _) => id.into(),
            Self::Occupancy(id, _) => id.into(),
            Self::CoarseInfluence(id, _) => id.into(),
            Self::CoarseDiffusion(id, _) => id.into(),
        }
    }

    /// Takes it out of its layer. That can fail only if it is gone already, which is as good.
    pub(crate) fn remove(self, stack: &mut Stack) {
        match self {
            Self::Influence(id, it) => _ = stack.get_mut(id).map(|layer| layer.remove(it)),
            Self::Diffusion(id, it) => _ = stack.get_mut(id).map(|layer| layer.remove(it)),
            Self::Combat(id, it) => _ = stack.get_mut(id).map(|layer| layer.remove(it)),
            Self::Visibility(id, it) => _ = stack.get_mut(id).map(|layer| layer.remove(it)),
            Self::Events(_) => {}
            Self::Assets(id, it) => _ = stack.get_mut(id).map(|layer| layer.remove(it)),
            Self::Resources(id, it) => _ = stack.get_mut(id).map(|layer| layer.remove(it)),
            Self::Occupancy(id, it) => _ = stack.get_mut(id).map(|layer| layer.remove(it)),
            Self::CoarseInfluence(id, it) => {
                _ = stack.get_mut(id).map(|coarse| coarse.layer_mut().remove(it))
            }
            Self::CoarseDiffusion(id, it) => {
                _ = stack.get_mut(id).map(|coarse| coarse.layer_mut().remove(it))
            }
        }
    }

    /// The source by which a question leaves it out of its layer, if the layer is a sum.
    #[inline]
    pub(crate) fn source_id(self, stack: &Stack) -> Option<SourceId> {
        match self {
            Self::Influence(id, it) => Layer::share(stack.get(id)?, it).map(|_| it),
            Self::Combat(id, it) => stack.get(id)?.source_id(it),
            Self::Assets(id, it) => stack.get(id)?.source_id(it),
            Self::Resources(id, it) => stack.get(id)?.source_id(it),
            Self::Occupancy(id, it) => stack.get(id)?.source_id(it),
            Self::Diffusion(..)
            | Self::Visibility(..)
            | Self::Events(_)
            | Self::CoarseInfluence(..)
            | Self::CoarseDiffusion(..) => None,
        }
    }
}
