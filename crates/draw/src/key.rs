//! How users name and style their own overlays.

use crate::printable;

/// An overlay's name in the legend, and its colour. Any string converts to one.
///
/// Unless a colour is set, each new name takes the next of six, and a name seen before keeps its
/// own. Overlays that look alike share one entry in the legend, and an empty name gets none.
///
/// ```
/// use defilade_draw::{Heat, Key, Shape};
/// use defilade_grid::{Grid, Mix, Terrain};
///
/// let terrain = Terrain::new(Grid::squares(4, 1)?);
/// let heat = Heat::new(&terrain, Mix::new())
///     .with_markers(Shape::Triangle, Key::new("red army").with_color([220, 50, 40]), [[0, 0]])
///     .with_markers(Shape::Square, "depot", [[3, 0]]);
/// assert_eq!(heat.to_string(), " ^ . . =\n^ red army  = depot");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    pub(crate) name: String,
    pub(crate) color: Option<[u8; 3]>,
}

impl Key {
    /// The key with this name, which is made [`printable`].
    pub fn new(name: impl AsRef<str>) -> Self {
        Self { name: printable(name.as_ref()), color: None }
    }

    /// Sets the colour, in sRGB.
    #[must_use]
    pub fn with_color(self, color: [u8; 3]) -> Self {
        Self { color: Some(color), ..self }
    }
}

impl<S: AsRef<str>> From<S> for Key {
    fn from(name: S) -> Self {
        Self::new(name)
    }
}

/// The shape of a marker in a picture. Each has a symbol of its own in text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// `@` in text.
    Circle,
    /// `=` in text.
    Square,
    /// `%` in text.
    Diamond,
    /// `^` in text.
    Triangle,
    /// `+` in text.
    Cross,
    /// `$` in text.
    Star,
}

impl Shape {
    pub(crate) fn symbol(self) -> char {
        match self {
            Self::Circle => '@',
            Self::Square => '=',
            Self::Diamond => '%',
            Self::Triangle => '^',
            Self::Cross => '+',
            Self::Star => '$',
        }
    }
}
