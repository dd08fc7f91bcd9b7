//! `match`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::{
    arguments::{self, Switch},
    console::{Progress, say, warn},
    match_setup::{self, Conditions, Engines},
    stop::StopRequest,
};
use crate::{
    arena::{Crosstable, Format, JSON_RESULT, Journal, Match, Report, Sprt},
    sys::output::Output,
    uci::Context,
};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SPRT_GAMES: u64 = 1_000_000;

/// Play a match or a tournament between UCI engines, in pairs of games with the colours swapped
#[derive(Args)]
#[command(
    after_help = "With --pgn, the same command resumes an interrupted match. Ctrl+C finishes the games in progress.\n\n\
    Example:\n  vaquita match --engine cmd=./new name=New --engine cmd=./old name=Old --each option.Hash=16 \\\n    \
    --tc 8+0.08 --concurrency 2 --sprt elo0=0 elo1=5 --pgn test.pgn\n  \
    vaquita match --engine cmd=./a --engine cmd=./b --engine cmd=./c --movetime 100 --games 600 --pgn all.pgn"
)]
pub struct PlayMatch {
    #[command(flatten)]
    engines: Engines,
    /// The same keys, for every engine
    #[arg(long, num_args = 1.., value_name = "KEY=VALUE")]
    each: Vec<String>,
    /// Let only the first engine play each of the others [default: a round robin]
    #[arg(long, value_name = "0|1", default_value = "0", num_args = 0..=1, default_missing_value = "1")]
    gauntlet: Switch,
    /// Games in total, an even number [default: 100, or until the SPRT ends; without a clock, no more than two for each opening and pairing]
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
        notes(&rules).for_each(|note| warn(format_args!("note: {note}")));
        let (book, pgn) = (Vec::from_iter(self.conditions.openings.as_deref()), self.pgn.as_deref());
        let claim = |path: PathBuf| Output::claim(&path, JSON_RESULT, &[&book[..], pgn.as_slice()].concat());
        let json_file = self.json.clone().flatten().map(claim).transpose()?;
        let (mut journal, table) = pgn.map(|path| Journal::open(path, &rules, &book)).transpose()?.unzip();
        let mut table = table.unwrap_or_else(|| Crosstable::new(&rules));
        if table.games() > 0 {
            warn(format_args!("Resuming after the {} games of this match in the PGN file", table.games()));
        } else if journal.as_ref().is_some_and(|journal| journal.has_other_matches) {
            warn("note: the PGN file's games are from other engines or settings, so this is a new match");
        }

        let (book, stop, progress) = (self.conditions.book_name(), StopRequest::listen(context), Progress::new());
        let is_finished = |table: &Crosstable| table.games() >= rules.games || table.is_decided(sprt);
        rules.play(&mut table, sprt, |game, table| {
            journal.iter_mut().try_for_each(|journal| journal.add(&rules, game))?;
            if let Some((side, fault)) = game.fault() {
                let name = &rules.contestants[rules.seats(game.index)[side]].name;
                let result = if game.forfeited_by().is_none() { " against a bare king, which is a draw" } else { "" };
                progress.warn(format_args!("Game {}: {name} {fault}{result}, and is restarted", game.index + 1));
            }
            let games = table.games();
            let elo = if let [only] = &table.pairings[..] { format!(", Elo {}", only.elo()) } else { String::new() };
            progress.show(games as f64 / rules.games as f64, format_args!("{games} games{elo}"));
            if games % self.interval == 0 && !is_finished(table) && self.json != Some(None) {
                progress.say(format_args!("{}\n", Report { rules: &rules, table, sprt, book: &book }));
            }
            Ok(stop.flow())
        })?;
        drop(progress);

        let report = Report { rules: &rules, table: &table, sprt, book: &book };
        if let Some(mut file) = json_file {
            file.write(format!("{}\n", report.to_json()).as_bytes())?;
            file.commit_if(is_finished(&table))?;
        }
        if self.json == Some(None) { say(report.to_json()) } else { say(report) }?;
        let advice = if self.pgn.is_some() { "the same command resumes" } else { "only a match with --pgn can resume" };
        ensure!(is_finished(&table), "interrupted; {advice}");
        if !table.is_decided(sprt) && self.games.is_none() && rules.distinct_games() == Some(rules.games) {
            warn("note: the match ended with its book; to play on, give a clock or more --openings");
        }
        Ok(())
    }

    fn rules(&self, sprt: Option<Sprt>) -> Result<Match> {
        ensure!(self.engines.0.len() >= 2, "give --engine at least twice");
        ensure!(self.engines.0.len() == 2 || sprt.is_none(), "--sprt needs exactly two engines");
        let games = self.games.unwrap_or(if sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES });
        ensure!(games.is_multiple_of(2), "--games must be even, because each opening is played with both colours");
        let contestants = self.engines.0.iter().map(|own| match_setup::contestant(&self.each, own));
        let format = if self.gauntlet.0 { Format::Gauntlet } else { Format::RoundRobin };
        let mut rules = self.conditions.build(contestants.collect::<Result<_>>()?, format, games)?;
        if self.games.is_none() {
            rules.games = games.next_multiple_of(rules.round_length()).min(rules.distinct_games().unwrap_or(u64::MAX));
        }
        Ok(rules)
    }
}

/// What may not be meant.
fn notes(rules: &Match) -> impl Iterator<Item = String> {
    let (first, round) = (&rules.contestants[0], rules.round_length());
    let odds = rules.contestants.iter().find(|other| other.limits != first.limits).map(|other| {
        format!("the limits differ: {} has {}, and {} has {}", first.name, first.limits, other.name, other.limits)
    });
    let repeats = rules.distinct_games().filter(|&distinct| distinct < rules.games).map(|distinct| {
        format!(
            "the book lasts for {distinct} games. Without a clock most engines then repeat them, which makes the errors and the SPRT wrong"
        )
    });
    let uneven = (!rules.games.is_multiple_of(round))
        .then(|| format!("the pairings play equally often only if --games is a multiple of {round}"));
    [odds, repeats, uneven].into_iter().flatten()
}
