//! Where the sources of any layer stand.

use std::collections::BTreeMap;
use std::fmt::Display;

use defilade::maps::Object;
use defilade::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::Builder;
use super::budget::Tally;
use super::values::{self, Placed, Position};
use crate::failure::{At, Fault};
use crate::suggest;

const MAX_SOURCES: usize = 200_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a source, such as { at = [1, 2], template = \"gun\" }")]
pub(super) struct WrittenSource {
    at: Option<Spanned<Position>>,
    objects: Option<Spanned<String>>,
    template: Spanned<String>,
    #[serde(default = "values::one")]
    strength: f32,
}

impl Builder {
    /// Passes each source, with its template, to a layer.
    pub(super) fn stamp<V, E: Display>(
        &mut self,
        sources: &[Spanned<WrittenSource>],
        mut insert: impl FnMut(Source) -> Result<V, E>,
    ) -> Result<(), Fault> {
        let mut tally = Tally::default();
        for source in sources {
            let WrittenSource { at, objects, template, strength } = source.get_ref();
            for at in self.places(at, objects, source.offset())? {
                let placed =
                    Source::new(self.templates.get(template)?, at).with_strength(*strength);
                self.budget.stamp(&mut tally, template.get_ref(), placed).at(source.offset())?;
                insert(placed).at(source.offset())?;
            }
        }
        Ok(())
    }

    /// Where a source stands: at one position, or on each Tiled object of a class.
    pub(super) fn places(
        &mut self,
        at: &Option<Spanned<Position>>,
        class: &Option<Spanned<String>>,
        offset: usize,
    ) -> Result<Vec<[i32; 2]>, Fault> {
        let places = match (at, class) {
            (Some(at), None) => vec![values::locate(self.terrain.grid(), at)?],
            (None, Some(class)) => self.objects.of_class(class.get_ref()).at(class.offset())?,
            (None, None) => return Err(Fault::new(offset, "missing key `at`")),
            _ => return Err(Fault::new(offset, "give either `at` or `objects`")),
        };
        self.sources.extend(&places);
        if self.sources.len() > MAX_SOURCES {
            return Err(Fault::new(
                offset,
                format!("the sources are over the limit of {MAX_SOURCES}"),
            ));
        }
        Ok(places)
    }
}

/// An id, and a position unless it is off the map.
type Standing = (u32, Option<[i32; 2]>);

/// A Tiled map's objects, by class.
pub(super) struct Objects(BTreeMap<String, Vec<Standing>>);

impl Objects {
    pub(super) fn new(objects: &[Object]) -> Self {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for object in objects {
            classes
                .entry(object.class().into())
                .or_default()
                .push((object.id(), object.position()));
        }
        Self(classes)
    }

    fn of_class(&self, class: &str) -> Result<Vec<[i32; 2]>, String> {
        let known = self.0.keys().map(String::as_str);
        let unknown = || suggest::unknown("class of Tiled object", class, known);
        let off = |id| format!("the object with id {id} is off the map");
        let objects = self.0.get(class).ok_or_else(unknown)?;
        objects.iter().map(|&(id, at)| at.ok_or_else(|| off(id))).collect()
    }
}
