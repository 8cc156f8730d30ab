//! Heat maps as text and as pictures.
