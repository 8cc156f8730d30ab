//! The values that the heat map shows, and the answers that are drawn on top.

use std::borrow::Cow;
use std::error::Error;

use defilade::prelude::*;

use crate::answer::Answer;
use crate::scenario::{self, Query, Question, Scenario, Scope, Scoring};
use crate::suggest;

pub(crate) struct Backdrop<'a> {
    title: String,
    values: Option<Cow<'a, Field>>,
}

impl<'a> Backdrop<'a> {
    /// The named query or layer; or else the first query with values, or the first layer.
    pub(crate) fn choose(
        scenario: &'a Scenario,
        answers: &'a [Answer],
        name: Option<&str>,
    ) -> Result<Self, Box<dyn Error>> {
        let Scenario { stack, queries, .. } = scenario;
        let is_wanted = |query: &Query| name.is_none_or(|name| query.name == name);
        for (query, answer) in queries.iter().zip(answers).filter(|(query, _)| is_wanted(query)) {
            let (what, values) = match (&query.question, answer) {
                (_, Answer::Values(field)) => ("values", Cow::Borrowed(field)),
                (_, Answer::Distances(field)) => ("distances", Cow::Borrowed(field)),
                (Question::Best(best), _) => {
                    let asker = match best.scope {
                        Scope::Map(asker) => asker,
                        Scope::Disc(from, _) | Scope::Walk(from, _) => Some(from),
                    };
                    ("scores", Cow::Owned(scenario.scores(&best.scoring, asker)?))
                }
                (Question::Path { avoid, .. }, _) if !avoid.is_empty() => {
                    ("danger", Cow::Owned(scenario.scores(&Scoring::Weights(avoid.clone()), None)?))
                }
                _ if name.is_some() => return Ok(Self { title: query.name.clone(), values: None }),
                _ => continue,
            };
            return Ok(Self { title: format!("{}: {what}", query.name), values: Some(values) });
        }
        let layers = stack.entries().iter().map(|entry| entry.name());
        let Some(name) = name.or(layers.clone().next()) else {
            return Ok(Self { title: "map".into(), values: None });
        };
        let layer = scenario::layer(stack, name).map_err(|_| {
            let known = queries.iter().map(|query| &*query.name).chain(layers);
            format!("--show: {}", suggest::unknown("query or layer", name, known))
        })?;
        let values = scenario.scores(&Scoring::Weights(vec![(layer, 1.0)]), None)?;
        Ok(Self { title: name.into(), values: Some(Cow::Owned(values)) })
    }

    pub(crate) fn heat(&'a self, scenario: &'a Scenario, answers: &[Answer]) -> Heat<'a> {
        let values = self.values.as_deref().map_or(Mix::new(), Mix::from);
        let mut heat = Heat::new(&scenario.terrain, values).with_title(&self.title);
        let mut has_route = false;
        for (query, answer) in scenario.queries.iter().zip(answers) {
            let name = query.name.as_str();
            heat = match answer {
                Answer::Best(spots, _) => heat.with_chosen(spots.iter().map(|spot| spot.at)),
                Answer::Path(Ok(route)) if std::mem::replace(&mut has_route, true) => {
                    heat.with_trail('"', name, route.positions())
                }
                Answer::Path(Ok(route)) => heat.with_route(route.positions()),
                Answer::Visible(cells) => heat.with_area('+', name, cells),
                Answer::Chokes(regions) => {
                    heat.with_area('=', name, regions.chokes().flat_map(|choke| choke.positions()))
                }
                _ => heat,
            };
        }
        heat.with_sources(&scenario.sources)
    }
}
