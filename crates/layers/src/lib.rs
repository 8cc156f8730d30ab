//! Stock influence layers: combat strength, fog of war, resources and more.
