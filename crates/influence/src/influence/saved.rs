//! A layer as serde sees it: its marks, from which the field follows. Saves depend on this form.

use std::error::Error;

use defilade_grid::{Frame, Topology};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use slotmap::SlotMap;

use super::shapes::Shapes;
use super::stamp::{Mark, Record, State};
use super::{Influence, Overlap};
use crate::Template;
use crate::source::{Key, Tag};

#[derive(Serialize, Deserialize)]
struct Saved<T, S, R> {
    topology: T,
    resolution: f32,
    overlap: Overlap,
    tag: Tag,
    templates: Vec<Option<Template>>,
    sources: S,
    retired: R,
}

impl<T: Topology + Serialize> Serialize for Influence<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = Saved {
            topology: &self.press.topology,
            resolution: self.press.resolution,
            overlap: self.overlap,
            tag: self.tag,
            templates: self.press.shapes.templates(),
            sources: &self.sources,
            retired: &self.retired,
        };
        saved.serialize(serializer)
    }
}

impl<'de, T: Topology + Deserialize<'de>> Deserialize<'de> for Influence<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}

impl<T: Topology> Saved<T, SlotMap<Key, Record>, Vec<Mark>> {
    fn build(self) -> Result<Influence<T>, Box<dyn Error>> {
        let Self { topology, resolution, overlap, tag, templates, mut sources, mut retired } = self;
        check_room(topology.frame(), templates.len())?;
        let mut layer = Influence::over(topology);
        let mut adopt = |mark: &mut Mark, is_in_field: bool| -> Result<(), Box<dyn Error>> {
            let template = templates.get(mark.stamp.shape as usize).and_then(Option::as_ref);
            let template = template.ok_or("a source has a template that is not in its layer")?;
            let press = &mut layer.press;
            let has_footprint = is_in_field && template.follows_terrain();
            if !is_sound(&press.topology, mark) || mark.footprint.is_some() != has_footprint {
                return Err("a source does not fit its map or its template".into());
            }
            mark.stamp.shape = press.shapes.acquire(&press.topology, template)?;
            Ok(())
        };
        retired.iter_mut().try_for_each(|mark| adopt(mark, true))?;
        for Record { mark, state } in sources.values_mut() {
            adopt(mark, *state == State::Stamped)?;
            if matches!(*state, State::Changed(old) if old as usize >= retired.len()) {
                return Err("a source has an old stamp that is not in its layer".into());
            }
        }
        let unstamped = sources.iter().filter(|(_, record)| record.state != State::Stamped);
        let pending = unstamped.map(|(key, _)| key).collect();
        let layer = Influence { overlap, tag: tag.reserved(), sources, retired, pending, ..layer };
        Ok(layer.with_resolution(resolution)?)
    }
}

/// A few bytes can declare a layer of any size, and a failed allocation would abort the game.
fn check_room(frame: Frame, templates: usize) -> Result<(), String> {
    // The field, the copy that `rebuild` makes, and the finest guard.
    let bytes = 16 * frame.slots() + Shapes::most_bytes(frame, templates);
    let mut room = Vec::<u8>::new();
    let outcome = room.try_reserve_exact(bytes);
    // An allocation that is never used may be optimised away.
    std::hint::black_box(&room);
    outcome.map_err(|_| {
        format!("there is not enough memory for {}×{} more cells", frame.width(), frame.height())
    })
}

fn is_sound(topology: &impl Topology, Mark { stamp, footprint }: &Mark) -> bool {
    let (frame, cell) = (topology.frame(), stamp.cell(topology.frame()));
    (stamp.column as usize) < frame.width()
        && (stamp.row as usize) < frame.height()
        && topology.cell(topology.position(cell)) == Some(cell)
        && stamp.point.is_none_or(|point| topology.cell_at(point) == Some(cell))
        && stamp.strength.is_finite()
        && footprint.as_ref().is_none_or(|footprint| footprint.is_sound(frame))
}
