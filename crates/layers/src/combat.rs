//! Combat strength by faction and class.

use defilade_grid::{Grid, Mix, Terrain, Topology};
use defilade_influence::{Channel, CloneLayer, Layer, LayerError, Share, SourceId, Update};

use crate::blend::Blend;
use crate::forces::{Forces, Member};
use crate::on_demand::OnDemand;
use crate::strength::Reading;
use crate::unit::{Kind, Velocity};
use crate::{Factions, StockError, Strength, Unit, UnitId, Whose};

type Army<T> = Forces<T, Kind, Velocity>;

/// The fighting strength of every [`Unit`], read through [`Strength`] channels. The layer's own
/// values are the strength of all factions together.
///
/// An edit is checked at the call and shows after the next update, at the cost of the unit's own
/// area. The layer keeps one field for each faction, class and set of targets that it has held.
/// A channel that spans more than eight of them is summed into one more field when it is first read
/// after an update, at the cost of the area that changed.
///
/// ```
/// use defilade_grid::{Class, Grid, Terrain};
/// use defilade_influence::{Source, Template};
/// use defilade_layers::{Combat, Faction, Factions, Strength, Unit};
///
/// let terrain = Terrain::new(Grid::squares(32, 32)?);
/// let [red, blue] = [0, 1].map(Faction);
/// let mut combat = Combat::new(&terrain, &Factions::new(2)?);
/// let flak = Template::threat(6.0)?;
/// let gun = Source::new(&flak, [9, 9]).with_strength(5.0);
/// combat.insert(Unit::new(blue, gun).with_targets([Class::FLYING]))?;
/// combat.refresh(&terrain)?;
///
/// assert_eq!(combat.get(Strength::enemy(red).against(Class::FLYING), [9, 9]), Some(5.0));
/// assert_eq!(combat.get(Strength::enemy(red).against(Class::TRACKED), [9, 9]), Some(0.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[doc(alias("threat map", "tension", "vulnerability"))]
pub struct Combat<T: Topology = Grid> {
    forces: Army<T>,
    #[cfg_attr(feature = "serde", serde(skip))]
    vulnerabilities: OnDemand<Strength, Blend>,
}

impl<T: Topology> Combat<T> {
    /// A layer with no units over the terrain's map.
    pub fn new(terrain: &Terrain<T>, factions: &Factions) -> Self {
        Self::over(terrain.topology(), factions)
    }

    pub(crate) fn over(topology: &T, factions: &Factions) -> Self {
        Self { forces: Forces::new(topology, factions), vulnerabilities: OnDemand::default() }
    }

    /// Adds a unit.
    ///
    /// # Errors
    /// If its faction is unknown or its velocity is not finite, or as for
    /// [`Influence::insert`](defilade_influence::Influence::insert).
    pub fn insert(&mut self, unit: Unit<'_, T::Pos>) -> Result<UnitId, StockError> {
        self.forces.insert(unit.kind, unit.source, unit.velocity.try_into()?).map(UnitId)
    }

    /// Puts another unit in the place of one, under the same handle: for a capture or an upgrade.
    ///
    /// # Errors
    /// If the handle is not good, or as for [`insert`](Self::insert).
    pub fn replace(&mut self, id: UnitId, unit: Unit<'_, T::Pos>) -> Result<(), StockError> {
        self.forces.replace(id.0, unit.kind, unit.source, unit.velocity.try_into()?)
    }

    /// Moves a unit to the centre of a cell.
    ///
    /// # Errors
    /// If the handle is not good, the position is off the map, or a cell would overflow.
    pub fn move_to(&mut self, id: UnitId, at: T::Pos) -> Result<(), StockError> {
        self.forces.edit(id.0, |layer, source| layer.move_to(source, at))
    }

    /// Moves a unit to a world point.
    ///
    /// # Errors
    /// As for [`move_to`](Self::move_to).
    #[inline]
    pub fn move_to_point(&mut self, id: UnitId, point: [f32; 2]) -> Result<(), StockError> {
        self.forces.edit(id.0, |layer, source| layer.move_to_point(source, point))
    }

    /// Changes a unit's strength.
    ///
    /// # Errors
    /// If the handle is not good, the strength is not finite, or a cell would overflow.
    pub fn set_strength(&mut self, id: UnitId, strength: f32) -> Result<(), StockError> {
        self.forces.edit(id.0, |layer, source| layer.set_strength(source, strength))
    }

    /// Changes a unit's [velocity](Unit::with_velocity).
    ///
    /// # Errors
    /// If the handle is not good, or the velocity is not finite.
    pub fn set_velocity(&mut self, id: UnitId, velocity: [f32; 2]) -> Result<(), StockError> {
        self.forces.members.get_mut(id.0)?.extra = velocity.try_into()?;
        Ok(())
    }

    /// Removes a unit.
    ///
    /// # Errors
    /// If the handle is not good.
    pub fn remove(&mut self, id: UnitId) -> Result<(), StockError> {
        self.forces.remove(id.0)
    }

    /// Takes on new stances, which show at once.
    ///
    /// # Errors
    /// If the table has another number of factions.
    pub fn set_factions(&mut self, factions: &Factions) -> Result<(), StockError> {
        if self.forces.factions != *factions {
            self.forces.set_factions(factions)?;
            self.refresh_vulnerabilities();
        }
        Ok(())
    }

    /// Updates a layer that is not in a stack.
    ///
    /// # Errors
    /// As for [`Influence::refresh`](defilade_influence::Influence::refresh).
    pub fn refresh(&mut self, terrain: &Terrain<T>) -> Result<(), StockError> {
        let outcome = self.forces.refresh(terrain, |layer| Ok(layer.refresh(terrain)?));
        self.refresh_vulnerabilities();
        outcome
    }

    /// A channel's values as of the last update, or `None` if its faction is unknown.
    #[inline]
    pub fn channel(&self, strength: Strength) -> Option<Mix<'_>> {
        let asker = self.factions().check(strength.asker()).ok()?;
        let ([own, enemy], side) = (strength.sides(), |it| self.forces.mix(strength.select(it)));
        let whose = match strength.reading {
            Reading::Own => own,
            Reading::Allied => Whose::Allied(asker),
            Reading::Enemy => enemy,
            Reading::Balance => return Some(side(own).plus(side(enemy), -1.0)),
            Reading::Tension => return Some(side(own).plus(side(enemy), 1.0)),
            Reading::Vulnerability => return Some(Mix::from(&self.vulnerability(strength).field)),
        };
        // A mix is large, and one that is made here need not be copied.
        match self.forces.only(strength.select(whose)) {
            Some(layer) => Some(layer.view()),
            None => Some(side(whose)),
        }
    }

    /// A channel's value at a position, or `None` off the map or if its faction is unknown.
    pub fn get(&self, strength: Strength, at: T::Pos) -> Option<f32> {
        Some(self.channel(strength)?.get(self.topology().cell(at)?))
    }

    /// A unit as it now stands, or `None` if the handle is not good.
    pub fn unit(&self, id: UnitId) -> Option<Unit<'_, T::Pos>> {
        self.describe(self.forces.members.get(id.0).ok()?)
    }

    /// Every unit, in the order added.
    pub fn units(&self) -> impl Iterator<Item = (UnitId, Unit<'_, T::Pos>)> {
        let members = self.forces.members.iter();
        members.filter_map(|(handle, member)| Some((UnitId(handle), self.describe(member)?)))
    }

    /// The source by which a query leaves this unit out, or `None` if the handle is not good.
    ///
    /// It changes only if [`replace`](Self::replace) changes the faction, class or targets.
    #[inline]
    pub fn source_id(&self, id: UnitId) -> Option<SourceId> {
        self.forces.source_id(id.0)
    }

    /// The layer's table of factions.
    pub fn factions(&self) -> &Factions {
        &self.forces.factions
    }

    /// The shape of the map.
    pub fn topology(&self) -> &T {
        &self.forces.topology
    }

    fn describe(&self, member: &Member<Kind, Velocity>) -> Option<Unit<'_, T::Pos>> {
        let source = self.forces.source(member)?;
        Some(Unit { source, kind: member.group, velocity: member.extra.0 })
    }

    fn vulnerability(&self, strength: Strength) -> &Blend {
        self.vulnerabilities.get(strength, || {
            let mut blend = Blend::new(self.topology().frame());
            blend.refresh(sides(&self.forces, strength), vulnerability);
            blend
        })
    }

    fn refresh_vulnerabilities(&mut self) {
        let Self { forces, vulnerabilities } = self;
        vulnerabilities.for_each(|key, blend| blend.refresh(sides(forces, key), vulnerability));
    }
}

impl<T: Topology> Clone for Combat<T> {
    fn clone(&self) -> Self {
        Self { forces: self.forces.clone(), vulnerabilities: OnDemand::default() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.forces.clone_from(&source.forces);
        self.vulnerabilities = OnDemand::default();
    }
}

fn sides<T: Topology>(forces: &Army<T>, strength: Strength) -> [Mix<'_>; 2] {
    strength.sides().map(|whose| forces.mix(strength.select(whose)))
}

/// Equal to tension − |balance|, without its rounding.
fn vulnerability(own: f32, enemy: f32) -> f32 {
    2.0 * own.min(enemy)
}

impl<T: Topology> Layer<T> for Combat<T> {
    fn update(&mut self, update: &Update<'_, T>) -> Result<(), LayerError> {
        let outcome = self.forces.refresh(update.terrain(), |layer| layer.update(update));
        self.refresh_vulnerabilities();
        outcome
    }

    fn view(&self) -> Mix<'_> {
        self.forces.total()
    }

    fn channel(&self, channel: Channel) -> Option<Mix<'_>> {
        self.channel(Strength::unpack(channel)?)
    }

    fn channel_named(&self, name: &str) -> Option<Channel> {
        Strength::named(self.factions(), name).map(Channel::from)
    }

    fn channel_name(&self, channel: Channel) -> Option<String> {
        Strength::unpack(channel)?.name(self.factions())
    }

    fn share(&self, source: SourceId) -> Option<Share<'_>> {
        self.forces.share(source)
    }

    fn as_clone(&self) -> Option<&dyn CloneLayer<T>> {
        Some(self)
    }
}
