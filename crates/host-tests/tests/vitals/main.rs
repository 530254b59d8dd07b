//! Meters, food, stats, buffs, life and death, checked against the written rules.

mod buff_properties;
mod buffs;
mod food;
mod lab;
mod life;
mod meter_properties;
mod regeneration;
mod set_rule;
mod stamina;
mod starving;
