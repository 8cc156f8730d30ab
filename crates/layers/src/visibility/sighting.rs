//! What a faction knows of a cell.

use defilade_influence::Channel;

use crate::channel::{Family, name_for, number_of};
use crate::{Faction, Factions};

/// How well a faction knows a cell, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Knowledge {
    /// It has never been seen.
    Unknown,
    /// It has been seen, but is out of sight now.
    Explored,
    /// It is in sight.
    Visible,
}

/// A channel of [`Visibility`](crate::Visibility). In data it is written `red.visible`,
/// `red.explored`, `red.unknown`, `red.seen-for` or `red.unseen-for`.
///
/// The two times are differences of `f32` seconds, so they are right to about a ten-millionth of
/// the layer's age. [`seen_for`](crate::Visibility::seen_for) and its twin are exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sighting {
    /// 1 in the cells that the faction sees.
    Visible(Faction),
    /// 1 in the cells that it has ever seen, those in sight too.
    Explored(Faction),
    /// 1 in the cells that it has never seen.
    Unknown(Faction),
    /// The seconds for which a cell has been in sight without a break, or 0 out of sight.
    SeenFor(Faction),
    /// The seconds for which a cell has been out of sight, or 0 in sight. An unknown cell has been
    /// out of sight since the layer was made.
    UnseenFor(Faction),
}

impl Sighting {
    pub(super) fn parts(self) -> (Faction, u8) {
        match self {
            Self::Visible(faction) => (faction, 0),
            Self::Explored(faction) => (faction, 1),
            Self::Unknown(faction) => (faction, 2),
            Self::SeenFor(faction) => (faction, 3),
            Self::UnseenFor(faction) => (faction, 4),
        }
    }

    pub(super) fn unpack(channel: Channel) -> Option<Self> {
        let [faction, choice, 0] = Family::Sighting.unpack(channel)? else { return None };
        let all = [Self::Visible, Self::Explored, Self::Unknown, Self::SeenFor, Self::UnseenFor];
        Some(all.get(usize::from(choice))?(Faction(faction)))
    }

    const NAMES: [&str; 5] = ["visible", "explored", "unknown", "seen-for", "unseen-for"];

    pub(super) fn name(factions: &Factions, channel: Channel) -> Option<String> {
        name_for(factions, &Self::NAMES, Family::Sighting.unpack(channel)?)
    }

    pub(super) fn named(factions: &Factions, name: &str) -> Option<Channel> {
        let (faction, choice) = name.split_once('.')?;
        Some(Family::Sighting.pack([
            factions.find(faction)?.0,
            number_of(&Self::NAMES, choice)?,
            0,
        ]))
    }
}

impl From<Sighting> for Channel {
    fn from(sighting: Sighting) -> Self {
        let (faction, choice) = sighting.parts();
        Family::Sighting.pack([faction.0, choice, 0])
    }
}
