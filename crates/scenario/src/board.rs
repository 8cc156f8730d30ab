//! Rules at work on a terrain.

mod engine;
mod reload;
#[cfg(feature = "save")]
mod saved;
mod sync;
mod ticks;
mod units;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use defilade::layers::Factions;
use defilade::prelude::*;
pub(crate) use units::{Tracked, Units, not_on_board};

use crate::error::{At, Unplaced};
use crate::read::{self, Compiled, Ground};
use crate::role::Host;
use crate::{Coordinates, Rules, ScenarioError};

/// The game time of one of a file's `ticks`.
const TICK: Duration = Duration::from_secs(1);

/// [`Rules`] at work: a terrain, the layers that the rules describe, and the game's units in them.
///
/// Keep it in step with [`sync`](Self::sync), and put the rules' questions with [`ask`](Self::ask).
/// It is `Send + Sync`, and asking only reads it.
pub struct Board {
    pub(crate) rules: Arc<Compiled>,
    pub(crate) terrain: Terrain,
    pub(crate) stack: Stack,
    pub(crate) units: Units,
    /// Whether the game may have changed anything since the file was loaded.
    is_started: bool,
}

impl Board {
    /// The rules on the game's own terrain, at time 0. The file's `[map]`, `[units]` and `ticks`
    /// are the designer's test scene, and are passed over.
    ///
    /// # Errors
    /// If the rules are wrong, or past a limit.
    pub fn new(rules: &Rules, terrain: Terrain) -> Result<Self, ScenarioError> {
        Self::build(rules, Ground::Game(terrain), None)?.started()
    }

    /// The whole scenario, as the command runs it: on the file's map, with its units, after its
    /// ticks. Those units are stand-ins, which go when the game first gives one of its own.
    ///
    /// # Errors
    /// If the rules are wrong or past a limit, or they have no map that can be read.
    pub fn load(rules: &Rules) -> Result<Self, ScenarioError> {
        Self::build(rules, Ground::File, None)?.started()
    }

    /// A board with no units, which has never been updated. It takes its clock and the slots of its
    /// layers from the `earlier` stack, if there is one.
    fn build(
        rules: &Rules,
        ground: Ground,
        earlier: Option<&Stack>,
    ) -> Result<Self, ScenarioError> {
        let (compiled, terrain, stack) =
            read::read(rules, ground, earlier).map_err(|fault| rules.error(fault))?;
        let units = Units::default();
        Ok(Self { rules: Arc::new(compiled), terrain, stack, units, is_started: false })
    }

    /// Places the file's units, and runs its ticks.
    fn started(mut self) -> Result<Self, ScenarioError> {
        let rules = Arc::clone(&self.rules);
        if rules.ticks == 0 {
            self.place_stand_ins(0)?;
            self.act().at(0).map_err(|fault| rules.source.error(fault))?;
            self.update_without_time()?;
        }
        (0..rules.ticks).try_for_each(|_| self.run_tick())?;
        Ok(self)
    }

    /// Makes the sources show, while nothing diffuses or fades.
    fn update_without_time(&mut self) -> Result<(), ScenarioError> {
        // These layers step in every update, however little time passes, unless their blend is 0.
        let set_blends = |stack: &mut Stack, share: f32| {
            for &(host, blend) in &self.rules.blends {
                let Some(layer) = host.diffusion(stack) else { continue };
                if let Ok(changed) = layer.clone().with_blend(share * blend) {
                    *layer = changed;
                }
            }
        };
        set_blends(&mut self.stack, 0.0);
        let outcome = self.stack.update(&self.terrain, Duration::ZERO);
        set_blends(&mut self.stack, 1.0);
        outcome.at(0).map_err(|fault| self.rules.source.error(fault))
    }

    /// Moves time on and updates the layers. [`sync`](Self::sync) does this too.
    ///
    /// # Errors
    /// If a layer fails. The others are still updated.
    pub fn update(&mut self, elapsed: Duration) -> Result<(), ScenarioError> {
        self.is_started = true;
        self.tick(elapsed).map_err(ScenarioError::new)
    }

    fn tick(&mut self, elapsed: Duration) -> Unplaced<()> {
        self.act().and(self.stack.update(&self.terrain, elapsed).map_err(Into::into))
    }

    /// Emits each `sound` source and makes each `search` source look, as they must before every update.
    fn act(&mut self) -> Unplaced<()> {
        let (rules, mut outcome) = (&*self.rules, Ok(()));
        if rules.layers.iter().any(|layer| layer.host.is_some_and(Host::is_recurring)) {
            let of_units = self.units.all.iter().flat_map(|unit| {
                rules.kinds[unit.state.kind].roles.iter().map(|role| (role, &unit.state.placement))
            });
            for (role, placement) in
                rules.recurring.iter().map(|(role, at)| (role, at)).chain(of_units)
            {
                outcome = outcome.and(role.act(&mut self.stack, &self.terrain, placement));
            }
        }
        outcome
    }

    /// The ground.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The ground, to change it. Layers follow in the next update.
    pub fn terrain_mut(&mut self) -> &mut Terrain {
        self.is_started = true;
        &mut self.terrain
    }

    /// The layers, under the names that the file gives them, for any typed call.
    #[inline]
    pub fn stack(&self) -> &Stack {
        &self.stack
    }

    /// A layer by its own type, to change it: a `field` that the game paints, or one of your own.
    pub fn layer_mut<L: Layer>(&mut self, name: &str) -> Option<&mut L> {
        self.is_started = true;
        self.stack.get_mut(self.stack.find(name)?)
    }

    /// The values of a layer or channel, such as `army.red.enemy`.
    ///
    /// # Errors
    /// If nothing has that name. The message suggests one that is near.
    pub fn view(&self, name: &str) -> Result<Mix<'_>, ScenarioError> {
        let layer = self.rules.names.layer(&self.stack, name).map_err(ScenarioError::new)?;
        self.stack.view(layer).map_err(ScenarioError::new)
    }

    /// The rules that are running.
    pub fn rules(&self) -> &Rules {
        &self.rules.source
    }

    /// The file's factions, if it has any.
    pub fn factions(&self) -> Option<&Factions> {
        self.rules.names.factions.as_ref()
    }

    /// The names of the questions, in the order of the file.
    pub fn questions(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.rules.queries.iter().map(|query| query.name.as_str())
    }

    /// Where the sources that the file lists stand, to draw them.
    #[doc(hidden)]
    pub fn sources(&self) -> &[[i32; 2]] {
        &self.rules.sources
    }

    /// The files that the map was read from, to watch for changes beside the rules' own.
    pub fn map_files(&self) -> &[PathBuf] {
        self.rules.map.as_ref().map_or(&[], |map| &map.files)
    }

    /// Why the file's map may not be what its maker meant, in lines to show to them: see
    /// [`Map::warnings`](defilade::maps::Map::warnings).
    pub fn warnings(&self) -> &[String] {
        self.rules.map.as_ref().map_or(&[], |map| &map.warnings)
    }

    /// The name that the file gives a unit, if it is one of the file's own.
    #[doc(hidden)]
    pub fn unit_name(&self, id: u64) -> Option<&str> {
        let stand_in = self.rules.stand_ins.get(usize::try_from(id).ok()?);
        stand_in.filter(|_| self.units.are_stand_ins).map(|it| it.name.as_str())
    }

    /// How the file and the command write positions.
    #[doc(hidden)]
    pub fn coordinates(&self) -> &Coordinates {
        &self.rules.coordinates
    }

    /// A board that goes on exactly as this one would: for looking ahead, or as a snapshot.
    ///
    /// # Errors
    /// If a layer of yours does not implement [`as_clone`](Layer::as_clone).
    #[doc(alias = "clone", alias = "snapshot")]
    pub fn try_clone(&self) -> Result<Self, ScenarioError> {
        Ok(Self {
            stack: self.stack.try_clone().map_err(ScenarioError::new)?,
            rules: Arc::clone(&self.rules),
            terrain: self.terrain.clone(),
            units: self.units.clone(),
            is_started: self.is_started,
        })
    }

    /// Makes this board a [clone](Self::try_clone) of another, in the buffers that it has: its
    /// rules, terrain, layers, units and clock. Use it both to take a snapshot and to go back to
    /// one. The same calls afterwards give the same bits.
    ///
    /// # Errors
    /// As for [`try_clone`](Self::try_clone), in which case nothing changes.
    #[doc(alias = "rollback", alias = "clone_from")]
    pub fn restore(&mut self, snapshot: &Self) -> Result<(), ScenarioError> {
        self.stack.restore(&snapshot.stack).map_err(ScenarioError::new)?;
        if self.terrain.revision() != snapshot.terrain.revision() {
            self.terrain.clone_from(&snapshot.terrain);
        }
        self.units.clone_from(&snapshot.units);
        (self.rules, self.is_started) = (Arc::clone(&snapshot.rules), snapshot.is_started);
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Board")
            .field("rules", self.rules())
            .field("units", &self.units.all.len())
            .field("now", &self.stack.now())
            .finish_non_exhaustive()
    }
}
