//! Playable demos of Defilade.
