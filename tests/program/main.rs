//! Tests of the `vaquita` program, as its users run it.

mod analysis;
mod clients;
mod commands;
mod data;
#[cfg(unix)]
mod matches;
mod options;
mod public_data;
mod real_files;
#[cfg(target_os = "linux")]
mod resources;
mod support;
#[cfg(unix)]
mod survival;
mod tables;
mod tournament;
mod tuning;
mod uci;
