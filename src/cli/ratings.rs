//! `ratings`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;
use encoding_rs::Encoding;

use super::{
    arguments::{self, Switch},
    console::{Progress, say},
};
use crate::{
    notation::excerpt,
    ratings::{self, Anchor, RatingList, Results},
    sys::{
        files::{InFile, STANDARD_INPUT},
        input,
    },
    uci::Context,
};

/// Turn the results of games into a rating list, with 95% errors
#[derive(Args)]
#[command(after_help = "Example:\n  vaquita ratings games.pgn more.pgn.gz --anchor Old=3000")]
pub struct Ratings {
    /// PGN files, which may be packed; `-` for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Fix one player's rating [default: the mean is 0]
    #[arg(long, value_name = "NAME=ELO", value_parser = name_and_elo)]
    anchor: Option<(String, f64)>,
    /// How names are read, such as latin1 or windows-1251
    #[arg(long, default_value = "utf-8", value_parser = arguments::encoding)]
    encoding: &'static Encoding,
    /// Print one JSON object instead of the table
    #[arg(long, value_name = "0|1", default_value = "0", num_args = 0..=1, default_missing_value = "1", require_equals = true)]
    json: Switch,
}

fn name_and_elo(text: &str) -> Result<(String, f64), &'static str> {
    let (name, elo) = text.rsplit_once('=').unwrap_or_default();
    let elo = elo.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1e6);
    Ok((name.trim().to_owned(), elo.ok_or("expected a name and a rating, such as Old=3000")?))
}

impl Ratings {
    pub fn run(self, context: &Context) -> Result<()> {
        let results = self.read(context)?;
        let anchor = self.anchor.as_ref().map(|(name, elo)| {
            let known = || excerpt(&results.names().join("; "));
            let player = results.find(name).with_context(|| format!("no player is `{}`: {}", excerpt(name), known()));
            player.map(|player| Anchor { player, elo: *elo })
        });
        let anchor = anchor.transpose()?;
        let list = RatingList::fit(&results, anchor);
        if let Some(name) = anchor.map(|anchor| &results.names()[anchor.player])
            && let Some(reason) = list.players.iter().find(|entry| entry.name == *name).and_then(|entry| entry.unrated)
        {
            bail!("{name} has no rating ({reason}), so it cannot be the anchor");
        }
        if self.json.0 { say(serde_json::to_string(&list)?) } else { say(list) }
    }

    fn read(&self, context: &Context) -> Result<Results> {
        let (mut results, progress) = (Results::with_encoding(self.encoding), Progress::new());
        for (path, done) in self.files.iter().zip(0..) {
            ensure!(!context.is_typed || path != STANDARD_INPUT, "name the file to read");
            let ((text, gauge), mut games) = (input::open(path)?, 0_u64);
            let watch = |offset| {
                games += 1;
                if games.is_multiple_of(1000) {
                    progress.show((f64::from(done) + gauge.share(offset)) / self.files.len() as f64, "");
                }
            };
            let left_out = ratings::read_pgn(text, &mut results, watch).in_file(path)?;
            if games == 0 {
                progress.warn(format_args!("note: {}: holds no PGN game", path.display()));
            } else if left_out > 0 {
                let cause = "lack a result or two different players, and are left out";
                progress.warn(format_args!("note: {}: {left_out} of {games} games {cause}", path.display()));
            }
        }
        if results.names().iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
            progress.warn("note: some names are in another encoding; name it, as in --encoding latin1");
        }
        ensure!(!results.names().is_empty(), "there is no game with a result and the tags White and Black");
        Ok(results)
    }
}
