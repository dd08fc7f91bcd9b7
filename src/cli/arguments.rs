//! The kinds of value, and the groups of options, that several commands take.

use std::{path::PathBuf, sync::Arc, thread};

use anyhow::{Context as _, Result, ensure};
use clap::{Args, builder::RangedU64ValueParser};
use encoding_rs::Encoding;

use crate::{
    chess::{Game, Position},
    engine::Engine,
    eval::{AuxiliaryNets, nnue::Network, policy::Policy},
    notation::{epd, excerpt},
    tablebase::{self, Probing},
    uci::Context,
};

/// An option that is on or off, and may say so: `--weighted`, `weighted=1`, `--weighted false`.
#[derive(Clone, Copy)]
pub struct Switch(pub bool);

impl std::str::FromStr for Switch {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_ascii_lowercase().as_str() {
            "1" | "true" | "yes" | "on" => Ok(Self(true)),
            "0" | "false" | "no" | "off" => Ok(Self(false)),
            _ => Err("expected 0 or 1"),
        }
    }
}

pub fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=Engine::MAX_THREADS as u64)
}

pub fn hash_size() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=Engine::MAX_HASH_MB as u64)
}

pub fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// A whole number above zero, which may be written `2_000_000`, `2M` or `2e6`.
pub fn count(text: &str) -> Result<u64, String> {
    let digits = text.replace('_', "").to_ascii_lowercase().replace('k', "e3").replace('m', "e6");
    let number = digits.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && (1.0..=1e18).contains(number));
    number.map(|number| number as u64).ok_or_else(|| "expected a whole number above 0".to_owned())
}

pub fn count_or_zero(text: &str) -> Result<u64, String> {
    if text == "0" { Ok(0) } else { count(text) }
}

pub fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label(label.as_bytes()).ok_or("expected an encoding such as utf-8, latin1 or windows-1251")
}

pub fn share(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| "expected a number from 0 to 1".to_owned())
}

pub fn positive(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|&number| number > 0.0 && number <= 1e6)
        .ok_or_else(|| "expected a number above 0, up to a million".to_owned())
}

#[derive(Args)]
pub struct PositionChoice {
    /// The position: a FEN or `startpos`, and perhaps `moves ...` [default: the current one]
    #[arg(value_name = "FEN")]
    words: Vec<String>,
    /// The same, as an option
    #[arg(long, num_args = 1.., conflicts_with = "words")]
    fen: Vec<String>,
}

impl PositionChoice {
    pub fn prepend(&mut self, word: Option<String>) {
        self.words.splice(..0, word);
    }

    pub fn get(&self, context: &Context) -> Result<Position> {
        let text = [&self.fen[..], &self.words].concat().join(" ");
        if text.is_empty() {
            let game = context.game.as_ref().context("there is no current position: the last one was refused")?;
            return Ok(game.position().clone());
        }
        Ok(game(&text)?.position().clone())
    }
}

/// A FEN or `startpos`, and perhaps `moves ...`.
pub fn game(text: &str) -> Result<Game> {
    Game::parse(text, epd::parse_position).with_context(|| format!("`{}`", excerpt(text)))
}

#[derive(Args)]
pub struct NetChoice {
    /// A net file to use instead of the current or embedded one
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
}

impl NetChoice {
    pub fn get(&self, context: &Context) -> Result<Arc<Network>> {
        Ok(self.net.as_deref().map_or_else(|| Ok(Arc::clone(&context.network)), Network::load)?)
    }
}

#[derive(Args)]
pub struct PolicyChoice {
    /// A policy net to use instead of the current or embedded one
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
}

impl PolicyChoice {
    pub fn get(&self, context: &Context) -> Result<Arc<Policy>> {
        Ok(self
            .policy
            .as_deref()
            .map_or_else(|| Ok(Arc::clone(&context.auxiliary_nets.policy)), AuxiliaryNets::load_policy)?)
    }
}

#[derive(Args)]
pub struct EvaluationChoice {
    /// `nnue` for the embedded net, `classical`, or a net file [default: the one in use]
    #[arg(long, value_name = "EVAL", visible_alias = "net")]
    eval: Option<PathBuf>,
}

impl EvaluationChoice {
    /// `None` for the classical evaluation.
    pub fn get(&self, context: &Context) -> Result<Option<Arc<Network>>> {
        Ok(match &self.eval {
            None => context.evaluation(),
            Some(name) if name.as_os_str().eq_ignore_ascii_case("classical") => None,
            Some(name) if name.as_os_str().eq_ignore_ascii_case("nnue") => Some(Network::embedded()?),
            Some(path) => Some(Network::load(path)?),
        })
    }
}

#[derive(Args)]
pub struct TablesChoice {
    /// Use the Syzygy endgame tables in these folders
    #[arg(long, value_name = "FOLDERS")]
    pub syzygy: Option<String>,
}

impl TablesChoice {
    pub fn get(&self) -> Result<Probing> {
        let Some(folders) = &self.syzygy else { return Ok(Probing::NO_TABLES) };
        let loaded = tablebase::load(folders);
        loaded.faults.into_iter().next().map_or(Ok(()), Err)?;
        ensure!(loaded.largest > 0, "there is no Syzygy table in {}", excerpt(folders));
        Ok(Probing { largest: loaded.largest, ..Probing::NO_TABLES })
    }
}
