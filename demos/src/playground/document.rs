//! A scenario file that is being edited.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf, absolute};
use std::sync::Arc;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use defilade_scenario::Rules;
use serde::{Deserialize, Serialize};
use toml_edit::DocumentMut;

use super::paint::set_value;

/// The longest text that is edited. Laying out a longer one would stall the window.
pub const MAX_TEXT_BYTES: usize = 512 << 10;
/// The most bytes of maps and tilesets that are held in memory.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// The bytes of files, by their names without any folder, since a browser tells no more.
pub(super) type Files = BTreeMap<String, Vec<u8>>;

/// The text of some rules, and where it and its map come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub(super) path: PathBuf,
    /// Its lines end in `\n`, whatever the file's do.
    pub(super) text: String,
    /// The text as it was last opened or saved.
    pub(super) saved: String,
    has_crlf: bool,
    /// Whether `path` is a file of the user's, which saving may replace without asking.
    pub(super) is_on_disk: bool,
    /// If there are any, the rules read these and not the disk.
    #[serde(skip)]
    pub(super) files: Arc<Files>,
}

impl Document {
    /// A document that is in no file yet.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        let (has_crlf, text) = (text.contains("\r\n"), text.replace("\r\n", "\n"));
        let (path, saved) = (path.into(), text.clone());
        Self { path, text, saved, has_crlf, is_on_disk: false, files: Arc::default() }
    }

    /// The rules.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The name of its file, without the folder.
    pub fn name(&self) -> String {
        name_of(&self.path)
    }

    /// Whether the text has changed since it was opened or saved.
    pub fn is_modified(&self) -> bool {
        self.text != self.saved
    }

    /// What its file is to hold.
    pub fn contents(&self) -> String {
        if self.has_crlf { self.text.replace('\n', "\r\n") } else { self.text.clone() }
    }

    pub(super) fn rules(&self) -> Rules {
        let (rules, files) = (Rules::new(&self.path, &self.text).interactive(), self.files.clone());
        if files.is_empty() && !cfg!(target_arch = "wasm32") {
            return rules;
        }
        rules.with_files(move |path| {
            let missing = || io::Error::other("choose it with Open, or drop it on the page");
            files.get(&name_of(path)).cloned().ok_or_else(missing)
        })
    }

    /// Gives it another path, and rewrites the names of its map files to lead to them from there.
    pub(super) fn move_to(&mut self, path: &Path) {
        let folder = |path: &Path| Some(absolute(path).ok()?.parent()?.to_owned());
        if let Some((old, new)) = folder(&self.path).zip(folder(path)).filter(|it| it.0 != it.1)
            && self.rules().map_path().is_some()
            && let Ok(mut toml) = self.text.parse::<DocumentMut>()
            && let Some(map) = toml["map"].as_table_like_mut()
        {
            for key in ["file", "project"] {
                let Some(file) = map.get(key).and_then(|it| it.as_str()) else { continue };
                let file = old.join(file);
                set_value(map, key, &file.strip_prefix(&new).unwrap_or(&file).to_string_lossy());
            }
            self.text = toml.to_string();
        }
        self.path = path.into();
    }

    /// The document as JSON, for a browser to keep. Its map files are left out if there is no room.
    pub fn to_draft(&self, has_room_for_files: bool) -> String {
        let files = self.files.iter().filter(|_| has_room_for_files);
        let files: Vec<_> = files.map(|(name, it)| (name, BASE64_STANDARD.encode(it))).collect();
        serde_json::to_string(&(self, files)).unwrap_or_default()
    }

    /// The document that [`to_draft`](Self::to_draft) was given, unless the draft is damaged.
    pub fn from_draft(draft: &str) -> Option<Self> {
        let (document, files): (Self, Vec<(String, String)>) = serde_json::from_str(draft).ok()?;
        let files =
            files.into_iter().map(|(name, it)| Some((name, BASE64_STANDARD.decode(it).ok()?)));
        Some(Self { files: Arc::new(files.collect::<Option<_>>()?), ..document })
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().map(OsStr::to_string_lossy).unwrap_or_default().into()
}

pub(super) fn check_text_size(what: &str, bytes: u64) -> Result<()> {
    let limit = MAX_TEXT_BYTES >> 10;
    ensure!(
        bytes <= MAX_TEXT_BYTES as u64,
        "{what} is over the playground's limit of {limit} KiB of rules. The command takes more, \
         and a large map can go in a file of its own"
    );
    Ok(())
}

pub(super) fn check_file_size(bytes: u64) -> Result<()> {
    let limit = MAX_FILE_BYTES >> 20;
    ensure!(
        bytes <= MAX_FILE_BYTES as u64,
        "that is over the playground's limit of {limit} MiB of files"
    );
    Ok(())
}
