//! Ready answers to common tactical questions.
//!
//! Each takes the stack, an [`Area`](crate::Area) and what to read: your own layer, a stock layer's
//! channel or, where it takes a [`Term`](crate::Term), a whole recipe. The area says who asks and
//! how they move, and its filters and sources left out apply. Ties go to the cell nearer to the
//! asker. Each says how it scores, so that you can write it as a [`Recipe`](crate::Recipe) and
//! change that when it is not quite your question.
//!
//! These functions may allocate, in proportion to their area. For many agents a frame, keep a
//! [`Scorer`](crate::Scorer) or a [`Batch`](crate::Batch), and call the scorer's method of the same
//! name, which allocates nothing once warm. Only [`front_lines`], which is for drawing, has none.
//! The flanking routes may leave their area, so their search reserves memory for the whole map.
//!
//! ```
//! # use defilade_grid::{Field, Grid, Terrain};
//! # use defilade_influence::Stack;
//! use defilade_query::{Area, answers};
//!
//! # let terrain = Terrain::new(Grid::squares(9, 9)?);
//! # let mut stack = Stack::new(&terrain);
//! let threat = stack.add("threat", Field::from_fn(terrain.grid(), |[x, _]| x as f32))?;
//! let spot = answers::safest_cell(&stack, &Area::walk(&terrain, [4, 4], 3.0), threat)?;
//! assert_eq!(spot.map(|spot| spot.at), Some([1, 4]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | question | answer |
//! |---|---|
//! | Where can they not hit me, or soon reach me? | [`out_of_fire`], [`out_of_reach`] |
//! | Where is it not crowded? | [`uncrowded`] |
//! | Where do I run or hide? | [`safest_cell`], [`cover`] |
//! | Where do I shoot from? | [`kiting_spot`], [`kiting_spot_at_point`], [`ambush_spot`] |
//! | How do I get there? | [`flanking_route`], [`flanking_route_facing`] |
//! | Where do I aim? | [`blast_center`], [`most_crowded`] |
//! | Who holds what? | [`front_cells`], [`front_lines`], [`control`] |
//! | Where do I attack or defend? | [`weak_spot`], [`most_threatened`], [`nearest_influence`] |
//! | Where do I scout or build? | [`scouting_spot`], [`expansion_site`] |

mod attack;
mod flank;
mod front;
mod safety;
mod strategy;

pub use attack::{ambush_spot, blast_center, kiting_spot, kiting_spot_at_point, most_crowded};
pub use flank::{flanking_route, flanking_route_facing};
pub use front::{control, front_cells, front_lines};
pub use safety::{cover, out_of_fire, out_of_reach, safest_cell, uncrowded};
pub use strategy::{expansion_site, most_threatened, nearest_influence, scouting_spot, weak_spot};
