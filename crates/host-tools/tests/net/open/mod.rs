//! Open games, on the network in memory unless they say otherwise.

mod churn;
mod joining;
mod leaving;
mod processes;
mod secrecy;
mod table;
