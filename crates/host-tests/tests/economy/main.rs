//! The economy: each of its rules, in small worlds that are built in code.

mod building;
mod copies;
mod crafting;
mod hauling;
mod interrupts;
mod jobs;
mod policies;
mod reasons;
mod refusals;
mod simulated;
mod targets;
mod town;
mod valley;
