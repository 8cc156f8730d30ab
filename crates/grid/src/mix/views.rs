//! The list of views in a mix.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::View;

/// Mixes of up to this many views need no allocation.
pub(super) const INLINE: usize = 8;

/// A short list off the heap. `SmallVec` would make `'a` invariant, and would hold the borrow to
/// the end of its scope, so that a stack could not be updated after a mix of it was last used.
#[derive(Clone, Default)]
#[allow(clippy::large_enum_variant, reason = "the large one is what saves the allocation")]
pub(super) enum Views<'a> {
    #[default]
    None,
    /// The usual case, which need not fill an array.
    One(View<'a>),
    /// The first `len` count.
    Few {
        len: usize,
        views: [View<'a>; INLINE],
    },
    Many(Vec<View<'a>>),
}

impl<'a> Views<'a> {
    #[inline]
    pub(super) fn push(&mut self, view: View<'a>) {
        match self {
            Self::None => *self = Self::One(view),
            Self::One(first) => {
                let mut views = [view; INLINE];
                views[0] = *first;
                *self = Self::Few { len: 2, views };
            }
            Self::Few { len, views } if *len < INLINE => {
                views[*len] = view;
                *len += 1;
            }
            _ => self.push_on_heap(view),
        }
    }

    #[cold]
    fn push_on_heap(&mut self, view: View<'a>) {
        match self {
            Self::Many(views) => views.push(view),
            _ => *self = Self::Many(self.iter().copied().chain([view]).collect()),
        }
    }
}

impl<'a> Deref for Views<'a> {
    type Target = [View<'a>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::None => &[],
            Self::One(view) => std::slice::from_ref(view),
            Self::Few { len, views } => &views[..*len],
            Self::Many(views) => views,
        }
    }
}

impl DerefMut for Views<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::None => &mut [],
            Self::One(view) => std::slice::from_mut(view),
            Self::Few { len, views } => &mut views[..*len],
            Self::Many(views) => views,
        }
    }
}

impl fmt::Debug for Views<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Field, Grid, Mix, Topology};

    /// Compiles only while `Mix` is covariant.
    fn shorten<'short, 'long: 'short>(mix: Mix<'long>) -> Mix<'short> {
        mix
    }

    #[test]
    fn a_field_is_free_after_the_last_use_of_its_mix() {
        let grid = Grid::squares(2, 2).unwrap();
        let cell = grid.locate([1, 1]).unwrap();
        let field = Field::from_fn(&grid, |_| 3.0);
        let mix = shorten(Mix::from(&field));
        assert_eq!(mix.get(cell), 3.0);
        drop(field);
    }

    #[test]
    fn views_keep_their_order_at_every_length() {
        let field = Field::from_fn(&Grid::squares(2, 2).unwrap(), |_| 1.0);
        let mut mix = Mix::new();
        for len in 0..3 * super::INLINE {
            let doubled = mix.clone().scaled(2.0);
            let scales: Vec<f32> = doubled.views().iter().map(|view| view.scale()).collect();
            assert_eq!(scales, (0..len).map(|n| 2.0 * n as f32).collect::<Vec<_>>());
            mix = mix.plus(&field, len as f32);
        }
    }
}
