//! Influence maps, tactical queries, routes and vision for game AI.
