//! One value as bytes. Each part of a save is encoded apart, so that an error can name it.

use std::fmt::Display;

use bincode::config::Config;
use serde::{Deserialize, Serialize};

use crate::SaveError;

/// The limit bounds what a false length can make the decoder allocate.
fn config() -> impl Config {
    bincode::config::standard().with_limit::<{ 1 << 30 }>()
}

pub(crate) fn unfit(part: &str, cause: impl Display) -> SaveError {
    SaveError::Contents { part: part.into(), cause: cause.to_string() }
}

pub(crate) fn encode(part: &str, value: &impl Serialize) -> Result<Vec<u8>, SaveError> {
    bincode::serde::encode_to_vec(value, config()).map_err(|cause| unfit(part, cause))
}

pub(crate) fn decode<'a, V: Deserialize<'a>>(part: &str, bytes: &'a [u8]) -> Result<V, SaveError> {
    match bincode::serde::borrow_decode_from_slice(bytes, config()) {
        Ok((value, read)) if read == bytes.len() => Ok(value),
        Err(bincode::error::DecodeError::OtherString(cause)) => Err(unfit(part, cause)),
        _ => Err(unfit(part, "it was saved from another type than the one it is loaded as")),
    }
}
