//! Looks up the names of classes, factions, layers and channels.

use std::collections::BTreeMap;

use defilade::layers::{Faction, Factions};
use defilade::prelude::*;
use defilade::query::WrittenRecipe;
use toml::Spanned;

use super::table::Table;
use super::values::Placed;
use crate::error::{At, Fault};
use crate::question::Weights;
use crate::suggest;

const BUILT_IN_CLASSES: [&str; 3] = ["walking", "tracked", "flying"];

/// The words in the channels of the stock layers, which cannot list their channels themselves.
const CHANNEL_WORDS: [&str; 17] = [
    "own",
    "allied",
    "friendly",
    "enemy",
    "balance",
    "tension",
    "vulnerability",
    "with-allies",
    "visible",
    "explored",
    "unknown",
    "seen-for",
    "unseen-for",
    "at-risk",
    "open",
    "blocked",
    "hardness",
];

#[derive(Clone)]
pub(crate) struct Names {
    /// By [`Class::index`].
    pub(crate) classes: Vec<String>,
    pub(crate) factions: Option<Factions>,
}

/// Looking a name up takes its length times its dots, so its length is limited.
pub(super) fn check_length(name: &str) -> Result<(), String> {
    const MAX_BYTES: usize = 1024;
    if name.len() > MAX_BYTES {
        return Err(format!("the name of a layer is over the limit of {MAX_BYTES} bytes"));
    }
    Ok(())
}

/// The layer or channel that a word names, if it names one.
pub(super) fn resolve(stack: &Stack, word: &str) -> Option<LayerRef> {
    check_length(word).ok().and_then(|()| stack.resolve(word).ok())
}

pub(super) fn faction_among(factions: &Factions, name: &str) -> Result<Faction, String> {
    let known = factions.iter().filter_map(|faction| factions.name(faction));
    factions.find(name).ok_or_else(|| suggest::unknown("faction", name, known))
}

impl Names {
    /// `own` names the classes after the built-in three.
    pub(super) fn with_classes(own: Option<Vec<Spanned<String>>>) -> Result<Self, Fault> {
        let mut classes = BUILT_IN_CLASSES.map(String::from).to_vec();
        for name in own.into_iter().flatten() {
            let word = name.get_ref();
            let cause = match word {
                _ if classes.len() == Class::COUNT => {
                    "there is room for five beside the built-in three"
                }
                _ if classes.contains(word) || word == "self" => "this name is taken",
                _ if word.contains('.') || !word.starts_with(char::is_alphabetic) => {
                    "a name starts with a letter, and has no dot"
                }
                _ => {
                    classes.push(name.into_inner());
                    continue;
                }
            };
            return Err(Fault::new(name.offset(), cause).under("classes"));
        }
        Ok(Self { classes, factions: None })
    }

    pub(super) fn class(&self, name: &Spanned<String>) -> Result<Class, Fault> {
        let index = self.classes.iter().position(|known| known == name.get_ref());
        let unknown =
            || suggest::unknown("class", name.get_ref(), self.classes.iter().map(String::as_str));
        index.map(|index| Class::ALL[index]).ok_or_else(unknown).at(name.offset())
    }

    /// The class under the key `class`, if there is one.
    pub(super) fn class_in(&self, table: &mut Table) -> Result<Option<Class>, Fault> {
        table.get("class")?.map(|name| self.class(&name)).transpose()
    }

    pub(crate) fn faction(&self, name: &str) -> Result<Faction, String> {
        let no_table = || format!("unknown faction `{name}`: there is no [factions] table");
        faction_among(self.factions.as_ref().ok_or_else(no_table)?, name)
    }

    /// The faction under a key, if there is one.
    pub(super) fn faction_in(
        &self,
        table: &mut Table,
        key: &str,
    ) -> Result<Option<Faction>, Fault> {
        let name = table.get::<Spanned<String>>(key)?;
        name.map(|name| self.faction(name.get_ref()).at(name.offset())).transpose()
    }

    /// The stack's own name for a channel whose name it does not know, if there is one.
    ///
    /// The stack knows the file's own classes only by their numbers. And a question may leave out
    /// the asker's `faction`, as in `army.enemy`, and write `self` for the asker's `class`.
    pub(super) fn spelt_out(
        &self,
        stack: &Stack,
        name: &str,
        faction: Option<Faction>,
        class: Option<Class>,
    ) -> Option<String> {
        if !name.contains('.') || check_length(name).is_err() || stack.resolve(name).is_ok() {
            return None;
        }
        let numbered = |word: &str| {
            let prefix = ["against-", "of-"].into_iter().find(|it| word.starts_with(it));
            let (prefix, rest) = word.split_at(prefix.map_or(0, str::len));
            let own = || self.classes.iter().position(|it| it == rest).filter(|&it| it > 2);
            let index = if rest == "self" { class.map(Class::index) } else { own() };
            index.map_or_else(|| word.into(), |index| format!("{prefix}{index}"))
        };
        // Only what follows the name of a layer is rewritten, and that name may hold dots too.
        let side = faction.and_then(|faction| self.factions.as_ref()?.name(faction));
        name.match_indices('.').find_map(|(dot, _)| {
            let channel: Vec<_> = name[dot + 1..].split('.').map(numbered).collect();
            let (layer, channel) = (&name[..dot], channel.join("."));
            let with_side = side.map(|side| format!("{layer}.{side}.{channel}"));
            [Some(format!("{layer}.{channel}")), with_side]
                .into_iter()
                .flatten()
                .find(|candidate| stack.resolve(candidate).is_ok())
        })
    }

    pub(crate) fn layer(&self, stack: &Stack, name: &str) -> Result<LayerRef, String> {
        check_length(name)?;
        let spelt_out = self.spelt_out(stack, name, None, None);
        stack.resolve(spelt_out.as_deref().unwrap_or(name)).map_err(|_| {
            let names = || stack.entries().iter().map(|entry| entry.name());
            let channel = |layer| Some((layer, name.strip_prefix(layer)?.strip_prefix('.')?));
            match names().find_map(channel) {
                Some((layer, channel)) => {
                    let near = self.near_channel(stack, layer, channel);
                    let advice = suggest::did_you_mean(near.as_deref().as_slice());
                    format!("layer `{layer}` has no channel `{channel}`{advice}")
                }
                None if !suggest::nearest(name, names()).is_empty() => {
                    suggest::unknown("layer", name, names())
                }
                None => suggest::unknown("layer", name.split('.').next().unwrap_or(name), names()),
            }
        })
    }

    /// A channel of this layer that is near to one that it lacks. Each word is corrected by those
    /// that the stock layers use. Other layers cannot say what theirs are, so slips are tried too.
    fn near_channel(&self, stack: &Stack, layer: &str, channel: &str) -> Option<String> {
        let sides = self.factions.iter().flat_map(|all| all.iter().filter_map(|it| all.name(it)));
        let classes = self.classes.iter().map(String::as_str).chain(["self"]);
        let with_prefixes =
            |class| ["", "against-", "of-"].map(|prefix| format!("{prefix}{class}"));
        let mut words: Vec<_> = classes.flat_map(with_prefixes).collect();
        words.extend(sides.chain(CHANNEL_WORDS).map(String::from));
        let corrected = |word| {
            suggest::nearest(word, words.iter().map(String::as_str))
                .first()
                .copied()
                .unwrap_or(word)
        };
        let corrected = channel.split('.').map(corrected).collect::<Vec<_>>().join(".");
        let exists = |channel: &String| {
            let name = format!("{layer}.{channel}");
            let side = self.factions.as_ref().map(|_| Faction(0));
            stack.resolve(&name).is_ok()
                || self.spelt_out(stack, &name, side, Some(Class::WALKING)).is_some()
        };
        if exists(&channel.into()) {
            // It lacks only a faction, which a layer has no asker to take from.
            let side = self.factions.as_ref()?.name(Faction(0))?;
            return Some(format!("{side}.{channel}")).filter(exists);
        }
        std::iter::once(corrected).chain(suggest::slips(channel)).find(exists)
    }

    pub(super) fn named_layer(
        &self,
        stack: &Stack,
        name: &Spanned<String>,
    ) -> Result<LayerRef, Fault> {
        self.layer(stack, name.get_ref()).at(name.offset())
    }

    pub(super) fn weights(
        &self,
        stack: &Stack,
        written: &BTreeMap<Spanned<String>, Spanned<f32>>,
    ) -> Result<Weights, Fault> {
        let weigh = |(name, weight): (&Spanned<String>, &Spanned<f32>)| match *weight.get_ref() {
            number if number.is_finite() => Ok((self.named_layer(stack, name)?, number)),
            other => {
                Err(format!("a weight must be a finite number, not {other}")).at(weight.offset())
            }
        };
        written.iter().map(weigh).collect()
    }

    pub(super) fn recipe(
        &self,
        stack: &Stack,
        written: &Spanned<WrittenRecipe>,
    ) -> Result<Recipe, Fault> {
        let mut names = written.get_ref().names();
        names.try_for_each(|name| self.layer(stack, name).map(drop)).at(written.offset())?;
        written.get_ref().resolve(stack).at(written.offset())
    }
}
