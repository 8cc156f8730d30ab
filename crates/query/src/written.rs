//! A recipe as a designer writes it.

mod step;
mod term;

use std::fmt;

use defilade_grid::Topology;
use defilade_influence::Stack;
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use step::StepAt;

use crate::recipe::{Operand, Step};
use crate::{QueryError, Recipe, RecipeError};

/// A [`Recipe`] as a designer writes it, with the names of layers, in TOML, JSON or any other
/// format that describes itself. [`resolve`](Self::resolve) it once, and keep the result.
///
/// ```
/// # use defilade_grid::{Field, Grid, Terrain};
/// # use defilade_influence::Stack;
/// use defilade_query::{Recipe, WrittenRecipe};
///
/// #[derive(serde::Deserialize)]
/// struct Tactics {
///     retreat: WrittenRecipe,
/// }
///
/// let tactics: Tactics = toml::from_str(r#"
///     retreat = [
///         { weights = { threat = -1, cover = 0.5 } },
///         "normalize",
///         { add = [{ add = "gold" }, { curve = { power = 2 } }], weight = 0.1 },
///         { require = "threat", at_most = 20 },
///         { prefer_near = 0.02 },
///     ]
/// "#)?;
/// # let terrain = Terrain::new(Grid::squares(8, 8)?);
/// # let mut stack = Stack::new(&terrain);
/// # for name in ["threat", "cover", "gold"] {
/// #     stack.add(name, Field::<f32>::new(defilade_grid::Topology::frame(terrain.grid())))?;
/// # }
/// let retreat: Recipe = tactics.retreat.resolve(&stack)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// It is a list of steps. The score starts at 0, and each step changes it in turn.
///
/// | step | does as |
/// |---|---|
/// | `{ add = TERM, weight = 0.5 }` | [`Recipe::plus`]. The weight is 1 unless given. |
/// | `{ weights = { threat = -1, cover = 0.5 } }` | [`Recipe::plus`] for each layer, in the order of their names |
/// | `{ multiply = TERM }` | [`Recipe::times`] |
/// | `{ min = TERM }`, `{ max = TERM }` | [`Recipe::min`], [`Recipe::max`] |
/// | `{ mask = TERM }` | [`Recipe::mask`] |
/// | `{ require = TERM, at_least = 1, at_most = 5 }` | [`Recipe::require`]. One limit may be left out. |
/// | `"invert"`, `"normalize"` | [`Recipe::invert`], [`Recipe::normalize`] |
/// | `{ clamp = [0, 1] }` | [`Recipe::clamp`] |
/// | `{ threshold = 0.5 }` | [`Recipe::threshold`] |
/// | `{ curve = CURVE }` | [`Recipe::curve`], with `"smooth"`, `{ power = 2 }`, `{ logistic = { middle = 0.5, steepness = 10 } }` or `{ points = [[0, 0], [1, 5]] }` |
/// | `{ interest = { radius = 8 } }` | [`Recipe::interest`]. It may also give a template's `curve` (`"linear"` unless given) and a `reach` of `"direct"`, `"walking"` or `"sight"`. |
/// | `{ prefer_near = 0.2 }` | [`Recipe::prefer_near`] |
/// | `{ prefer_present = 0.5 }` | [`Recipe::prefer_present`] |
///
/// | `TERM` | is |
/// |---|---|
/// | `"threat"`, `"units.red"` | a layer, or one of its channels |
/// | `2.5` | a constant |
/// | `[STEP, …]` | a nested recipe |
/// | `{ asker = "distance" }`, `{ asker = "present" }` | [`Term::distance`](crate::Term::distance), [`Term::present`](crate::Term::present) |
/// | `{ interest = { radius = 8 } }` | [`Term::interest`](crate::Term::interest) |
/// | `{ input = "range" }` | [`Term::input`](crate::Term::input) |
/// | `{ shooters = "cover" }` | [`Term::cover`](crate::Term::cover) |
/// | `{ shots = { radius = 12 } }`, `{ flanks = { radius = 12 } }` | [`Term::shots`](crate::Term::shots), [`Term::flanks`](crate::Term::flanks), with a weapon of that range |
///
/// An unknown key, two operations in one step, a number out of range and nesting deeper than
/// [`Recipe::MAX_DEPTH`] are all refused as it is read, so the format can say on which line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrittenRecipe {
    steps: Steps,
}

type Steps = Vec<Step<String>>;

impl WrittenRecipe {
    /// The recipe, with each name looked up by [`Stack::resolve`].
    ///
    /// # Errors
    /// [`QueryError::UnknownName`], with the first name that the stack does not know.
    pub fn resolve<T: Topology>(&self, stack: &Stack<T>) -> Result<Recipe, QueryError> {
        let resolve = |operand| {
            Ok::<_, QueryError>(match operand {
                Operand::<String>::Layer(name) => {
                    Operand::Layer(stack.resolve(&name).or(Err(QueryError::UnknownName(name)))?)
                }
                Operand::Constant(number) => Operand::Constant(number),
                Operand::Nested => Operand::Nested,
                Operand::Distance => Operand::Distance,
                Operand::Interest(template) => Operand::Interest(template),
                Operand::Present => Operand::Present,
                Operand::Input(name) => Operand::Input(name),
                Operand::Shooters(term) => Operand::Shooters(term),
            })
        };
        self.steps.iter().cloned().try_fold(Recipe::new(), |recipe, step| {
            Ok(recipe.then(match step {
                Step::Begin => Step::Begin,
                Step::Join(join, operand) => Step::Join(join, resolve(operand)?),
                Step::Transform(transform) => Step::Transform(transform),
            }))
        })
    }

    /// The names of the layers and channels that it reads, in order, with repeats.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| match step {
            Step::Join(_, Operand::Layer(name)) => Some(name.as_str()),
            _ => None,
        })
    }
}

impl<'de> Deserialize<'de> for WrittenRecipe {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListAt(0)).map(|steps| Self { steps })
    }
}

/// Reads a list of steps at a depth of nesting.
struct ListAt(usize);

impl<'de> Visitor<'de> for ListAt {
    type Value = Steps;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of steps, such as [{ add = \"threat\", weight = -1 }, \"normalize\"]")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Steps, A::Error> {
        if self.0 > Recipe::MAX_DEPTH {
            return Err(de::Error::custom(RecipeError::TooDeep));
        }
        let mut steps = Vec::new();
        while let Some(more) = list.next_element_seed(StepAt(self.0))? {
            steps.extend(more);
        }
        Ok(steps)
    }
}
