//! A query as it is kept once read, with every name looked up.

use defilade::army::{Scouting, WallOff};
use defilade::graph::RegionOptions;
use defilade::layers::Faction;
use defilade::path::Mover;
use defilade::prelude::*;
use defilade::query::Term;

pub(crate) type Position = [i32; 2];
pub(crate) type Weights = Vec<(LayerRef, f32)>;

pub(crate) struct Query {
    pub(crate) name: String,
    /// Where it is written.
    pub(crate) offset: usize,
    pub(crate) asker: WrittenAsker,
    pub(crate) needs: Needs,
    /// The question for each faction and class of asker, where its names depend on those.
    pub(crate) variants: Vec<Question>,
    pub(crate) is_by_faction: bool,
    pub(crate) is_by_class: bool,
    /// The layers that it reads and leaves the asking unit out of.
    pub(crate) leaves_out_of: Vec<LayerRef>,
}

impl Query {
    #[inline]
    pub(crate) fn variant(&self, faction: Option<Faction>, class: Class) -> usize {
        let side = faction.filter(|_| self.is_by_faction).map_or(0, |it| usize::from(it.0));
        if self.is_by_class { side * Class::COUNT + class.index() } else { side }
    }
}

/// Who asks, as far as the file says.
#[derive(Default)]
pub(crate) struct WrittenAsker {
    /// The id of one of the file's own units.
    pub(crate) unit: Option<u64>,
    pub(crate) from: Option<Position>,
    pub(crate) faction: Option<Faction>,
    pub(crate) facing: f32,
    pub(crate) class: Option<Class>,
    pub(crate) bulk: Option<Bulk>,
    pub(crate) present: Option<Position>,
    pub(crate) target: Option<Position>,
}

/// How much room a mover takes.
#[derive(Clone, Copy)]
pub(crate) enum Bulk {
    Width(u32),
    Body { radius: f32, has_round_corners: bool },
}

impl Bulk {
    pub(crate) const POINT: Self = Self::Width(1);

    #[inline]
    pub(crate) fn mover(self, class: Class) -> Mover {
        match self {
            Self::Width(width) => Mover::new(class).with_width(width),
            Self::Body { radius, has_round_corners } => {
                Mover::new(class).with_radius(radius).with_round_corners(has_round_corners)
            }
        }
    }

    /// The side of a square of cells that covers it wherever it stands.
    pub(crate) fn span(self) -> u32 {
        match self {
            Self::Width(width) => width,
            Self::Body { radius, .. } => (2.0 * radius) as u32 + 2,
        }
    }
}

/// What a question cannot do without, each with the message for its lack. A file may leave these to
/// the game, so they are checked when the question is asked.
#[derive(Default)]
pub(crate) struct Needs {
    pub(crate) from: Option<&'static str>,
    pub(crate) target: Option<&'static str>,
    pub(crate) faction: Option<&'static str>,
}

pub(crate) enum Question {
    Scored(Scoring, Extent, Reading),
    Ready(Ready, Extent),
    Path(Path),
    Field(FieldOfGoals),
    Moves(Moves),
    Visible(Sight),
    LineOfSight(Sight),
    LineOfFire(Sight),
    Chokes(RegionOptions),
    /// With the layer that says where buildings may stand, if the question names one.
    WallOff(WallOff, Option<LayerRef>),
    Openings(Vec<Position>),
    SpotterPlaces {
        range: f32,
        rise: u16,
    },
    /// A decision for the units within this direct distance of the asker.
    Army(Decision, f32),
}

pub(crate) enum Decision {
    Forecast { seconds: f32 },
    FocusFire,
    Squads { join: f32 },
    Formation { shape: FormationShape, spacing: f32 },
}

/// A formation without its place, in cells.
#[derive(Clone, Copy)]
pub(crate) enum FormationShape {
    Line { width: f32 },
    Arc { radius: f32, degrees: f32 },
    Ring { radius: f32 },
}

pub(crate) struct Scoring {
    pub(crate) recipe: Recipe,
    /// The same as weights, if it was written so.
    pub(crate) weights: Option<Weights>,
}

/// What is read from the scores of an area.
#[derive(Clone, Copy)]
pub(crate) enum Reading {
    Values,
    Best,
    Top {
        count: usize,
        spacing: Option<f32>,
    },
    Peaks {
        count: usize,
    },
    Pick {
        margin: f32,
        seed: u64,
    },
    Nearest([f32; 2]),
    Total,
    Gradient,
    Site {
        size: [u32; 2],
        range: Option<f32>,
        /// The layer that says where buildings may stand.
        ground: Option<LayerRef>,
    },
    /// A cell for each unit within `group` of the asker, from that unit's own scores.
    Assign {
        group: f32,
        spacing: f32,
    },
}

/// The cells that a question is about.
pub(crate) struct Extent {
    pub(crate) shape: Shape,
    pub(crate) has_walls: bool,
    pub(crate) filters: Vec<Test>,
    /// Who a recipe's terms of cover and shots are about, with their weapon.
    pub(crate) shooters: Option<(Places, Sight)>,
}

pub(crate) enum Shape {
    Map,
    Disc(f32),
    Ring { inner: f32, outer: f32 },
    Cone { radius: f32, width: f32 },
    Walk(f32),
    Seen(Sight),
    List(Vec<Position>),
    Moves(Box<Moves>),
}

/// One of a query's `filters`.
pub(crate) enum Test {
    Range(LayerRef, [f32; 2]),
    Distance(Places, [f32; 2]),
    SeenFrom(Places, Sight),
    HiddenFrom(Places, Sight),
    Sees(Places, Sight),
    BlindTo(Places, Sight),
}

/// Positions that the file lists, or a word for some that are known only when it is asked.
#[derive(Clone)]
pub(crate) enum Places {
    Listed(Vec<Position>),
    Target,
    Enemies,
    Allies,
}

/// The functions of [`defilade::query::answers`], with their arguments.
pub(crate) enum Ready {
    KitingSpot { threat: Term, weapon: Sight },
    AmbushSpot { exposure: Term, place: Places, sight: Sight, caution: f32 },
    BlastCenter { enemies: LayerRef, friends: LayerRef, blast: f32, friend_cost: f32 },
    MostCrowded { crowd: Term },
    FlankingRoute { threat: LayerRef, target_sight: Option<Sight>, weapon: Sight, caution: f32 },
    FrontCells { ours: Term, theirs: Term },
    FrontLines { ours: Term, theirs: Term },
    Control { sides: Vec<LayerRef> },
    OutOfFire { threat: Term },
    OutOfReach { chasers: Places, class: Class, budget: f32 },
    Uncrowded { crowd: Term, at_most: f32 },
    SafestCell { threat: Term },
    Cover { viewers: Places, sight: Sight },
    WeakSpot { worth: Term, strength: Term },
    MostThreatened { worth: Term, threat: Term },
    NearestInfluence { influence: Term, above: f32 },
    ScoutingSpot { unseen_for: Term },
    ScoutingByWorth { scouting: Scouting, worth: Term, unseen_for: Term },
    ExpansionSite { resources: Term, risk: Term, caution: f32 },
}

pub(crate) struct Path {
    pub(crate) goal: Goal,
    pub(crate) avoid: Weights,
    pub(crate) range: Option<f32>,
    /// If this is given, the range is from the mover's edge to that of a disc round the goal.
    pub(crate) goal_radius: Option<f32>,
    pub(crate) snap: Option<f32>,
    pub(crate) ceiling: Option<f32>,
    pub(crate) turn_cost: Option<f32>,
    pub(crate) is_partial: bool,
    pub(crate) is_smooth: bool,
    pub(crate) uses_atlas: bool,
}

pub(crate) enum Goal {
    /// The first cell in the answer to the query with this index.
    Chosen(usize),
    /// Whichever is cheapest to reach.
    Nearest(Places),
}

pub(crate) struct FieldOfGoals {
    pub(crate) goals: Places,
    /// More goals, each with the value that its distance starts at.
    pub(crate) weighted_goals: Vec<(Position, f32)>,
    pub(crate) avoid: Weights,
    pub(crate) boldness: Option<f32>,
    /// Whether the answer is the flow field itself, and not only its distances.
    pub(crate) is_flow: bool,
}

pub(crate) struct Moves {
    pub(crate) points: f32,
    pub(crate) turns: u32,
    pub(crate) avoid: Weights,
    pub(crate) spent: f32,
    /// Where supply lines start, in place of the asker.
    pub(crate) depots: Option<Places>,
    pub(crate) has_minimum_move: bool,
    pub(crate) has_short_last_step: bool,
    pub(crate) takes_safest_way: bool,
    pub(crate) allies: Places,
    pub(crate) enemies: Places,
    pub(crate) blocked: Places,
    pub(crate) zones: Places,
}

impl Question {
    /// The recipe and the area, if this asks for the one best cell in a way that suits a
    /// [`Batch`](defilade::query::Batch).
    pub(crate) fn as_batch(&self) -> Option<(Recipe, &Extent)> {
        let (recipe, extent) = match self {
            Self::Scored(scoring, extent, Reading::Best) => (scoring.recipe.clone(), extent),
            Self::Ready(Ready::SafestCell { threat }, extent) => {
                (Recipe::new().plus(threat.clone(), -1.0), extent)
            }
            _ => return None,
        };
        let suits = extent.shooters.is_none() && !matches!(extent.shape, Shape::Moves(_));
        (suits && recipe.check().is_ok()).then_some((recipe, extent))
    }

    /// The weights that it sums, for danger or for scores.
    pub(crate) fn weights(&self) -> Option<&Weights> {
        match self {
            Self::Scored(scoring, ..) => scoring.weights.as_ref(),
            Self::Path(Path { avoid, .. })
            | Self::Field(FieldOfGoals { avoid, .. })
            | Self::Moves(Moves { avoid, .. }) => Some(avoid),
            _ => None,
        }
    }

    pub(crate) fn extent(&self) -> Option<&Extent> {
        match self {
            Self::Scored(_, extent, _) | Self::Ready(_, extent) => Some(extent),
            _ => None,
        }
    }

    /// Whether it chooses cells, so that a route can go to the first.
    pub(crate) fn chooses(&self) -> bool {
        use Ready::{Control, FlankingRoute, FrontLines};
        match self {
            Self::Scored(.., reading) => !matches!(
                reading,
                Reading::Values
                    | Reading::Total
                    | Reading::Gradient
                    | Reading::Site { .. }
                    | Reading::Assign { .. }
            ),
            Self::Ready(ready, _) => {
                !matches!(ready, Control { .. } | FlankingRoute { .. } | FrontLines { .. })
            }
            _ => false,
        }
    }
}
