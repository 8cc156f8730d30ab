//! The values that the heat map shows, and the answers that are drawn on top.

use std::borrow::Cow;

use defilade::prelude::*;
use defilade_scenario::{Answer, Asker, Board, Outcome};

use crate::failure::Failure;

/// What else a picture shows.
#[derive(clap::Args)]
#[command(next_help_heading = "Pictures")]
pub(crate) struct Marks {
    /// Show the area that the drawn query asks about
    #[arg(long)]
    area: bool,
    /// Number the columns and rows
    #[arg(long)]
    coordinates: bool,
    /// Show what the ground costs
    #[arg(long)]
    costs: bool,
    /// Show tolls, barriers and portals. Thin walls and doors always show
    #[arg(long)]
    edges: bool,
    /// Show the order of the drawn query's chosen cells
    #[arg(long)]
    ranks: bool,
    /// Keep negative numbers apart in text
    #[arg(long)]
    spacing: bool,
}

pub(crate) struct Backdrop<'a> {
    title: String,
    values: Option<Cow<'a, Field>>,
    /// The query that it is of, if it is of one.
    query: Option<&'a str>,
    /// Whether it is a layer that was asked for by name, so that nothing is to hide it.
    is_bare: bool,
}

impl<'a> Backdrop<'a> {
    /// The named query or layer; or else the first query with values, or the first layer.
    pub(crate) fn choose(
        board: &Board,
        outcomes: &'a [Outcome],
        name: Option<&str>,
    ) -> Result<Self, Failure> {
        for outcome in outcomes.iter().filter(|it| name.is_none_or(|name| it.name == name)) {
            let (what, values) = board.backdrop(outcome.name, &outcome.answer)?;
            let title = match values {
                Some(_) => format!("{}: {what}", outcome.name),
                None if name.is_some() => outcome.name.into(),
                None => continue,
            };
            return Ok(Self { title, values, query: Some(outcome.name), is_bare: false });
        }
        let layers = board.stack().entries().iter().map(|entry| entry.name());
        let Some(layer) = name.or(layers.clone().next()) else {
            return Ok(Self { title: "map".into(), values: None, query: None, is_bare: false });
        };
        let view = board.view(layer).map_err(|error| {
            let is_channel =
                |known| layer.strip_prefix(known).is_some_and(|it: &str| it.starts_with('.'));
            let cause = match layers.clone().any(is_channel) {
                true => error.cause(),
                false => defilade_scenario::unknown(
                    "query or layer",
                    layer,
                    board.questions().chain(layers),
                ),
            };
            Failure::of_file(board.rules().path(), format!("--show: {cause}"))
        })?;
        let grid = board.terrain().grid();
        let values =
            Field::from_fn(grid, |at| grid.cell(at).map_or(f32::NAN, |cell| view.get(cell)));
        Ok(Self {
            title: layer.into(),
            values: Some(Cow::Owned(values)),
            query: None,
            is_bare: name.is_some(),
        })
    }

    pub(crate) fn heat(
        &'a self,
        board: &'a Board,
        outcomes: &[Outcome],
        marks: &Marks,
    ) -> Result<Heat<'a>, Failure> {
        let values = self.values.as_deref().map_or(Mix::new(), Mix::from);
        let mut heat = Heat::new(board.terrain(), values).with_title(&self.title);
        let options = [
            (marks.coordinates, Heat::with_coordinates as fn(_) -> _),
            (marks.costs, Heat::with_costs),
            (marks.edges, Heat::with_edges),
            (marks.spacing, Heat::with_spacing),
        ];
        heat = options
            .into_iter()
            .filter(|(is_on, _)| *is_on)
            .fold(heat, |heat, (_, with)| with(heat));
        if self.is_bare {
            return Ok(heat);
        }
        for name in
            board.questions().filter(|&it| marks.area && self.query.is_none_or(|query| query == it))
        {
            if let Some(cells) = board.area(name, Asker::default())? {
                heat = heat.with_area('%', format!("area of {name}").as_str(), cells);
            }
        }
        // A picture has one ranking: that of the drawn query, or else of the first that chose cells.
        let choosers = || {
            outcomes.iter().filter(|it| marks.ranks && it.answer.spot().is_some()).map(|it| it.name)
        };
        let ranked = choosers().find(|&name| self.query == Some(name)).or(choosers().next());
        let mut has_route = false;
        for &Outcome { name, ref answer, .. } in outcomes {
            let chosen = answer.spots().unwrap_or_default().iter().map(|spot| spot.at);
            heat = match answer {
                Answer::Spot(_) | Answer::Spots(_) if ranked == Some(name) => {
                    heat.with_ranked(chosen)
                }
                Answer::Spot(_) | Answer::Spots(_) => heat.with_chosen(chosen),
                Answer::Route(route) if std::mem::replace(&mut has_route, true) => {
                    heat.with_trail('"', name, route.positions())
                }
                Answer::Route(route) => heat.with_route(route.positions()),
                Answer::Visible(cells) | Answer::Cells(cells) => heat.with_area('+', name, cells),
                Answer::Moves(stops) => heat.with_area('+', name, stops.iter().map(|stop| stop.at)),
                Answer::Wall(wall) => {
                    heat.with_area('=', name, wall.buildings.iter().flat_map(|it| it.positions()))
                }
                Answer::Site(Some((site, _))) => heat.with_area('=', name, site.positions()),
                Answer::Places(places) => {
                    let grid = board.terrain().grid();
                    heat.with_chosen(
                        places.iter().filter_map(|&(_, point)| grid.position_at(point)),
                    )
                }
                Answer::Lines(lines) => {
                    lines.iter().fold(heat, |heat, line| heat.with_line(name, line))
                }
                Answer::Chokes(regions) => {
                    heat.with_area('=', name, regions.chokes().flat_map(|choke| choke.positions()))
                }
                _ => heat,
            };
            if let Some(points) = answer.route().map(Route::points).filter(|it| !it.is_empty()) {
                heat = heat.with_line(name, points);
            }
        }
        let units = board.units().filter_map(|unit| board.position(unit.id()));
        Ok(heat.with_sources(board.sources().iter().copied().chain(units)))
    }
}
