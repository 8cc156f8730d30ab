//! Measures the weights and recipes in a table, for the budget.

use std::collections::BTreeSet;

use toml::de::DeValue;

use super::table::Table;

/// The keys that name layers to read.
const KEYS: [&str; 20] = [
    "avoid",
    "crowd",
    "danger",
    "shooters",
    "exposure",
    "filters",
    "friends",
    "influence",
    "moves",
    "of",
    "ours",
    "recipe",
    "resources",
    "risk",
    "sides",
    "theirs",
    "threat",
    "unseen_for",
    "weights",
    "worth",
];

#[derive(Default)]
pub(super) struct Terms {
    /// Names and numbers. Each is at most one pass over the map.
    pub(super) count: u64,
    /// How deep the lists nest.
    pub(super) depth: u64,
    /// The terms that walk or look.
    pub(super) traced: u64,
    /// The terms that draw lines of fire, and the longest radius that any term gives.
    pub(super) shots: u64,
    pub(super) longest_shot: f32,
    pub(super) channels: BTreeSet<String>,
}

impl Terms {
    pub(super) fn of(table: &Table) -> Self {
        let mut terms = Self::default();
        KEYS.iter()
            .filter_map(|&key| table.entries.get(key))
            .for_each(|it| terms.add(it.get_ref(), 0));
        terms
    }

    /// The parser has bounded the depth.
    fn add(&mut self, value: &DeValue, depth: u64) {
        self.depth = self.depth.max(depth);
        match value {
            DeValue::Array(list) => list.iter().for_each(|it| self.add(it.get_ref(), depth + 1)),
            DeValue::Table(table) => {
                for (key, value) in table {
                    let reach = value.get_ref().as_str().filter(|_| key.get_ref() == "reach");
                    self.traced += u64::from(reach.is_some_and(|reach| reach != "direct"));
                    self.shots +=
                        u64::from(matches!(&**key.get_ref(), "shooters" | "shots" | "flanks"));
                    if key.get_ref() == "radius" {
                        let radius = super::table::parse(value.clone()).unwrap_or(0.0);
                        self.longest_shot = self.longest_shot.max(radius);
                    }
                    self.note(key.get_ref());
                    self.add(value.get_ref(), depth);
                }
            }
            other => {
                self.count += 1;
                self.note(other.as_str().unwrap_or(""));
            }
        }
    }

    fn note(&mut self, name: &str) {
        if name.contains('.') {
            self.channels.insert(name.into());
        }
    }
}

/// How many values a table holds, at any depth.
pub(super) fn size(table: &Table) -> u64 {
    fn of(value: &DeValue) -> u64 {
        match value {
            DeValue::Array(list) => 1 + list.iter().map(|it| of(it.get_ref())).sum::<u64>(),
            DeValue::Table(table) => 1 + table.values().map(|it| of(it.get_ref())).sum::<u64>(),
            _ => 1,
        }
    }
    table.entries.values().map(|value| of(value.get_ref())).sum()
}
