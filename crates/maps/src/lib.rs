//! Text, Moving AI and Tiled maps as Defilade terrain.
