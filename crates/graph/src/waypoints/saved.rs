//! Waypoints as serde sees them. Saves depend on this form.

use defilade_grid::Cell;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Step, Waypoints};

#[derive(Serialize, Deserialize)]
struct Saved {
    points: Vec<[f32; 2]>,
    /// An undirected edge is two steps.
    steps: Vec<Step>,
}

impl Serialize for Waypoints {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let points = self.0.points.clone();
        let steps = (0..points.len()).flat_map(|from| {
            let step = move |&(to, length): &(Cell, f32)| (from as u32, to.index() as u32, length);
            self.0.outward.get(from).iter().map(step)
        });
        Saved { steps: steps.collect(), points }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Waypoints {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { points, steps } = Saved::deserialize(deserializer)?;
        let mut ends = steps.iter().flat_map(|&(from, to, _)| [from, to]);
        if let Some(node) = ends.find(|&node| node as usize >= points.len()) {
            let count = points.len();
            return Err(de::Error::custom(format!(
                "an edge joins node {node}, but there are only {count} nodes"
            )));
        }
        Self::build(points, steps).map_err(de::Error::custom)
    }
}
