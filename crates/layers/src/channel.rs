//! How typed channels are packed into numbers. Saved references depend on these numbers.

use defilade_grid::Class;
use defilade_influence::Channel;

/// The first byte of a channel, by which a layer refuses another kind of layer's channels.
#[derive(Clone, Copy)]
pub(crate) enum Family {
    Strength = 1,
    Whose = 2,
    AtRisk = 3,
    Sighting = 4,
    Passage = 5,
}

impl Family {
    pub(crate) fn pack(self, [a, b, c]: [u8; 3]) -> Channel {
        Channel(u32::from_be_bytes([self as u8, a, b, c]))
    }

    pub(crate) fn unpack(self, channel: Channel) -> Option<[u8; 3]> {
        let [family, rest @ ..] = channel.0.to_be_bytes();
        (family == self as u8).then_some(rest)
    }
}

/// The place of `name` among `names`.
pub(crate) fn number_of(names: &[&str], name: &str) -> Option<u8> {
    names.iter().position(|&known| known == name).map(|number| number as u8)
}

pub(crate) fn class_named(name: &str) -> Option<Class> {
    let number = number_of(&["walking", "tracked", "flying"], name);
    Class::try_from(number.or_else(|| name.parse().ok())?).ok()
}
