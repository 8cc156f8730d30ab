//! The default properties of custom classes, which Tiled keeps in a `.tiled-project` file.
//!
//! A map or a tileset saves only the members of a class that were changed from their defaults, and
//! does not name its project. So unless the reader names one, it is looked for beside and above
//! the map.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tiled::PropertyValue;

use crate::budget::{Budget, check_depth, weight};
use crate::error::quoted;
use crate::file::{Files, content};
use crate::json::JsonFile;
use crate::{Cause, MapError, Properties, Reader, Value};

/// The members of each class, by its name.
#[derive(Default)]
pub(super) struct Classes(BTreeMap<String, Vec<Member>>);

struct Member {
    name: String,
    /// If it is of a class itself, this holds only what differs from that class's defaults.
    value: Value,
    /// The name of its custom type, which may be empty.
    type_name: String,
}

impl Classes {
    /// The classes of the project that the map at `path` belongs to, if there is one.
    pub(super) fn find(
        path: &Path,
        files: &mut Files<'_>,
        reader: &Reader,
        budget: &mut Budget,
    ) -> Result<Option<Self>, MapError> {
        let may_search = files.is_disk;
        let mut read = |project: &Path| files.parse(project, |text, _| Self::parse(text, budget));
        if let Some(project) = &reader.project {
            return read(project).map(Some);
        }
        let project = if may_search { nearest_project(path) } else { Ok(None) };
        match project
            .map_err(MapError::from)
            .and_then(|found| found.as_deref().map(read).transpose())
        {
            // Nobody asked for this project, so it may stop a map only if the terrain depends on it.
            Err(_) if reader.rules.properties().next().is_none() => Ok(None),
            outcome => outcome,
        }
    }

    /// The properties of something of this class. `owners` are its own and then those that it
    /// inherits, and each outranks the next. The class's defaults come last.
    pub(super) fn properties(
        &self,
        class: &str,
        owners: &[&tiled::Properties],
        budget: &mut Budget,
    ) -> Result<Properties, Cause> {
        let mut all = Vec::new();
        for (nth, owner) in owners.iter().enumerate() {
            for (name, written) in *owner {
                let mut value = convert(written);
                if nth > 0 {
                    budget.spend_elements(weight(name.len()) - 1 + value.weight())?;
                }
                if let PropertyValue::ClassValue { property_type, .. } = written {
                    value = overlay(Value::Class(self.defaults(property_type, 0, budget)?), value);
                }
                all.push((name.clone(), value));
            }
        }
        all.extend(self.defaults(class, 0, budget)?.into_entries());
        Ok(Properties::new(all))
    }

    fn defaults(
        &self,
        class: &str,
        depth: usize,
        budget: &mut Budget,
    ) -> Result<Properties, Cause> {
        check_depth(depth)?;
        let mut all = Vec::new();
        for Member { name, value, type_name } in self.0.get(class).into_iter().flatten() {
            budget.spend_elements(weight(name.len()) - 1 + value.weight())?;
            let mut value = value.clone();
            if matches!(value, Value::Class(_)) {
                value = overlay(Value::Class(self.defaults(type_name, depth + 1, budget)?), value);
            }
            all.push((name.clone(), value));
        }
        Ok(Properties::new(all))
    }

    fn parse(text: &str, budget: &mut Budget) -> Result<Self, MapError> {
        budget.spend_bytes(text.len())?;
        let mut classes = BTreeMap::new();
        JsonFile::parse(content(text)?)?.root()?.for_each("propertyTypes", |class| {
            let (name, mut members) = (class.string("name")?, Vec::new());
            budget.spend_elements(weight(name.len())).map_err(|cause| class.whole.error(cause))?;
            class.for_each("members", |member| {
                let Some(value) = member.get("value") else { return Ok(()) };
                let blank = match member.string("type")?.as_str() {
                    "float" => Value::Float(0.0),
                    "object" => Value::Object(0),
                    _ => Value::Int(0),
                };
                let (name, type_name) = (member.string("name")?, member.string("propertyType")?);
                let value = value.property(budget)?.map(|value| overlay(blank, value));
                members.extend(value.map(|value| Member { name, value, type_name }));
                Ok(())
            })?;
            if !name.is_empty() {
                classes.insert(name, members);
            }
            Ok(())
        })?;
        Ok(Self(classes))
    }
}

/// The project file in the nearest folder that has one, from the map's own upward.
fn nearest_project(map: &Path) -> Result<Option<PathBuf>, Cause> {
    let map = map.canonicalize().map_err(Cause::Io)?;
    for folder in map.ancestors().skip(1) {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let is_project = |path: &PathBuf| {
            // macOS leaves a hidden `._` twin beside each file that it copies to another system.
            let is_hidden =
                path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            !is_hidden
                && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("tiled-project"))
        };
        let mut projects: Vec<_> = paths.filter(is_project).collect();
        projects.sort();
        if let [first, second, ..] = &projects[..] {
            let [first, second] = [first, second]
                .map(|path| quoted(&path.file_name().unwrap_or_default().to_string_lossy()));
            return Err(Cause::Unsupported(format!(
                "its classes could be those of {first} or of {second}: name one as the project"
            )));
        }
        if !projects.is_empty() {
            return Ok(projects.pop());
        }
    }
    Ok(None)
}

/// `value`, with the members that it lacks taken from `default`. JSON does not say whether a whole
/// number in a class is an `int`, a `float` or an object's id, so the default's type decides.
fn overlay(default: Value, value: Value) -> Value {
    match (default, value) {
        (Value::Class(defaults), Value::Class(members)) => {
            let mut defaults: BTreeMap<_, _> = defaults.into_entries().collect();
            let merge = |(name, member)| match defaults.remove(&name) {
                Some(default) => (name, overlay(default, member)),
                None => (name, member),
            };
            let merged: Vec<_> = members.into_entries().map(merge).collect();
            Value::Class(Properties::new(merged.into_iter().chain(defaults)))
        }
        (Value::Float(_), Value::Int(number)) => Value::Float(number as f32),
        (Value::Object(_), Value::Int(id)) => Value::Object(id.unsigned_abs()),
        (_, value) => value,
    }
}

fn convert(value: &PropertyValue) -> Value {
    match value {
        PropertyValue::BoolValue(flag) => Value::Bool(*flag),
        PropertyValue::IntValue(number) => Value::Int(*number),
        PropertyValue::FloatValue(number) => Value::Float(*number),
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => {
            Value::Text(text.clone())
        }
        PropertyValue::ColorValue(tiled::Color { alpha, red, green, blue }) => {
            Value::Text(format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}"))
        }
        PropertyValue::ObjectValue(id) => Value::Object(*id),
        PropertyValue::ListValue(items) => Value::List(items.iter().map(convert).collect()),
        PropertyValue::ClassValue { properties, .. } => {
            let members = properties.iter().map(|(name, member)| (name.clone(), convert(member)));
            Value::Class(Properties::new(members))
        }
    }
}
