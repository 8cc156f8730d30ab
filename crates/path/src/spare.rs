//! The router that a thread lends to the easy calls, which have none of the caller's.

use std::any::Any;
use std::cell::Cell;

use defilade_grid::Topology;

use crate::Router;

thread_local! {
    static SPARE: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

/// Lends a router that is warm from the last such call on this thread, so that a short route does
/// not pay for wiping a whole map's scratch.
///
/// It is for Defilade's own crates, and may change in any release.
#[doc(hidden)]
pub fn with_spare_router<T: Topology, R>(find: impl FnOnce(&mut Router<T::Pos>) -> R) -> R {
    // It is taken out, so a closure that finds a route of its own gets another.
    let spare = SPARE.try_with(Cell::take).ok().flatten();
    let mut router: Box<Router<T::Pos>> =
        spare.and_then(|it| it.downcast().ok()).unwrap_or_default();
    let found = find(&mut router);
    _ = SPARE.try_with(|spare| spare.set(Some(router)));
    found
}
