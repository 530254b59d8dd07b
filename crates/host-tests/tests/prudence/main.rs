//! Prudent conduct: each of its promises in a small world, and all of them in random ones.

mod eating;
mod habitats;
mod hosts;
mod provisions;
mod reasons;
mod survival;
mod tale;
mod working;
mod zones;
