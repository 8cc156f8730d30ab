//! The layer as serde sees it. Saves depend on this form.

use std::error::Error;

use defilade_grid::{Field, Footprint, Topology};
use defilade_vision::Sight;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::faction_view::Version;
use super::refresh::count_all;
use super::viewer::Eyes;
use super::{Knowledge, Outlook, Record, Visibility};
use crate::handle_map::HandleMap;
use crate::map::{loaded_cell, saved_cell};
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
    viewers: HandleMap<SavedViewer>,
    retired: Vec<SavedOutlook>,
}

#[derive(Serialize, Deserialize)]
struct SavedViewer {
    faction: Faction,
    at: [u32; 2],
    eyes: SavedEyes,
    outlook: SavedOutlook,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Eyes")]
enum SavedEyes {
    Lines(Sight),
    Radar(f32),
    /// The cells of the faction's last report.
    Reported(Vec<[u32; 2]>),
}

#[derive(Serialize, Deserialize)]
struct SavedOutlook {
    audience: u64,
    cells: Vec<[u32; 2]>,
}

impl<T: Topology + Serialize> Serialize for Visibility<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let frame = self.topology.frame();
        let list = |cells: &Footprint| cells.cells().map(|cell| saved_cell(frame, cell)).collect();
        let save = |Outlook { audience, cells }: &Outlook| SavedOutlook {
            audience: *audience,
            cells: list(cells),
        };
        let charts = self.views.iter().map(|view| {
            let mut times = Field::new(frame);
            let values = times.edit_all();
            self.topology.for_each_cell(|cell| {
                let is_known = view.knowledge(cell) != Knowledge::Unknown;
                values[cell.index()] = is_known.then(|| view.since(cell));
            });
            times
        });
        let Ok(viewers) =
            self.viewers.try_map(|&Record { faction, cell, eyes, ref outlook, .. }| {
                let eyes = match eyes {
                    Eyes::Lines(sight) => SavedEyes::Lines(sight),
                    Eyes::Radar(radius) => SavedEyes::Radar(radius),
                    Eyes::Reported => {
                        SavedEyes::Reported(list(&self.reports[faction.index()].cells))
                    }
                };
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
        let viewers = viewers.try_map(|&SavedViewer { faction, at, ref eyes, ref outlook }| {
            let eyes = match eyes {
                SavedEyes::Lines(sight) => Eyes::Lines(*sight),
                SavedEyes::Radar(radius) => Eyes::Radar(*radius),
                SavedEyes::Reported(cells) => {
                    let report = &mut layer.reports[factions.check(faction)?.index()];
                    report.cells = footprint(&topology, cells)?;
                    Eyes::Reported
                }
            };
            layer.check(faction, eyes)?;
            let cell = loaded_cell(&topology, at).ok_or(MISFIT)?;
            Ok::<_, Box<dyn Error>>(Record::new(faction, cell, eyes, outlook.show(&mut layer)?))
        })?;
        for (handle, record) in viewers.iter().filter(|(_, it)| it.eyes == Eyes::Reported) {
            if layer.reports[record.faction.index()].viewer.replace(handle).is_some() {
                return Err(MISFIT.into());
            }
        }
        let retired = retired.iter().map(|old| old.show(&mut layer)).collect::<Result<_, _>>()?;
        let mut one = Footprint::new();
        for (view, times) in layer.views.iter_mut().zip(&charts) {
            let mut is_sound = true;
            topology.for_each_cell(|cell| {
                let is_visible = view.knowledge(cell) == Knowledge::Visible;
                match times.get(cell) {
                    Some(time) => {
                        one.clear();
                        one.push(cell, 1);
                        view.write(&one, is_visible, (time, Version::new()));
                    }
                    None => is_sound &= !is_visible,
                }
            });
            is_sound.then_some(()).ok_or(MISFIT)?;
        }
        Ok(Visibility { viewers, retired, ..layer })
    }
}

impl SavedOutlook {
    /// Loads the outlook, and counts it in the layer's views.
    fn show<T: Topology>(&self, layer: &mut Visibility<T>) -> Result<Outlook, &'static str> {
        let cells = footprint(&layer.topology, &self.cells)?;
        let outlook = Outlook { audience: self.audience, cells: cells.into() };
        for (faction, view) in layer.views.iter_mut().enumerate() {
            count_all([&outlook].into_iter(), (view, faction), true, layer.now);
        }
        Ok(outlook)
    }
}

/// Loads a list of cells, which may be in any order.
fn footprint(topology: &impl Topology, saved: &[[u32; 2]]) -> Result<Footprint, &'static str> {
    let cells = saved.iter().map(|&cell| loaded_cell(topology, cell).ok_or(MISFIT));
    let mut cells = cells.collect::<Result<Vec<_>, _>>()?;
    cells.sort_unstable();
    cells.dedup();
    let mut footprint = Footprint::new();
    cells.into_iter().for_each(|cell| footprint.push_cell(topology.frame(), cell, None));
    Ok(footprint)
}
