//! Vaquita, a UCI chess engine that trains its own neural network.

mod chess;
mod eval;
mod notation;
mod sys;
