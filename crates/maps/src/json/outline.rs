//! Where the lists and objects of a JSON file end.
//!
//! One pass over the file notes the end of each that would be slow to scan. That is measured with
//! the noted ones inside it skipped, so a long list is noted but the groups round it need not be.
//! Finding the end of any list or object then scans fewer than [`LONG`] bytes, and the notes take
//! a few hundredths of the file's size, however it is nested.

use std::ops::Range;

use crate::budget::MAX_DEPTH;
use crate::{Cause, MapError};

/// An element of XML is two levels in JSON: an object, in a list of its kind.
const MAX_BRACKETS: usize = 2 * MAX_DEPTH;
/// A list or an object is noted if scanning it would read this many bytes.
const LONG: usize = 256;
/// Skipping a noted one counts as reading this many.
const SKIP: usize = 64;

pub(super) struct Outline {
    /// A bit for each byte of the file, set where a noted list or object starts.
    is_noted: Vec<u64>,
    /// The start and the end of each, by their starts. No file is too large for a `u32`.
    spans: Vec<[u32; 2]>,
}

impl Outline {
    /// Takes any text, and limits its nesting, which `serde_json` does only for values that it builds.
    pub(super) fn new(text: &str) -> Result<Self, MapError> {
        let (bytes, mut at) = (text.as_bytes(), 0);
        let mut outline = Self { is_noted: vec![0; bytes.len().div_ceil(64)], spans: Vec::new() };
        // For each open bracket: where it is, and how many of the bytes after it a scan is spared.
        let mut open: Vec<(usize, usize)> = Vec::new();
        while let Some(bracket) = next_bracket(bytes, at) {
            at = bracket + 1;
            if matches!(bytes[bracket], b'[' | b'{') {
                if open.len() == MAX_BRACKETS {
                    let cause = Cause::Limit { what: "levels of brackets", limit: MAX_BRACKETS };
                    return Err(cause.at_byte(text, bracket));
                }
                open.push((bracket, 0));
            } else if let Some((start, mut spared)) = open.pop() {
                if at - start - spared >= LONG {
                    outline.is_noted[start / 64] |= 1 << (start % 64);
                    outline.spans.push([start as u32, at as u32]);
                    spared = at - start - SKIP;
                }
                if let Some(outer) = open.last_mut() {
                    outer.1 += spared;
                }
            }
        }
        outline.spans.sort_unstable();
        Ok(outline)
    }

    /// The first key or value from `at` on, or `None` if the list or object ends before one. The
    /// text must be sound JSON.
    pub(super) fn next_value(&self, text: &[u8], at: usize) -> Option<Range<usize>> {
        let is_between = |byte: u8| matches!(byte, b',' | b':') || byte.is_ascii_whitespace();
        let start = find(text, at, |byte| !is_between(byte))?;
        let end = match text[start] {
            b']' | b'}' => return None,
            b'[' | b'{' => self.end_of_nest(text, start)?,
            b'"' => end_of_string(text, start)?,
            _ => find(text, start, |byte| is_between(byte) || matches!(byte, b']' | b'}'))?,
        };
        Some(start..end)
    }

    fn end_of_nest(&self, text: &[u8], mut at: usize) -> Option<usize> {
        let mut depth = 0;
        loop {
            let bracket = next_bracket(text, at)?;
            at = bracket + 1;
            if self.is_noted[bracket / 64] >> (bracket % 64) & 1 == 1 {
                let span = self.spans.partition_point(|span| (span[0] as usize) < bracket);
                at = self.spans[span][1] as usize;
            } else {
                depth += if matches!(text[bracket], b'[' | b'{') { 1 } else { -1 };
            }
            if depth == 0 {
                return Some(at);
            }
        }
    }
}

/// The first bracket from `at` on that is not in a string.
#[inline]
fn next_bracket(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = find(text, at, |byte| matches!(byte, b'[' | b']' | b'{' | b'}' | b'"'))?;
        if text[at] != b'"' {
            return Some(at);
        }
        at = end_of_string(text, at)?;
    }
}

#[inline]
fn end_of_string(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        at = find(text, at, |byte| matches!(byte, b'"' | b'\\'))?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

#[inline]
fn find(text: &[u8], from: usize, test: impl Fn(u8) -> bool) -> Option<usize> {
    Some(from + text.get(from..)?.iter().position(|&byte| test(byte))?)
}
