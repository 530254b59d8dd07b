//! Energy, rest, harvest, needs and movement, checked against the written rules.

mod clock;
mod foraging;
mod growth;
mod harvest;
mod hunger;
mod movement;
mod orders;
mod properties;
mod rest;
mod scene;
mod sharing;
mod survival;
mod upsets;
