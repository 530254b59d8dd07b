//! Random worlds, and storms of commands for them.
