//! A scenario's text, within the limits that keep parsing it quick and small.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use toml_parser::lexer::TokenKind;

use crate::failure::{Failure, Fault};

const MAX_BYTES: u64 = 96 << 20;
const MAX_TOKENS: u64 = 8_000_000;
/// Each may start a table, which takes a kilobyte to hold.
const MAX_OPENERS: u64 = 750_000;

pub(crate) fn read(path: &Path) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Failure::of_file(path, format!("cannot read the file: {error}")))?;
    if bytes.len() as u64 > MAX_BYTES {
        let cause = format!("the file is over the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Failure::of_file(path, cause));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let line = text.split('\n').take_while(|line| !line.contains('\u{fffd}')).count() + 1;
        let cause = format!("line {line} is not UTF-8: save the file in that encoding");
        return Err(Failure::of_file(path, cause));
    }
    Ok(text.into_owned())
}

/// An upper estimate of the bytes that parsing takes.
pub(super) fn parsed_size(text: &str) -> Result<u64, Fault> {
    let (mut tokens, mut openers) = (0, 0);
    for token in toml_parser::Source::new(text).lex() {
        use TokenKind::{Dot, LeftCurlyBracket, LeftSquareBracket};
        tokens += 1;
        openers += u64::from(matches!(token.kind(), Dot | LeftCurlyBracket | LeftSquareBracket));
        if tokens > MAX_TOKENS || openers > MAX_OPENERS {
            let cause = format!(
                "the file is over the limit of {MAX_TOKENS} words and marks, or of {MAX_OPENERS} \
                 tables, lists and decimals: that is about 200,000 sources"
            );
            return Err(Fault::new(token.span().start(), cause));
        }
    }
    Ok(2 * text.len() as u64 + 100 * tokens + 1000 * openers)
}
