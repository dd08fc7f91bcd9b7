//! Vaquita, a UCI chess engine that trains its own neural network.
//!
//! The library offers a position, its notation and the engine.
//!
//! ```
//! use vaquita::{CastlingStyle, Game, engine::{Control, Engine, Limits}};
//!
//! let game = Game::new("7k/8/6K1/8/8/8/8/R7 w - - 0 1".parse()?);
//! let mut limits = Limits::default();
//! limits.depth = Some(4);
//! let report = Engine::new()?.search(&game, &limits, &Control::default(), |_progress| {});
//! assert_eq!(report.score.moves_to_mate(), Some(1));
//! assert_eq!(report.line[0].to_uci(CastlingStyle::Standard), "a1a8");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjudication;
mod analysis;
mod arena;
mod bench;
mod book;
mod chess;
mod cli;
mod data;
mod datagen;
pub mod engine;
mod eval;
mod evolve;
mod notation;
mod opening_names;
mod player;
mod plot;
mod ratings;
mod remote;
mod search;
mod sys;
mod tablebase;
mod train;
mod tui;
mod uci;

/// What the targets in `fuzz/` call.
#[cfg(fuzzing)]
pub mod fuzz {
    pub use crate::{
        analysis::fuzz::{pgn, rows},
        data::fuzz::data,
        notation::fuzz::fen,
        train::fuzz::net,
        uci::fuzz::uci,
    };
}

pub use chess::{Color, Game, IllegalMove, Move, Outcome, Piece, PieceKind, Position, Square};
#[doc(hidden)]
pub use cli::main;
pub use notation::{CastlingStyle, FenError, MoveError};
