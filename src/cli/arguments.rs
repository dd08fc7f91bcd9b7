//! Turning words into commands, and the kinds of value that several commands take.

use std::{ffi::OsString, path::PathBuf, sync::Arc, thread};

use anyhow::{Context as _, Result, ensure};
use clap::{Args, Parser, builder::RangedU64ValueParser, error::ErrorKind};

use super::console::say;
use crate::{
    chess::Position,
    engine::Engine,
    eval::nnue::Network,
    notation::{epd, excerpt},
    tablebase::{self, Probing},
    uci::{self, Context},
};

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UsageError(String);

/// `None` when the words only asked for help or the version, which has been printed.
pub fn parse<P: Parser>(words: Vec<OsString>) -> Result<Option<P>> {
    let words = dash_options(&P::command(), words);
    match P::try_parse_from(std::iter::once("vaquita".into()).chain(words)) {
        Ok(parsed) => Ok(Some(parsed)),
        Err(error) if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) => {
            say(error.to_string().trim_end())?;
            Ok(None)
        }
        Err(error) => Err(UsageError(one_line(&error)).into()),
    }
}

/// Clap's message without the usage summary that follows it.
fn one_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let paragraphs = text.split("\n\n").take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
    let sentences: Vec<String> = paragraphs.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    format!("{} (see --help)", sentences.join("; ").trim_start_matches("error: "))
}

/// Rewrites `key=value` as `--key value` where the subcommand has such an option.
fn dash_options(root: &clap::Command, words: Vec<OsString>) -> Vec<OsString> {
    const ENGINE_KEYS: [&str; 3] = ["tc", "nodes", "depth"];
    let mut command = root;
    let mut rewritten = Vec::new();
    // The option that the words now belong to, and whether it still lacks its first value.
    let (mut current, mut awaits_value) = ("", false);
    for word in words {
        let text = word.to_string_lossy();
        let option = |key: &str| {
            command.get_arguments().find(|argument| {
                argument.get_long() == Some(key)
                    || argument.get_all_aliases().is_some_and(|aliases| aliases.contains(&key))
            })
        };
        let is_value = std::mem::take(&mut awaits_value);
        if let Some(name) = text.strip_prefix("--") {
            current = option(name).and_then(clap::Arg::get_long).unwrap_or_default();
            awaits_value = option(name).is_some_and(|it| it.get_num_args().is_none_or(|range| range.min_values() > 0));
        } else if !is_value
            && let Some(key) = text.split_once('=').and_then(|(key, _)| option(key)?.get_long())
            && !(["engine", "each"].contains(&current) && ENGINE_KEYS.contains(&key))
        {
            current = key;
            // After `--key=value` clap takes no further values, so options with several get two words.
            let takes_several =
                option(key).and_then(clap::Arg::get_num_args).is_some_and(|range| range.max_values() > 1);
            match word.to_str().filter(|_| takes_several) {
                Some(text) => {
                    rewritten.extend([format!("--{key}").into(), text.split_once('=').unwrap_or_default().1.into()])
                }
                None => rewritten.push(["--".as_ref(), word.as_os_str()].join("".as_ref())),
            }
            continue;
        } else if !is_value && command.get_name() == "genfens" && option(&text).is_some() {
            // OpenBench writes `seed 7 book None`.
            awaits_value = true;
            rewritten.push(format!("--{text}").into());
            continue;
        } else if !is_value {
            command = command.find_subcommand(&word).unwrap_or(command);
        }
        rewritten.push(word);
    }
    rewritten
}

/// Splits a typed line at spaces, except inside quotes. Unlike in a shell, a backslash is itself, as Windows paths need.
pub fn split_line(line: &str) -> Result<Vec<OsString>> {
    let (mut words, mut word, mut open_quote) = (Vec::new(), None::<String>, None);
    for letter in line.chars().chain([' ']) {
        match open_quote {
            Some(quote) if letter == quote => open_quote = None,
            None if matches!(letter, '"' | '\'') => open_quote = Some(letter),
            None if letter.is_whitespace() => words.extend(word.take().map(OsString::from)),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    ensure!(open_quote.is_none(), "a quotation mark is not closed");
    Ok(words)
}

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
        let after_moves = |text: &str| {
            uci::parse_position(text).map(|game| game.position().clone()).map_err(|error| anyhow::anyhow!("{error}"))
        };
        match text.trim_start_matches("fen ") {
            "" => context.position.clone().context("there is no current position: the last one was refused"),
            start if start.starts_with("startpos") => after_moves(start),
            fen if fen.contains(" moves ") => after_moves(&format!("fen {fen}")),
            fen => epd::parse_position(fen).with_context(|| format!("`{}`", excerpt(fen))),
        }
    }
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
    /// Adjudicate by the Syzygy tables in these folders
    #[arg(long, value_name = "FOLDERS")]
    syzygy: Option<String>,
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
