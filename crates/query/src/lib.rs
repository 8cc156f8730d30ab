#![doc = include_str!("../README.md")]

pub mod answers;
mod area;
mod batch;
mod error;
mod explanation;
mod interval;
mod kept;
mod recipe;
mod scorer;
mod scores;
mod sheet;
#[cfg(feature = "serde")]
mod written;

pub use area::{Area, Filter};
pub use batch::Batch;
pub use error::{QueryError, RecipeError};
pub use explanation::{Explanation, Part, Removal};
pub use kept::RecipeLayer;
pub use recipe::{Recipe, Response, Term};
pub use scorer::Scorer;
pub use scores::{Scores, Spot};
#[cfg(feature = "serde")]
pub use written::WrittenRecipe;
