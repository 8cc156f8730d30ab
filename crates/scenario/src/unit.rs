//! A unit as the game describes it.

/// One of the game's units, as it stands in this frame.
///
/// Its kind names a `[kinds.NAME]` table of the rules, which says what it adds to each layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit<'a> {
    pub(crate) id: u64,
    pub(crate) kind: &'a str,
    pub(crate) faction: Option<&'a str>,
    pub(crate) location: Location,
    pub(crate) strength: f32,
    pub(crate) facing: f32,
    pub(crate) velocity: [f32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Location {
    Center([i32; 2]),
    Point([f32; 2]),
}

impl<'a> Unit<'a> {
    /// A unit at the centre of a cell. `id` is any number of the game's, such as an entity's bits.
    #[inline]
    pub fn new(id: u64, kind: &'a str, at: [i32; 2]) -> Self {
        let location = Location::Center(at);
        Self { id, kind, faction: None, location, strength: 1.0, facing: 0.0, velocity: [0.0; 2] }
    }

    /// A unit at a world point. Layers that know only cells take the one under it.
    #[inline]
    pub fn at_point(id: u64, kind: &'a str, point: [f32; 2]) -> Self {
        Self { location: Location::Point(point), ..Self::new(id, kind, [0; 2]) }
    }

    /// Sets its faction, by a name from the `[factions]` table. Stock layers need one.
    #[inline]
    #[must_use]
    pub fn with_faction(self, faction: &'a str) -> Self {
        Self { faction: Some(faction), ..self }
    }

    /// Sets the share of its health that is left, or any other factor. It multiplies its kind's
    /// `health`, and its strength in each layer where the kind does not say `scaled = false`.
    #[inline]
    #[must_use]
    pub fn with_strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Turns its cones, in degrees: 0 is toward later columns, and 90 toward later rows.
    #[inline]
    #[must_use]
    pub fn with_facing(self, facing: f32) -> Self {
        Self { facing, ..self }
    }

    /// Sets how it is seen to move, in world units a second, for a fog layer's dead reckoning.
    #[inline]
    #[must_use]
    pub fn with_velocity(self, velocity: [f32; 2]) -> Self {
        Self { velocity, ..self }
    }

    /// The game's number for it.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The name of its kind.
    pub fn kind(&self) -> &'a str {
        self.kind
    }

    /// The name of its faction, if it has one.
    pub fn faction(&self) -> Option<&'a str> {
        self.faction
    }

    /// The world point, if it was placed by one. [`Board::position`](crate::Board::position) gives
    /// its cell.
    pub fn point(&self) -> Option<[f32; 2]> {
        match self.location {
            Location::Center(_) => None,
            Location::Point(point) => Some(point),
        }
    }

    /// The factor from [`with_strength`](Self::with_strength), which is 1 by default.
    pub fn strength(&self) -> f32 {
        self.strength
    }

    /// Which way it faces, in degrees.
    pub fn facing(&self) -> f32 {
        self.facing
    }

    /// Its velocity, in world units a second.
    pub fn velocity(&self) -> [f32; 2] {
        self.velocity
    }
}
