//! A game of one's own: its state and logic in the core and in the tools, and what such games need.

mod carrying;
mod co_op;
mod logic;
mod orchard;
mod reading;
mod sleeping;
mod steering;
mod table;
mod words;
