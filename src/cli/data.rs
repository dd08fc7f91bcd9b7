//! `data stats`, `verify`, `merge`, `relabel` and `convert`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use clap::{Args, Subcommand, ValueEnum};

use super::{
    arguments::Switch,
    console::{Progress, say, warn_of_torn},
    datagen::LabellerOptions,
};
use crate::{
    data::{Conversion, Format, Games, Stats},
    datagen,
    sys::files::{self, FileError},
    uci::Context,
};

/// Inspect, join, rescore and convert training data
#[derive(Subcommand)]
#[command(after_help = "Example:\n  vaquita data stats data/gen1.bin")]
pub enum Data {
    /// Count games, kept positions, results and duplicates, with histograms of scores and pieces
    #[command(after_help = "Example:\n  vaquita data stats data/gen1.bin data/gen2.bin")]
    Stats(Inputs),
    /// Replay every move, and name the byte offset of any damage
    #[command(after_help = "Example:\n  vaquita data verify data/gen1.bin")]
    Verify(Inputs),
    /// Check files and join them into one
    #[command(after_help = "Example:\n  vaquita data merge shards/*.bin --out data/all.bin")]
    Merge(Transfer),
    /// Score old games again with a newer net
    #[command(
        after_help = "Example:\n  vaquita data relabel data/gen1.bin --out data/gen1b.bin --eval best.nnue --softnodes 1500"
    )]
    Relabel {
        #[command(flatten)]
        files: Transfer,
        #[command(flatten)]
        labeller: LabellerOptions,
    },
    /// Convert between viriformat, bullet's text, bulletformat and PGN with scores
    #[command(after_help = "Example:\n  vaquita data convert data/gen1.bin --out gen1.data --to bullet")]
    Convert(Convert),
}

#[derive(Args)]
pub struct Inputs {
    /// The files to read
    #[arg(value_name = "FILE", value_delimiter = ',')]
    files: Vec<PathBuf>,
    /// The same, as an option, separated by commas
    #[arg(long, value_name = "FILES", value_delimiter = ',')]
    data: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Transfer {
    #[command(flatten)]
    inputs: Inputs,
    /// The file to write. Without this option, it is the last file named, which must then be new
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Convert {
    #[command(flatten)]
    files: Transfer,
    /// [default: by the extension: text for .txt, .csv, .tsv and .epd; .pgn; bulletformat for .data and .bullet; else viriformat]
    #[arg(long, ignore_case = true)]
    from: Option<FormatName>,
    /// [default: by the extension]
    #[arg(long, ignore_case = true)]
    to: Option<FormatName>,
    /// Write every position to text or bulletformat, and not only those that training keeps
    #[arg(long, value_name = "0|1", default_value = "0", num_args = 0..=1, default_missing_value = "1")]
    all: Switch,
    /// Undo Vaquita's material scaling in PGN scores [default: for players whose name starts with Vaquita]
    #[arg(long, value_name = "0|1", num_args = 0..=1, default_missing_value = "1")]
    unscale: Option<Switch>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    #[value(alias = "viri")]
    Viriformat,
    #[value(alias = "txt")]
    Text,
    #[value(alias = "bullet")]
    Bulletformat,
    Pgn,
}

fn format(name: Option<FormatName>, path: &Path) -> Format {
    let has_any = |extensions: &[&str]| extensions.iter().any(|extension| files::has_extension(path, extension));
    match name {
        Some(FormatName::Text) => Format::Text,
        Some(FormatName::Bulletformat) => Format::Bullet,
        Some(FormatName::Pgn) => Format::Pgn,
        None if has_any(&["txt", "csv", "tsv", "epd"]) => Format::Text,
        None if has_any(&["data", "bullet"]) => Format::Bullet,
        None if has_any(&["pgn"]) => Format::Pgn,
        Some(FormatName::Viriformat) | None => Format::Viri,
    }
}

impl Inputs {
    fn get(self) -> Result<Vec<PathBuf>> {
        let paths = [self.data, self.files].concat();
        ensure!(!paths.is_empty(), "name at least one file to read");
        Ok(paths)
    }
}

impl Transfer {
    fn get(self) -> Result<(Vec<PathBuf>, PathBuf)> {
        let mut inputs = self.inputs.get()?;
        if let Some(out) = self.out {
            return Ok((inputs, out));
        }
        let out = inputs.pop().filter(|_| !inputs.is_empty()).context("name the file to write, with --out")?;
        // After `merge *.bin` the last file is an input too.
        ensure!(!out.exists(), "{} exists; to replace it, name it with --out", out.display());
        Ok((inputs, out))
    }
}

impl Data {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Stats(inputs) => say(survey(Games::tolerant(&inputs.get()?)?)?),
            Self::Verify(inputs) => inputs.get()?.chunks(1).try_for_each(verify),
            Self::Merge(files) => {
                let (inputs, out) = files.get()?;
                convert(
                    &Conversion { from: Format::Viri, to: Format::Viri, keep_all: true, unscale: None },
                    &inputs,
                    &out,
                )
            }
            Self::Convert(Convert { files, from, to, all, unscale }) => {
                let (inputs, out) = files.get()?;
                let (from, to) = (format(from, &inputs[0]), format(to, &out));
                convert(
                    &Conversion { from, to, keep_all: all.0, unscale: unscale.map(|switch| switch.0) },
                    &inputs,
                    &out,
                )
            }
            Self::Relabel { files, labeller } => {
                let (inputs, out) = files.get()?;
                files::require_distinct(&out, &inputs)?;
                let labeller = labeller.get(context)?;
                // Damage must show now, and not after hours of searching.
                ensure!(survey(Games::tolerant(&inputs)?)?.games > 0, "the input holds no game");
                let progress = Progress::new();
                let positions =
                    datagen::relabel(&labeller, &mut Games::tolerant(&inputs)?, &out, |done| progress.show(done, ""))?;
                progress.say(format_args!("Wrote {positions} positions to {}", out.display()));
                Ok(())
            }
        }
    }
}

fn survey(mut games: Games<'_>) -> Result<Stats, FileError> {
    let (mut stats, progress) = (Stats::default(), Progress::new());
    for game in &mut games {
        let (game, done) = game?;
        stats.add(&game);
        progress.show(done, "");
    }
    drop(progress);
    games.torn_files.iter().flatten().for_each(warn_of_torn);
    Ok(stats)
}

fn verify(path: &[PathBuf]) -> Result<()> {
    match survey(Games::strict(path)?)? {
        Stats { games: 0, .. } => bail!("{}: is empty", path[0].display()),
        Stats { games, positions, .. } => {
            say(format_args!("{}: OK, {games} games, {positions} positions", path[0].display()))
        }
    }
}

fn convert(conversion: &Conversion, inputs: &[PathBuf], out: &Path) -> Result<()> {
    let progress = Progress::new();
    let converted = conversion.run(inputs, out, |done| progress.show(done, ""))?;
    drop(progress);
    converted.torn_files.iter().for_each(warn_of_torn);
    if converted.skipped > 0 {
        say(format_args!("Skipped {} records without a result, a score or a legal move", converted.skipped))?;
    }
    say(format_args!("Wrote {} positions to {}", converted.positions, out.display()))
}
