//! Waypoint graphs, regions and chokepoints for game AI.
