//! A grid as serde sees it. Saves depend on this form.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Corners, Grid, Kind, Layout, Topology, Wrap};

#[derive(Serialize, Deserialize)]
struct Saved {
    kind: Kind,
    width: u32,
    height: u32,
    first: [i32; 2],
    wrap: Wrap,
    corners: Corners,
    layout: Layout,
    mask: Option<Vec<bool>>,
}

impl Saved {
    fn build(self) -> Result<Grid, Box<dyn std::error::Error>> {
        let grid = Grid::new(self.kind, self.width, self.height)?
            .with_first(self.first)?
            .with_wrap(self.wrap)?
            .with_corners(self.corners)
            .with_layout(self.layout);
        let mask = self.mask.map(|mask| grid.frame().pad(&mask, false)).transpose()?;
        Ok(Grid { mask: mask.map(Into::into), ..grid })
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { kind, first, wrap, corners, layout, .. } = *self;
        let (width, height) = (self.width(), self.height());
        let mask = self.mask.as_ref().map(|mask| self.frame.unpad(mask));
        Saved { kind, width, height, first, wrap, corners, layout, mask }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}
