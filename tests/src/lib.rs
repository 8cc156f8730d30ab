//! Tests of Defilade as its users see it.
