//! Starts the playground, or the demo that the address names, on the site's `play.html`.

use anyhow::{Context as _, Result, anyhow};
use eframe::egui::{Context, Ui};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Element;

use crate::games::breach::Breach;
use crate::games::damage_zones::DamageZones;
use crate::games::front_line::FrontLine;
use crate::games::hex_vision::HexVision;
use crate::games::skirmish::Skirmish;
use crate::games::strategist::Strategist;
use crate::games::tower_defense::TowerDefense;
use crate::playground::browser::Browser;
use crate::{Demo, Viewer};

/// Draws one frame.
struct Page(Box<dyn FnMut(&mut Ui)>);

impl eframe::App for Page {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.0(ui);
    }
}

/// The page's whole `main`. The page's own message goes, or says why nothing can be shown.
pub fn start() {
    wasm_bindgen_futures::spawn_local(async {
        let outcome = run().await;
        let Ok(message) = element::<Element>("message") else { return };
        let text = outcome.err().map(|error| format!("This page cannot start: {error:#}"));
        message.set_text_content(text.as_deref());
    });
}

async fn run() -> Result<()> {
    let query = web_sys::window().context("there is no window")?.location().search();
    let name = query.map_err(failure)?.trim_start_matches('?').to_owned();
    let create: eframe::AppCreator = Box::new(move |it| Ok(Box::new(page(&name, &it.egui_ctx)?)));
    let runner = eframe::WebRunner::new();
    runner.start(element("canvas")?, Default::default(), create).await.map_err(failure)
}

fn page(name: &str, context: &Context) -> Result<Page> {
    let games = [
        game::<Breach>,
        game::<DamageZones>,
        game::<FrontLine>,
        game::<HexVision>,
        game::<Skirmish>,
        game::<Strategist>,
        game::<TowerDefense>,
    ];
    games.iter().find_map(|game| game(name)).unwrap_or_else(|| {
        let mut browser = Browser::new(context)?;
        Ok(Page(Box::new(move |ui| browser.show(ui))))
    })
}

/// A new game, if it has this name.
fn game<D: Demo<Flags: Default>>(name: &str) -> Option<Result<Page>> {
    (name == D::ABOUT.name).then(|| {
        let mut viewer = Viewer::<D>::new(1, D::Flags::default())?;
        let document = web_sys::window().and_then(|window| window.document());
        document.inspect(|document| document.set_title(&format!("Defilade: {name}")));
        Ok(Page(Box::new(move |ui| viewer.show(ui))))
    })
}

pub(crate) fn element<T: JsCast>(id: &str) -> Result<T> {
    let element = web_sys::window().and_then(|window| window.document()?.get_element_by_id(id));
    element.and_then(|it| it.dyn_into().ok()).with_context(|| format!("the page has no #{id}"))
}

pub(crate) fn failure(error: JsValue) -> anyhow::Error {
    anyhow!(error.as_string().unwrap_or_else(|| format!("{error:?}")))
}
