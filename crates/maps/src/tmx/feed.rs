//! Hands screened documents to the `tiled` crate a tag at a time, since its errors do not say
//! where they arose: the fault is in the last tag that it took.

use std::cell::Cell;
use std::io::{self, Read};
use std::path::Path;

use super::screen::Document;
use super::xml::malformed;
use crate::MapError;

struct Feed<'a> {
    path: &'a Path,
    tags: std::slice::Iter<'a, (String, usize)>,
    unread: &'a [u8],
    place: &'a Cell<(&'a Path, usize)>,
}

impl Read for Feed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty()
            && let Some((tag, line)) = self.tags.next()
        {
            self.unread = tag.as_bytes();
            self.place.set((self.path, *line));
        }
        self.unread.read(buffer)
    }
}

pub(super) fn load(documents: &[Document]) -> Result<tiled::Map, MapError> {
    let place = Cell::new((Path::new(""), 1));
    let open = |name: &Path| -> io::Result<_> {
        let index = name.to_str().and_then(|name| name.parse::<usize>().ok());
        let Document { path, tags, .. } =
            index.and_then(|index| documents.get(index)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Feed { path, tags: tags.iter(), unread: &[], place: &place })
    };
    let map = tiled::Loader::with_reader(open).load_tmx_map((documents.len() - 1).to_string());
    map.map_err(|error| {
        let cause = match error.to_string().as_str() {
            // After any such fault in an embedded tileset, the crate takes it for an external one.
            "Missing attribute: source" => malformed("an attribute is missing or has a bad value"),
            message => malformed(message),
        };
        match place.get() {
            (path, line) if path == Path::new("") => cause.on_line(line),
            (path, line) => cause.on_line(line).in_file(path),
        }
    })
}
