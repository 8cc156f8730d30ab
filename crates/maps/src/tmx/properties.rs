//! Tiled's custom properties.

use tiled::PropertyValue;

use super::budget::weight;

/// The custom properties of a map or an object.
///
/// Tiled leaves a member of a custom class out of the map while it has its default value, so such
/// a member is not here.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties {
    /// Sorted by name.
    entries: Vec<(String, Value)>,
}

/// The value of a custom property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i32),
    /// A `float`.
    Float(f32),
    /// A `string`, or a `color` or `file` as it is written.
    Text(String),
    /// The [`id`](crate::Object::id) of an object, or 0 for none.
    Object(u32),
    /// A `list`.
    List(Vec<Value>),
    /// The members of a custom class.
    Class(Properties),
}

impl Properties {
    /// The property of this name. Dots lead into classes: `"Biome.move_cost"`.
    pub fn get(&self, name: &str) -> Option<&Value> {
        let own = |name: &str| {
            let place = self.entries.binary_search_by(|entry| entry.0.as_str().cmp(name));
            place.ok().map(|place| &self.entries[place].1)
        };
        own(name).or_else(|| {
            name.match_indices('.').find_map(|(dot, _)| match own(&name[..dot])? {
                Value::Class(members) => members.get(&name[dot + 1..]),
                _ => None,
            })
        })
    }

    /// Each name with its value, sorted by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> + Clone {
        self.entries.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Of two with one name, the first is kept.
    pub(super) fn new<'a>(all: impl IntoIterator<Item = (&'a String, &'a PropertyValue)>) -> Self {
        let mut entries: Vec<_> =
            all.into_iter().map(|(name, value)| (name.clone(), Value::new(value))).collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        Self { entries }
    }

    /// Adds each name that [`get`](Self::get) knows, but for those too long to type.
    pub(super) fn list_names(&self, prefix: &str, names: &mut Vec<String>) {
        for (name, value) in self.iter().filter(|(name, _)| prefix.len() + name.len() < 256) {
            names.push(format!("{prefix}{name}"));
            if let Value::Class(members) = value {
                members.list_names(&format!("{prefix}{name}."), names);
            }
        }
    }

    /// How many elements they count as.
    pub(super) fn weight(&self) -> usize {
        self.iter().map(|(name, value)| weight(name.len()) - 1 + value.weight()).sum()
    }
}

impl Value {
    /// A `bool`, or text that reads `true` or `false` in any letter case.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::Text(text) => text.trim().to_ascii_lowercase().parse().ok(),
            _ => None,
        }
    }

    /// An `int`, a `float`, or text that reads as a number, as in maps from before properties had
    /// types.
    pub fn as_f32(&self) -> Option<f32> {
        match self {
            Self::Int(number) => Some(*number as f32),
            Self::Float(number) => Some(*number),
            Self::Text(text) => text.trim().parse().ok(),
            _ => None,
        }
    }

    /// The text, if this is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    fn new(value: &PropertyValue) -> Self {
        match value {
            PropertyValue::BoolValue(flag) => Self::Bool(*flag),
            PropertyValue::IntValue(number) => Self::Int(*number),
            PropertyValue::FloatValue(number) => Self::Float(*number),
            PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => {
                Self::Text(text.clone())
            }
            PropertyValue::ColorValue(tiled::Color { alpha, red, green, blue }) => {
                Self::Text(format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}"))
            }
            PropertyValue::ObjectValue(id) => Self::Object(*id),
            PropertyValue::ListValue(items) => Self::List(items.iter().map(Self::new).collect()),
            PropertyValue::ClassValue { properties, .. } => {
                Self::Class(Properties::new(properties))
            }
        }
    }

    fn weight(&self) -> usize {
        match self {
            Self::Text(text) => weight(text.len()),
            Self::List(items) => 1 + items.iter().map(Self::weight).sum::<usize>(),
            Self::Class(members) => 1 + members.weight(),
            _ => 1,
        }
    }
}
