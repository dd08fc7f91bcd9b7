//! Tests of the `vaquita` program, as its users run it.

mod analysis;
mod auxiliary_nets;
mod clients;
mod commands;
mod data;
mod endings;
mod inputs;
#[cfg(unix)]
mod matches;
mod mates;
mod options;
#[cfg(unix)]
mod outputs;
#[cfg(unix)]
mod plain_play;
mod public_data;
mod real_files;
#[cfg(target_os = "linux")]
mod resources;
mod review;
mod stored;
mod support;
#[cfg(unix)]
mod survival;
mod tables;
#[cfg(target_os = "linux")]
mod terminal;
mod tournament;
mod tuning;
mod uci;
