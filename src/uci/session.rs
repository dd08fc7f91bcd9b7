//! The engine with its position and settings.

use std::sync::Arc;

use super::{
    StartError,
    info::{self, Extras},
    own_book::OwnBook,
};
use crate::{
    chess::Game,
    engine::{Engine, EngineError, Handicap},
    eval::nnue::Network,
    notation::CastlingStyle,
};

/// The three options that weaken play. `UCI_LimitStrength` overrules `Skill Level`.
pub struct Strength {
    pub is_limited: bool,
    pub elo: usize,
    pub skill: usize,
}

impl Strength {
    pub const FULL: Self = Self { is_limited: false, elo: 1500, skill: Handicap::FULL_SKILL };
}

pub struct Session {
    pub engine: Engine,
    pub network: Arc<Network>,
    pub use_network: bool,
    pub castling_style: CastlingStyle,
    pub threads: usize,
    pub lines: usize,
    pub extras: Extras,
    pub strength: Strength,
    pub book: OwnBook,
    pub table_folders: String,
    pub first_error: Option<String>,
    /// `None` after a refused `position`, so that `go` cannot answer for the one before.
    pub game: Option<Game>,
    pub has_named_evaluation: bool,
}

impl Session {
    /// The hash table starts at its smallest, so that this is quick.
    pub fn new() -> Result<Self, StartError> {
        let network = Network::embedded()?;
        Ok(Self {
            engine: Engine::with(Some(Arc::clone(&network)), 1)?,
            network,
            use_network: true,
            castling_style: CastlingStyle::Standard,
            threads: 1,
            lines: 1,
            extras: Extras::default(),
            strength: Strength::FULL,
            book: OwnBook::OFF,
            table_folders: String::new(),
            first_error: None,
            game: Some(Game::default()),
            has_named_evaluation: false,
        })
    }

    pub fn name_evaluation(&mut self) {
        self.has_named_evaluation = true;
        if self.use_network {
            info::note(format_args!("NNUE evaluation using {}, {}", self.network, self.engine.settings().tier.name()));
        } else {
            info::note("classical evaluation");
        }
    }

    pub fn set_evaluation(&mut self, network: Arc<Network>, use_network: bool) -> Result<(), EngineError> {
        // Clients send every option again before each game.
        if network.to_string() != self.network.to_string() || use_network != self.use_network {
            self.engine.set_network(use_network.then(|| Arc::clone(&network)))?;
            (self.network, self.use_network) = (network, use_network);
            self.name_evaluation();
        }
        Ok(())
    }
}
