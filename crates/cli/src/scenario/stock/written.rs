//! The stock layers' tables, as they are written.

use std::collections::BTreeMap;

use defilade::grid::Class;
use serde::Deserialize;
use toml::Spanned;

use crate::scenario::values::{Length, Position, WrittenWeights, one};

type Name = Spanned<String>;
type At = Option<Spanned<Position>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sources<S> {
    #[serde(default = "Vec::new")]
    pub(super) sources: Vec<Spanned<S>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ClassName {
    Walking,
    Tracked,
    Flying,
}

impl From<ClassName> for Class {
    fn from(name: ClassName) -> Self {
        match name {
            ClassName::Walking => Self::WALKING,
            ClassName::Tracked => Self::TRACKED,
            ClassName::Flying => Self::FLYING,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Unit {
    pub(super) at: At,
    pub(super) objects: Option<Name>,
    pub(super) faction: Name,
    pub(super) template: Name,
    #[serde(default = "one")]
    pub(super) strength: f32,
    pub(super) class: Option<ClassName>,
    pub(super) targets: Option<Vec<ClassName>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Visibility {
    #[serde(default)]
    pub(super) sources: Vec<Spanned<Viewer>>,
    #[serde(default)]
    pub(super) shared: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Viewer {
    pub(super) at: At,
    pub(super) objects: Option<Name>,
    pub(super) faction: Name,
    pub(super) radius: Length,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Fog {
    pub(super) side: Name,
    pub(super) combat: Name,
    pub(super) visibility: Name,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BodyCount {
    #[serde(default)]
    pub(super) sources: Vec<Spanned<Death>>,
    pub(super) half_life: Option<Spanned<f32>>,
    pub(super) template: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Death {
    pub(super) at: At,
    pub(super) objects: Option<Name>,
    pub(super) faction: Name,
    #[serde(default = "one")]
    pub(super) strength: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Assets {
    #[serde(default)]
    pub(super) sources: Vec<Spanned<Asset>>,
    #[serde(default)]
    pub(super) danger: BTreeMap<Name, WrittenWeights>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Asset {
    pub(super) at: At,
    pub(super) objects: Option<Name>,
    pub(super) faction: Name,
    pub(super) template: Name,
    #[serde(default = "one")]
    pub(super) strength: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Occupant {
    pub(super) at: At,
    pub(super) objects: Option<Name>,
    pub(super) faction: Name,
}
