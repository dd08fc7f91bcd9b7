//! Tests of the `vaquita` program, as its users run it.

mod commands;
mod data;
#[cfg(unix)]
mod matches;
mod options;
mod public_data;
mod support;
#[cfg(unix)]
mod survival;
mod tables;
mod tuning;
mod uci;
