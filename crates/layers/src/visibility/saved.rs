//! The layer as serde sees it. Saves depend on this form.

use std::error::Error;

use defilade_grid::{Field, Topology};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::viewer::Eyes;
use super::{Knowledge, Lookout, Outlook, Visibility};
use crate::map::{loaded_cell, saved_cell};
use crate::roster::Roster;
use crate::{Faction, Factions};

const MISFIT: &str = "what a faction sees does not fit its map, its factions or its clock";

#[derive(Serialize, Deserialize)]
struct Saved<T> {
    topology: T,
    factions: Factions,
    shared_sight: bool,
    now: u64,
    /// For each faction and explored cell, when it last came into sight or left it.
    charts: Vec<Field<Option<u64>>>,
    viewers: Roster<SavedViewer>,
    retired: Vec<SavedOutlook>,
}

#[derive(Serialize, Deserialize)]
struct SavedViewer {
    faction: Faction,
    at: [u32; 2],
    eyes: Eyes,
    outlook: SavedOutlook,
}

#[derive(Serialize, Deserialize)]
struct SavedOutlook {
    audience: u64,
    cells: Vec<[u32; 2]>,
}

impl<T: Topology + Serialize> Serialize for Visibility<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let frame = self.topology.frame();
        let save = |Outlook { audience, cells }: &Outlook| SavedOutlook {
            audience: *audience,
            cells: cells.iter().map(|&cell| saved_cell(frame, cell)).collect(),
        };
        let charts = self.charts.iter().map(|chart| {
            let mut times = Field::new(frame);
            let values = times.edit_all();
            self.topology.for_each_cell(|cell| {
                let is_known = chart.knowledge(cell) != Knowledge::Unknown;
                values[cell.index()] = is_known.then(|| chart.since.get(cell));
            });
            times
        });
        let Ok(viewers) = self.lookouts.try_map(|&Lookout { faction, cell, eyes, ref outlook }| {
            let at = saved_cell(frame, cell);
            Ok::<_, std::convert::Infallible>(SavedViewer {
                faction,
                at,
                eyes,
                outlook: save(outlook),
            })
        });
        let saved = Saved {
            topology: &self.topology,
            factions: self.factions.clone(),
            shared_sight: self.shared_sight,
            now: self.now,
            charts: charts.collect(),
            viewers,
            retired: self.retired.iter().map(save).collect(),
        };
        saved.serialize(serializer)
    }
}

impl<'de, T: Topology + Deserialize<'de>> Deserialize<'de> for Visibility<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}

impl<T: Topology> Saved<T> {
    fn build(self) -> Result<Visibility<T>, Box<dyn Error>> {
        let Self { topology, factions, shared_sight, now, charts, viewers, retired } = self;
        // Checked first: the charts prove that the data is as large as what is allocated for it.
        let fits = |times: &Field<Option<u64>>| {
            times.frame() == topology.frame()
                && times.values().iter().flatten().all(|&time| time <= now)
        };
        if charts.len() != factions.iter().len() || !charts.iter().all(fits) {
            return Err(MISFIT.into());
        }
        let mut layer = Visibility { shared_sight, now, ..Visibility::over(&topology, &factions) };
        let lookouts = viewers.try_map(|&SavedViewer { faction, at, eyes, ref outlook }| {
            layer.check(faction, eyes)?;
            let cell = loaded_cell(&topology, at).ok_or(MISFIT)?;
            Ok::<_, Box<dyn Error>>(Lookout {
                faction,
                cell,
                eyes,
                outlook: outlook.show(&mut layer)?,
            })
        })?;
        let retired = retired.iter().map(|old| old.show(&mut layer)).collect::<Result<_, _>>()?;
        for (chart, times) in layer.charts.iter_mut().zip(&charts) {
            let mut is_sound = true;
            topology.for_each_cell(|cell| {
                let is_visible = chart.knowledge(cell) == Knowledge::Visible;
                match times.get(cell) {
                    Some(time) => chart.write(&[cell], is_visible, time),
                    None => is_sound &= !is_visible,
                }
            });
            is_sound.then_some(()).ok_or(MISFIT)?;
        }
        Ok(Visibility { lookouts, retired, ..layer })
    }
}

impl SavedOutlook {
    /// Loads the outlook, and counts it in the layer's charts.
    fn show<T: Topology>(&self, layer: &mut Visibility<T>) -> Result<Outlook, &'static str> {
        let cells = self.cells.iter().map(|&cell| loaded_cell(&layer.topology, cell).ok_or(MISFIT));
        let outlook = Outlook { audience: self.audience, cells: cells.collect::<Result<_, _>>()? };
        layer.count(&outlook, true);
        Ok(outlook)
    }
}
