//! The `[templates.…]` tables.

use std::collections::BTreeMap;

use defilade::influence::TemplateError;
use defilade::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::table::Table;
use super::values::{Length, Placed};
use crate::failure::{At, Fault};
use crate::suggest;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    curve: Spanned<Curve>,
    radius: Length,
    reach: Option<ReachName>,
    after_move: Option<Length>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum ReachName {
    Direct,
    Walking,
    Sight,
}

#[derive(Default)]
pub(super) struct Templates(BTreeMap<String, Template>);

impl Templates {
    pub(super) fn add(&mut self, name: &str, table: Table) -> Result<(), Fault> {
        let written: Written = table.read()?;
        self.0.insert(name.into(), written.template().at(written.curve.offset())?);
        Ok(())
    }

    pub(super) fn get(&self, name: &Spanned<String>) -> Result<&Template, Fault> {
        let known = self.0.keys().map(String::as_str);
        let found = self.0.get(name.get_ref());
        found.ok_or_else(|| suggest::unknown("template", name.get_ref(), known)).at(name.offset())
    }
}

impl Written {
    fn template(&self) -> Result<Template, TemplateError> {
        let reach = match self.reach {
            None | Some(ReachName::Direct) => Reach::Direct,
            Some(ReachName::Walking) => Reach::Walking(Class::WALKING),
            Some(ReachName::Sight) => Reach::Sight,
        };
        let template =
            Template::new(self.curve.get_ref().clone(), self.radius.0)?.with_reach(reach);
        match self.after_move {
            Some(Length(budget)) => template.after_move(Class::WALKING, budget),
            None => Ok(template),
        }
    }
}
