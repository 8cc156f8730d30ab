//! Exact, symmetric field of view and line of sight on hexes and squares.
