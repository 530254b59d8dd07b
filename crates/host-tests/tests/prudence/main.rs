//! Prudent conduct.

mod habitats;
