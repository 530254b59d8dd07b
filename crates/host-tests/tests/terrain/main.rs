//! Terrain: each of its rules, and its routes against a plain search.

mod building;
mod cap;
mod copies;
mod foraging;
mod judges;
mod painting;
mod policies;
mod reaching;
mod saves;
mod scene;
mod searches;
mod sites;
#[path = "../jobs/village.rs"]
mod village;
mod walking;
