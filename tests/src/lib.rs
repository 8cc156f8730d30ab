//! Tests of Defilade as its users see it. The manual's code is compiled and run from here.

#[cfg(test)]
mod manual;
