//! The job loop: requests, assignment, gathering, delivery and interrupts.

mod assign;
mod choices;
mod crowd;
mod deliver;
mod explain;
mod gather;
mod interrupt;
mod laws;
mod request;
mod village;
