//! What an area carries besides its shape.

use defilade_influence::SourceId;
use defilade_vision::Sight;

use crate::Filter;

const INLINE: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Extra<'a, P> {
    Filter(Filter<'a, P>),
    Input(&'a str, &'a (dyn Fn(P) -> f32 + Sync + 'a)),
    Without(SourceId),
    Shooters(&'a [(P, Sight)]),
}

/// A list that allocates nothing while it is short. `SmallVec` would make `'a` invariant, and a
/// function could then not add a closure of its own to an area that it was given.
#[derive(Clone)]
pub(super) struct Extras<'a, P> {
    first: [Option<Extra<'a, P>>; INLINE],
    rest: Vec<Extra<'a, P>>,
}

impl<'a, P> Extras<'a, P> {
    #[inline]
    pub(super) fn new() -> Self {
        Self { first: [const { None }; INLINE], rest: Vec::new() }
    }

    #[inline]
    pub(super) fn push(&mut self, extra: Extra<'a, P>) {
        match self.first.iter_mut().find(|entry| entry.is_none()) {
            Some(entry) => *entry = Some(extra),
            None => self.rest.push(extra),
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.first[0].is_none()
    }

    #[inline]
    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &Extra<'a, P>> + Clone {
        self.first.iter().flatten().chain(&self.rest)
    }
}
