//! Network games: on a network in memory, and between real processes on loopback.

mod agreement;
mod desync;
mod economy;
mod game;
mod ggrs_findings;
mod leaving;
mod long_messages;
mod network;
mod open;
mod party;
mod pausing;
mod processes;
mod room;
mod schedule;
mod stalls;
mod start;
mod sync_test;
mod terrain;
