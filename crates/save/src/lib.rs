//! Versioned save files for Defilade's terrain and layers.
