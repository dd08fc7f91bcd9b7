//! Vaquita, a UCI chess engine that trains its own neural network.

mod arena;
mod bench;
mod chess;
mod data;
mod datagen;
mod engine;
mod eval;
mod evolve;
mod notation;
mod plot;
mod remote;
mod search;
mod sys;
mod train;
mod uci;
