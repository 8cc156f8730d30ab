//! JSON that is read on demand, and in which every value knows its place in the file.
//!
//! A value is a slice of the text, which `serde_json` has checked. No tree is built, so what a reader
//! does not ask for takes no memory, and it can count each element against its limits as it goes.
//! An [`Outline`] says where values end, so that text is not scanned again for each level above it.

mod outline;

use std::borrow::Cow;
use std::str::FromStr;

use outline::Outline;
use serde::de::IgnoredAny;

use crate::budget::{Budget, weight};
use crate::error::{malformed, quoted};
use crate::{Cause, MapError, Properties, Value};

/// The most keys in an object that stands for one thing, such as a layer.
const MAX_KEYS: usize = 1024;

/// A whole file of sound JSON.
pub(crate) struct JsonFile<'a> {
    text: &'a str,
    outline: Outline,
}

/// One value.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    file: &'a JsonFile<'a>,
    /// The value as it is written: a slice of the file.
    pub(crate) text: &'a str,
}

/// An object whose keys are fixed by the format.
pub(crate) struct Record<'a> {
    pub(crate) whole: Json<'a>,
    /// A member that is `null` is left out.
    pub(crate) members: Vec<(Cow<'a, str>, Json<'a>)>,
}

impl<'a> JsonFile<'a> {
    /// Checks the nesting and the syntax.
    pub(crate) fn parse(text: &'a str) -> Result<Self, MapError> {
        let outline = Outline::new(text)?;
        serde_json::from_str::<IgnoredAny>(text).map_err(|error| {
            let place = format!(" at line {} column {}", error.line(), error.column());
            let cause = malformed(&format!("broken JSON: {error}").replace(&place, ""));
            let above = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let line_start: usize = above.map(str::len).sum();
            cause.at_byte(text, line_start + error.column().saturating_sub(1))
        })?;
        Ok(Self { text, outline })
    }

    /// The object that the file is.
    pub(crate) fn root(&self) -> Result<Record<'_>, MapError> {
        Json { file: self, text: self.text.trim_ascii() }.record()
    }
}

impl<'a> Json<'a> {
    /// How many bytes of the file come before the value.
    pub(crate) fn offset(self) -> usize {
        self.text.as_ptr().addr() - self.file.text.as_ptr().addr()
    }

    /// Places a fault at this value.
    pub(crate) fn error(self, cause: Cause) -> MapError {
        cause.at_byte(self.file.text, self.offset())
    }

    pub(crate) fn unexpected(self, expected: &str) -> MapError {
        let found = match self.text.as_bytes().first() {
            Some(b'{') => "an object".into(),
            Some(b'[') => "a list".into(),
            _ => quoted(self.text.trim_matches('"')),
        };
        self.error(Cause::expected(expected, found))
    }

    pub(crate) fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    pub(crate) fn is_list(self) -> bool {
        self.text.starts_with('[')
    }

    pub(crate) fn number<T: FromStr>(self, expected: &str) -> Result<T, MapError> {
        self.text.parse().map_err(|_| self.unexpected(expected))
    }

    pub(crate) fn string(self) -> Result<String, MapError> {
        serde_json::from_str(self.text).map_err(|_| self.unexpected("text"))
    }

    /// A string's contents, or a number or a flag as it is written.
    pub(crate) fn scalar(self) -> Result<Option<String>, MapError> {
        match self.text.as_bytes().first() {
            Some(b'"') => self.string().map(Some),
            Some(b'{' | b'[' | b'n') => Ok(None),
            _ => Ok(Some(self.text.into())),
        }
    }

    /// Visits each item of a list.
    pub(crate) fn for_each(
        self,
        visit: impl FnMut(Self) -> Result<(), MapError>,
    ) -> Result<(), MapError> {
        if !self.is_list() {
            return Err(self.unexpected("a list"));
        }
        self.children().try_for_each(visit)
    }

    /// Visits each key of an object, with its value.
    pub(crate) fn for_each_member(
        self,
        mut visit: impl FnMut(Cow<'a, str>, Self) -> Result<(), MapError>,
    ) -> Result<(), MapError> {
        if !self.is_object() {
            return Err(self.unexpected("an object"));
        }
        let mut children = self.children();
        while let Some((key, value)) = children.next().zip(children.next()) {
            visit(key.key()?, value)?;
        }
        Ok(())
    }

    pub(crate) fn record(self) -> Result<Record<'a>, MapError> {
        let mut members = Vec::new();
        self.for_each_member(|key, value| {
            if members.len() == MAX_KEYS {
                return Err(
                    value.error(Cause::Limit { what: "keys in an object", limit: MAX_KEYS })
                );
            }
            members.extend((value.text != "null").then_some((key, value)));
            Ok(())
        })?;
        Ok(Record { whole: self, members })
    }

    /// The value as a custom property, whose type is told from how it is written. `null` is none.
    pub(crate) fn property(self, budget: &mut Budget) -> Result<Option<Value>, MapError> {
        let spend = |budget: &mut Budget, bytes| {
            budget.spend_elements(weight(bytes)).map_err(|cause| self.error(cause))
        };
        spend(budget, if self.text.starts_with('"') { self.text.len() } else { 0 })?;
        Ok(Some(match self.text.as_bytes().first() {
            Some(b'n') => return Ok(None),
            Some(b't' | b'f') => Value::Bool(self.text == "true"),
            Some(b'"') => Value::Text(self.string()?),
            Some(b'[') => {
                let mut items = Vec::new();
                self.for_each(|item| item.property(budget).map(|item| items.extend(item)))?;
                Value::List(items)
            }
            Some(b'{') => {
                let mut members = Vec::new();
                self.for_each_member(|name, member| {
                    spend(budget, name.len())?;
                    members.extend(member.property(budget)?.map(|value| (name.into(), value)));
                    Ok(())
                })?;
                Value::Class(Properties::new(members))
            }
            _ => match self.text.parse() {
                Ok(whole) => Value::Int(whole),
                Err(_) => Value::Float(self.number("a number")?),
            },
        }))
    }

    /// The items of a list, or the keys and values of an object in turn.
    fn children(self) -> impl Iterator<Item = Self> {
        let (file, mut end) = (self.file, self.offset() + 1);
        std::iter::from_fn(move || {
            let span = file.outline.next_value(file.text.as_bytes(), end)?;
            end = span.end;
            Some(Self { file, text: &file.text[span] })
        })
    }

    fn key(self) -> Result<Cow<'a, str>, MapError> {
        if self.text.contains('\\') {
            self.string().map(Cow::Owned)
        } else {
            Ok(Cow::Borrowed(self.text.trim_matches('"')))
        }
    }
}

impl<'a> Record<'a> {
    pub(crate) fn get(&self, key: &str) -> Option<Json<'a>> {
        self.members.iter().find(|(name, _)| name == key).map(|&(_, value)| value)
    }

    pub(crate) fn required(&self, key: &str) -> Result<Json<'a>, MapError> {
        let missing = || self.whole.error(Cause::expected(format!("the key {key:?}"), "none"));
        self.get(key).ok_or_else(missing)
    }

    /// The text under a key, which is empty if there is none.
    pub(crate) fn string(&self, key: &str) -> Result<String, MapError> {
        self.get(key).map_or(Ok(String::new()), Json::string)
    }

    /// Visits each object in the list under a key, if there is one.
    pub(crate) fn for_each(
        &self,
        key: &str,
        mut visit: impl FnMut(Self) -> Result<(), MapError>,
    ) -> Result<(), MapError> {
        self.get(key).map_or(Ok(()), |list| list.for_each(|item| visit(item.record()?)))
    }
}
