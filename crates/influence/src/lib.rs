//! Exact, layered influence maps on squares, hexes and graphs.
