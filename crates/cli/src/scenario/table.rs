//! Takes a scenario's tables apart, keeping their places in the text.

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer, ValueDeserializer};

use super::terms::Terms;
use crate::failure::Fault;
use crate::suggest;

pub(super) struct Table<'t> {
    entries: DeTable<'t>,
    pub(super) offset: usize,
}

impl<'t> Table<'t> {
    pub(super) fn parse(text: &'t str) -> Result<Self, Fault> {
        Ok(Self { entries: DeTable::parse(text)?.into_inner(), offset: 0 })
    }

    fn of(value: Spanned<DeValue<'t>>) -> Result<Self, Fault> {
        let offset = value.span().start;
        match value.into_inner() {
            DeValue::Table(entries) => Ok(Self { entries, offset }),
            other => Err(Fault::new(offset, format!("expected a table, not {}", other.type_str()))),
        }
    }

    pub(super) fn terms(&self) -> Terms {
        Terms::of(&self.entries)
    }

    pub(super) fn allow_only(&self, known: &[&str]) -> Result<(), Fault> {
        match self.entries.keys().find(|key| !known.contains(&key.get_ref().as_ref())) {
            None => Ok(()),
            Some(key) => {
                let cause = suggest::unknown("key", key.get_ref(), known.iter().copied());
                Err(Fault::new(key.span().start, cause))
            }
        }
    }

    pub(super) fn take<V: Deserialize<'t>>(&mut self, key: &str) -> Result<Option<V>, Fault> {
        let Some(value) = self.entries.remove(key) else { return Ok(None) };
        let offset = value.span().start;
        let outcome = V::deserialize(ValueDeserializer::from(value));
        outcome
            .map(Some)
            .map_err(|it| Fault::new(offset, suggest::reworded(it.message())).under(key))
    }

    /// Takes the key that says what the others are. If it is missing, one of them may be a slip.
    pub(super) fn take_tag<V: Deserialize<'t>>(&mut self, key: &str) -> Result<V, Fault> {
        self.take(key)?.ok_or_else(|| {
            let is_slip = |other: &str| strsim::osa_distance(&other.to_lowercase(), key) <= 1;
            match self.entries.keys().find(|other| is_slip(other.get_ref())) {
                Some(slip) => {
                    Fault::new(slip.span().start, suggest::unknown("key", slip.get_ref(), [key]))
                }
                None => Fault::new(self.offset, format!("missing key `{key}`")),
            }
        })
    }

    /// Reads the table under a key, if there is one.
    pub(super) fn with_table<V>(
        &mut self,
        key: &str,
        read: impl FnOnce(Self) -> Result<V, Fault>,
    ) -> Result<Option<V>, Fault> {
        let outcome = self.entries.remove(key).map(|value| read(Self::of(value)?));
        outcome.transpose().map_err(|fault| fault.under(key))
    }

    /// Reads each `[key.name]`, in the order written.
    pub(super) fn for_each_named(
        &mut self,
        key: &str,
        mut read: impl FnMut(&str, Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let tables = self.with_table(key, |tables| Ok(tables.entries))?;
        let mut tables: Vec<_> = tables.into_iter().flatten().collect();
        tables.sort_by_key(|(name, _)| name.span().start);
        tables.into_iter().try_for_each(|(name, value)| {
            let outcome = Self::of(value).and_then(|table| read(name.get_ref(), table));
            outcome.map_err(|fault| fault.under(format!("{key}.{}", name.get_ref())))
        })
    }

    /// Reads all that is left.
    pub(super) fn read<V: Deserialize<'t>>(self) -> Result<V, Fault> {
        let table = Spanned::new(self.offset..self.offset, self.entries);
        Ok(V::deserialize(Deserializer::from(table))?)
    }
}
