//! The playground on a page: chosen files, downloads, the draft and words for screen readers.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Context as _, Result};
use eframe::egui::{Context, Ui};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, Element, File, HtmlAnchorElement, HtmlInputElement, Storage, Url};

use super::document::{Files, check_file_size};
use super::screen::Request;
use super::{Document, EXAMPLES, Playground};
use crate::web::{element, failure};

const DRAFT_KEY: &str = "defilade-playground-draft";

/// Where files are left once the browser has read them.
type Inbox = Rc<RefCell<Option<Result<Files>>>>;

pub(crate) struct Browser {
    playground: Playground,
    picker: HtmlInputElement,
    download: HtmlAnchorElement,
    status: Element,
    inbox: Inbox,
    /// The revision that was last kept as the draft.
    kept: u64,
    /// Whether the user has been told that the draft is not whole.
    has_warned: bool,
}

fn storage() -> Option<Storage> {
    web_sys::window()?.local_storage().ok()?
}

impl Browser {
    pub(crate) fn new(context: &Context) -> Result<Self> {
        let draft = storage().and_then(|storage| storage.get_item(DRAFT_KEY).ok()?);
        let draft = draft.as_deref().and_then(Document::from_draft);
        let browser = Self {
            playground: Playground::new(draft.unwrap_or_else(|| EXAMPLES[0].document())),
            picker: element("picker")?,
            download: element("download")?,
            status: element("status")?,
            inbox: Inbox::default(),
            kept: 0,
            has_warned: false,
        };
        let (picker, inbox, context) =
            (browser.picker.clone(), browser.inbox.clone(), context.clone());
        let on_change = Closure::<dyn Fn()>::new(move || {
            let files = picker
                .files()
                .map_or(Vec::new(), |list| (0..).map_while(|it| list.get(it)).collect());
            // Otherwise choosing the same file again would be no change.
            picker.set_value("");
            receive(files, inbox.clone(), context.clone());
        });
        browser.picker.set_onchange(Some(on_change.into_js_value().unchecked_ref()));
        Ok(browser)
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) {
        self.playground.show(ui);
        let dropped = ui.input(|input| {
            input.raw.dropped_files.iter().filter_map(|file| file.web_file().cloned()).collect()
        });
        receive(dropped, self.inbox.clone(), ui.ctx().clone());
        if let Some(files) = self.inbox.take() {
            self.playground.open_with(|session| session.open_files(files?));
            ui.ctx().request_repaint();
        }
        match self.playground.request.take() {
            Some(Request::Open) => self.picker.click(),
            Some(Request::Save | Request::SaveAs) => {
                let saved = self.save();
                self.playground.check(saved);
                ui.ctx().request_repaint();
            }
            None => {}
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.keep_draft();
            self.announce();
        }
    }

    fn save(&mut self) -> Result<()> {
        let document = self.playground.session.document();
        let blob = Blob::new_with_str_sequence(&Array::of1(&JsValue::from(document.contents())));
        let url = blob.and_then(|blob| Url::create_object_url_with_blob(&blob)).map_err(failure)?;
        _ = Url::revoke_object_url(&self.download.href());
        self.download.set_href(&url);
        self.download.set_download(&document.name());
        self.download.click();
        self.playground.session.mark_saved();
        Ok(())
    }

    fn keep_draft(&mut self) {
        let session = &self.playground.session;
        // Only text that has been run is kept, so that rules which stall the page do not come back.
        if session.is_stale() || self.kept == session.revision() {
            return;
        }
        self.kept = session.revision();
        let keep = |with_files| {
            let draft = session.document().to_draft(with_files);
            storage().is_some_and(|storage| storage.set_item(DRAFT_KEY, &draft).is_ok())
        };
        let warning = match () {
            _ if keep(true) => None,
            _ if keep(false) => {
                Some("The map is too large to keep. After a reload, open it again.")
            }
            _ => Some("This browser keeps no draft. Save your work before you leave."),
        };
        if let Some(warning) = warning.filter(|_| !self.has_warned) {
            self.playground.tell(warning.into());
        }
        self.has_warned = warning.is_some();
    }

    /// Puts the answers and any message in the page, since a screen reader cannot read a canvas.
    fn announce(&self) {
        let session = &self.playground.session;
        let replies = session.run().into_iter().flat_map(|run| &run.replies);
        let mut lines: Vec<_> = replies.map(|it| format!("{}: {}", it.name, it.summary)).collect();
        lines.extend(session.mistake().map(ToString::to_string));
        lines.extend(self.playground.notice().map(String::from));
        let text = Some(lines.join("\n"));
        if self.status.text_content() != text {
            self.status.set_text_content(text.as_deref());
        }
    }
}

fn receive(files: Vec<File>, inbox: Inbox, context: Context) {
    if !files.is_empty() {
        spawn_local(async move {
            inbox.replace(Some(read(files).await));
            context.request_repaint();
        });
    }
}

async fn read(files: Vec<File>) -> Result<Files> {
    check_file_size(files.iter().map(|file| file.size()).sum::<f64>() as u64)?;
    let mut contents = Files::new();
    for file in files {
        let buffer = JsFuture::from(file.array_buffer()).await.map_err(failure);
        let buffer = buffer.with_context(|| format!("cannot read {}", file.name()))?;
        contents.insert(file.name(), Uint8Array::new(&buffer).to_vec());
    }
    Ok(contents)
}
