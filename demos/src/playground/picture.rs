//! What is drawn of a run: the values of one question or layer, with the answers and pieces on top.

use std::collections::BTreeMap;
use std::fmt::Write;

use defilade::draw::{Scale, Shape};
use defilade::prelude::*;
use defilade_scenario::{Answer, Asker, Board, ScenarioError};

use super::{Position, Reply, Role, Run};
use crate::Color;
use crate::palette::{BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, WHITE, YELLOW};
use crate::scene::Overlay;
use crate::viewer::map::Map;
use crate::viewer::overlays::Named;

/// Over this many cells, a set has only its outline, and a flow field no arrows.
const MOST_MARKED: usize = 5000;
/// Only so many of a question's cells are marked, as each hides the value under it.
const MOST_SPOTS: usize = 200;

const ANSWER_COLORS: [Color; 4] = [GREEN, YELLOW, PURPLE, ORANGE];
/// A faction that is named for one of these colours gets it. The others take the rest in turn.
const FACTION_COLORS: [(&str, Color); 6] = [
    ("blue", BLUE),
    ("red", RED),
    ("green", GREEN),
    ("yellow", YELLOW),
    ("purple", PURPLE),
    ("orange", ORANGE),
];

/// Whose values colour the map.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Subject {
    Question(String),
    /// A layer or a channel. No answer is drawn over it.
    Layer(String),
}

impl Subject {
    /// The first question, or else the first layer.
    pub(super) fn first(board: &Board) -> Option<Self> {
        let layer = || board.stack().entries().first().map(|it| Self::Layer(it.name().into()));
        board.questions().next().map(|name| Self::Question(name.into())).or_else(layer)
    }

    pub(super) fn is_on(&self, board: &Board) -> bool {
        match self {
            Self::Question(name) => board.questions().any(|it| it == name),
            Self::Layer(name) => board.view(name).is_ok(),
        }
    }
}

pub(super) struct Picture {
    pub(super) title: String,
    pub(super) map: Map,
    pub(super) overlays: Vec<Named<String>>,
}

impl Picture {
    pub(super) fn new(run: &Run, subject: Option<&Subject>) -> Self {
        let (board, terrain) = (&run.board, run.board.terrain());
        let (title, values) = match backdrop(run, subject) {
            Ok(Some(found)) => found,
            Ok(None) => ("map".into(), Field::new(terrain.grid().frame())),
            Err(error) => (error.cause(), Field::new(terrain.grid().frame())),
        };
        let cells = values.values().iter().zip(terrain.costs(Class::WALKING));
        let scale = Scale::covering(cells.filter(|it| it.1.is_finite()).map(|it| *it.0));
        let map = Map::new(terrain, Class::WALKING, values, scale, true);
        let mut picture = Self { title, map, overlays: Vec::new() };
        // Sources go first, as the best cell is often a source's own.
        let sources = board.sources().iter().map(|&at| terrain.grid().center_of(at)).collect();
        picture.mark("source", INK, Shape::Diamond, 0.4, sources);
        let question = match subject {
            Some(Subject::Question(name)) => Some(name.as_str()),
            _ => None,
        };
        if let Some(name) = question {
            if let Ok(Some(cells)) = board.area(name, Asker::default()) {
                picture.outline(terrain.grid(), &format!("area of {name}"), INK, 0.4, cells);
            }
            for (index, reply) in run.replies.iter().enumerate().rev() {
                picture.add_answer(terrain.grid(), reply, answer_color(index), reply.name == name);
            }
        }
        picture.add_pieces(run, question);
        picture
    }

    fn add(&mut self, name: &str, color: Color, overlay: Overlay) {
        self.overlays.push(((name.into(), color), overlay));
    }

    fn mark(&mut self, name: &str, color: Color, shape: Shape, radius: f32, points: Vec<[f32; 2]>) {
        if !points.is_empty() {
            self.add(name, color, Overlay::Tokens { shape, radius, points });
        }
    }

    fn outline(
        &mut self,
        grid: &Grid,
        name: &str,
        color: Color,
        weight: f32,
        cells: Vec<Position>,
    ) {
        let ends = grid.border(cells).edges().iter().map(|edge| [edge.from, edge.to]).collect();
        self.add(name, color, Overlay::Edges { weight, ends });
    }

    fn add_answer(&mut self, grid: &Grid, reply: &Reply, color: Color, is_shown: bool) {
        let name = &reply.name;
        let cells: Vec<_> = match &reply.answer {
            Answer::Visible(cells) | Answer::Cells(cells) => cells.clone(),
            Answer::Moves(stops) => stops.iter().map(|stop| stop.at).collect(),
            Answer::Wall(wall) => wall.buildings.iter().flat_map(|it| it.positions()).collect(),
            Answer::Chokes(regions) => {
                regions.chokes().flat_map(|it| it.positions()).copied().collect()
            }
            _ => Vec::new(),
        };
        if is_shown && cells.len() <= MOST_MARKED {
            self.add("", color, Overlay::Shade { opacity: 0.25, cells: cells.clone() });
        }
        if !cells.is_empty() {
            self.outline(grid, name, color, 0.8, cells);
        }
        match &reply.answer {
            Answer::Route(route) if !route.points().is_empty() => {
                self.add(name, color, Overlay::Line(route.points().to_vec()));
            }
            Answer::Route(route) => {
                // A jump, by a portal, stairs or a seam, gets no line.
                let is_step =
                    |a: &Position, b: &Position| (0..2).all(|it| a[it].abs_diff(b[it]) < 2);
                for piece in route.positions().chunk_by(is_step) {
                    self.add(name, color, Overlay::Route(piece.to_vec()));
                }
            }
            Answer::Lines(lines) => {
                lines.iter().for_each(|line| self.add(name, color, Overlay::Line(line.clone())));
            }
            Answer::LineOfFire { line: Some(ends), .. } => {
                self.add(name, color, Overlay::Line(ends.map(|at| grid.center_of(at)).into()));
            }
            Answer::Flow(flow) if is_shown && grid.frame().area() <= MOST_MARKED => {
                let steps =
                    grid.positions().into_iter().filter_map(|at| Some([at, flow.next(at)?]));
                self.add("", INK, Overlay::Arrows(steps.collect()));
            }
            answer => {
                let spots = answer.spots().unwrap_or_default().iter().take(MOST_SPOTS);
                self.mark(
                    name,
                    color,
                    Shape::Star,
                    0.5,
                    spots.map(|it| grid.center_of(it.at)).collect(),
                );
            }
        }
    }

    fn add_pieces(&mut self, run: &Run, question: Option<&str>) {
        let (board, grid) = (&run.board, run.board.terrain().grid());
        let centers = |role| {
            let pieces = run.pieces.iter().filter(move |piece| piece.role == role);
            Vec::from_iter(pieces.filter_map(|piece| Some(grid.center_of(piece.at(board)?))))
        };

        self.mark("target", WHITE, Shape::Square, 0.3, centers(Role::Target));

        let asking = run.asking_units.iter().filter(|it| question.is_none_or(|name| it.0 == name));
        let rings = asking.filter_map(|it| Some(grid.center_of(board.position(it.1)?)));
        let askers = rings.chain(centers(Role::Asker)).collect();
        self.mark("asker", WHITE, Shape::Circle, 0.66, askers);
        self.mark("", INK, Shape::Circle, 0.28, centers(Role::Asker));

        let mut sides = BTreeMap::<_, Vec<_>>::new();
        for unit in board.units() {
            let center = || board.position(unit.id()).map(|at| grid.center_of(at));
            sides.entry(unit.faction()).or_default().extend(unit.point().or_else(center));
        }
        let spare = FACTION_COLORS.iter().filter(|it| !sides.contains_key(&Some(it.0)));
        let mut spare = Vec::from_iter(spare.map(|it| it.1)).into_iter();
        for (faction, points) in sides {
            let own = FACTION_COLORS.iter().find(|it| Some(it.0) == faction).map(|it| it.1);
            let color = own.or_else(|| spare.next()).unwrap_or(GREY);
            self.mark(faction.unwrap_or("unit"), color, Shape::Circle, 0.42, points);
        }
    }

    /// Each step of a cell's score if the subject has steps, and otherwise each layer's value there.
    pub(super) fn explain(&self, board: &Board, subject: Option<&Subject>, at: Position) -> String {
        let (terrain, written) = (board.terrain(), board.coordinates().written(at));
        if let Some(Subject::Question(name)) = subject
            && let Ok(Some(steps)) = board.explain(name, Asker::default(), at)
        {
            return steps.to_string().replacen(&format!("{at:?}"), &written.to_string(), 1);
        }
        let Some((cell, tile)) = terrain.grid().cell(at).zip(terrain.get(at)) else {
            return String::new();
        };
        let mut text = match tile.cost(Class::WALKING) {
            f32::INFINITY => format!("{written} cannot be walked on"),
            cost => format!("{written} costs {cost} to walk on"),
        };
        if tile.height() != 0 {
            _ = write!(text, ", at a height of {}", tile.height());
        }
        let layers = board.stack().entries().iter().map(|entry| entry.name());
        let values = layers.filter_map(|name| Some((name, board.view(name).ok()?.get(cell))));
        let shown = subject.map(|_| (&*self.title, self.map.values.get(cell)));
        for (name, value) in shown.into_iter().chain(values.filter(|it| it.0 != self.title)) {
            _ = match value.is_nan() {
                true => write!(text, "\n  {name:24} {:>10}", "none"),
                false => write!(text, "\n  {name:24} {value:>10.3}"),
            };
        }
        text
    }
}

/// The colour of the answer to the question at this place in the file.
pub(super) fn answer_color(index: usize) -> Color {
    ANSWER_COLORS[index % ANSWER_COLORS.len()]
}

/// The subject's values, and their title. A question that has none takes the first layer's.
fn backdrop(
    run: &Run,
    subject: Option<&Subject>,
) -> Result<Option<(String, Field)>, ScenarioError> {
    let (board, grid) = (&run.board, run.board.terrain().grid());
    if let Some(Subject::Question(name)) = subject
        && let Some(reply) = run.replies.iter().find(|reply| reply.name == *name)
        && let (what, Some(values)) = board.backdrop(name, &reply.answer)?
    {
        return Ok(Some((format!("{what} of {name}"), values.into_owned())));
    }
    let name = match (subject, board.stack().entries().first()) {
        (Some(Subject::Layer(name)), _) => name,
        (_, Some(first)) => first.name(),
        _ => return Ok(None),
    };
    let (view, mut field) = (board.view(name)?, Field::new(grid.frame()));
    let values = field.edit_all();
    grid.frame().runs().for_each(|run| view.write(run, &mut values[run.range()]));
    Ok(Some((name.into(), field)))
}
