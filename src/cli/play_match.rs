//! `match`.

use std::{ops::ControlFlow, path::PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::{
    arguments::{self, Switch},
    console::{Progress, say, warn},
    match_setup::{self, Conditions, Engines},
    stop::StopRequest,
};
use crate::{
    arena::{Journal, Match, Report, Sprt, Standings},
    sys::files::{self, Replacement},
    uci::Context,
};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SPRT_GAMES: u64 = 1_000_000;

/// Play a match between two UCI engines, in pairs of games with the colours swapped
#[derive(Args)]
#[command(
    after_help = "With --pgn, the same command resumes an interrupted match. Ctrl+C finishes the games in progress.\n\n\
    Example:\n  vaquita match --engine cmd=./new name=New --engine cmd=./old name=Old --each option.Hash=16 \\\n    \
    --tc 8+0.08 --concurrency 2 --sprt elo0=0 elo1=5 --pgn test.pgn"
)]
pub struct PlayMatch {
    #[command(flatten)]
    engines: Engines,
    /// The same keys, for both engines
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<String>,
    /// Games in total, an even number [default: 100, or until the SPRT ends; without a clock, no more than two for each opening]
    #[arg(long, value_parser = arguments::count)]
    games: Option<u64>,
    #[command(flatten)]
    conditions: Conditions,
    /// Append the games to this file, and resume from those already in it
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Stop once a hypothesis is accepted [defaults: elo0=0 elo1=5 alpha=0.05 beta=0.05 model=normalized (or logistic)]
    #[arg(long, num_args = 0.., value_name = "KEY=VALUE", allow_negative_numbers = true)]
    sprt: Option<Vec<String>>,
    /// Write the result as JSON to this file, or without one to standard output in place of the report
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    json: Option<Option<PathBuf>>,
    /// Print the report after every this many games
    #[arg(long, default_value_t = 200, value_parser = arguments::count)]
    interval: u64,
}

impl PlayMatch {
    pub fn run(mut self, context: &Context) -> Result<()> {
        // `json=1` is the switch, as with the other options, and not a file of that name.
        if let Some(Ok(Switch(is_on))) = self.json.as_ref().and_then(|path| Some(path.as_ref()?.to_str()?.parse())) {
            self.json = is_on.then_some(None);
        }
        let sprt = self.sprt.as_deref().map(match_setup::sprt).transpose()?;
        let mut rules = self.rules(sprt)?;
        rules.check_engines()?;
        if let [first, second] = &rules.contestants
            && first.pace != second.pace
        {
            warn(format_args!(
                "note: the limits differ: {} has {}, and {} has {}",
                first.name, first.pace, second.name, second.pace
            ));
        }
        if let Some(distinct) = rules.distinct_games().filter(|&distinct| distinct < rules.games) {
            warn(format_args!(
                "note: the book lasts for {distinct} games. Without a clock most engines then repeat them, which makes the errors and the SPRT wrong"
            ));
        }
        if let Some(Some(path)) = &self.json {
            files::require_distinct(path, &self.pgn.iter().chain(&self.conditions.openings).collect::<Vec<_>>())?;
            files::require_empty_or(path, "a result", |old| old.starts_with(b"{\""))?;
            Replacement::begin(path)?;
        }
        self.pgn.iter().try_for_each(|path| files::require_distinct(path, self.conditions.openings.as_slice()))?;
        let (mut journal, mut standings) =
            self.pgn.as_deref().map(|path| Journal::open(path, &rules)).transpose()?.unzip();
        let standings = standings.get_or_insert_default();
        if standings.games() > 0 {
            warn(format_args!("Resuming after the {} games of this match in the PGN file", standings.games()));
        } else if journal.as_ref().is_some_and(|journal| journal.has_other_matches) {
            warn("note: the PGN file's games are from other engines or settings, so this is a new match");
        }

        let (book, stop, progress) = (self.conditions.book_name(), StopRequest::listen(context), Progress::new());
        let is_decided = |standings: &Standings| sprt.is_some_and(|sprt| sprt.verdict(standings.pairs).is_some());
        // The verdict stands at the game that reached it, whatever the games still in progress add.
        let mut decided = is_decided(standings).then(|| standings.clone());
        if decided.is_none() {
            rules.play(standings, |game, standings| {
                if decided.is_some() {
                    return Ok(ControlFlow::Break(()));
                }
                journal.iter_mut().try_for_each(|journal| journal.add(&rules, game))?;
                if let Some((contestant, fault)) = game.forfeit() {
                    progress.warn(format_args!(
                        "Game {}: {} {fault}, and is restarted",
                        game.index + 1,
                        rules.contestants[contestant].name
                    ));
                }
                let games = standings.games();
                progress
                    .show(games as f64 / rules.games as f64, format_args!("{games} games, Elo {}", standings.elo()));
                decided = is_decided(standings).then(|| standings.clone());
                if games % self.interval == 0 && games < rules.games && decided.is_none() && self.json != Some(None) {
                    progress.say(format_args!("{}\n", Report { rules: &rules, standings, sprt, book: &book }));
                }
                Ok(if decided.is_some() { ControlFlow::Break(()) } else { stop.flow() })
            })?;
        }
        drop(progress);

        self.publish(&Report { rules: &rules, standings: decided.as_ref().unwrap_or(standings), sprt, book: &book })?;
        if decided.is_none() && standings.games() < rules.games {
            bail!(
                "interrupted; {}",
                if self.pgn.is_some() { "the same command resumes" } else { "only a match with --pgn can resume" }
            );
        }
        if decided.is_none() && self.games.is_none() && rules.distinct_games() == Some(rules.games) {
            warn("note: the match ended with its book; to play on, give a clock or more --openings");
        }
        Ok(())
    }

    fn rules(&self, sprt: Option<Sprt>) -> Result<Match> {
        let [first, second] = &self.engines.0[..] else { bail!("give --engine exactly twice") };
        let games = self.games.unwrap_or(if sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES });
        ensure!(games.is_multiple_of(2), "--games must be even, because each opening is played with both colours");
        let contestants = [match_setup::contestant(&self.each, first)?, match_setup::contestant(&self.each, second)?];
        let mut rules = self.conditions.build(contestants, games)?;
        if self.games.is_none() {
            rules.games = rules.distinct_games().map_or(games, |distinct| distinct.min(games));
        }
        Ok(rules)
    }

    fn publish(&self, report: &Report<'_>) -> Result<()> {
        match &self.json {
            None => say(report),
            Some(None) => say(report.to_json()),
            Some(Some(path)) => {
                say(report)?;
                Ok(files::write_atomically(path, format!("{}\n", report.to_json()).as_bytes())?)
            }
        }
    }
}
