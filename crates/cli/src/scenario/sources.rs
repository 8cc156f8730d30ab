//! Where the sources of any layer stand.

use std::collections::BTreeSet;
use std::fmt::Display;

use defilade::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::Builder;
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
        for source in sources {
            let WrittenSource { at, objects, template, strength } = source.get_ref();
            for at in self.places(at, objects, source.offset())? {
                let template = self.templates.get(template)?;
                self.budget.source(template).at(source.offset())?;
                insert(Source::new(template, at).with_strength(*strength)).at(source.offset())?;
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
            (None, Some(class)) => self.objects_of(class.get_ref()).at(class.offset())?,
            (None, None) => return Err(Fault::new(offset, "missing key `at`")),
            _ => return Err(Fault::new(offset, "give either `at` or `objects`")),
        };
        self.sources.extend(&places);
        if self.sources.len() > MAX_SOURCES {
            return Err(Fault::new(offset, format!("there are over {} sources", MAX_SOURCES)));
        }
        Ok(places)
    }

    fn objects_of(&self, class: &str) -> Result<Vec<[i32; 2]>, String> {
        let mut objects = self.objects.iter().filter(|object| object.class() == class).peekable();
        if objects.peek().is_none() {
            let known: BTreeSet<_> = self.objects.iter().map(|object| object.class()).collect();
            return Err(suggest::unknown("class of Tiled object", class, known));
        }
        let off = |id| format!("the object with id {id} is off the map");
        objects.map(|object| object.position().ok_or_else(|| off(object.id()))).collect()
    }
}
