//! `data stats`, `verify`, `merge`, `relabel`, `convert` and `wdl`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use clap::{Args, Subcommand, ValueEnum};

use super::{
    arguments::Switch,
    console::{Progress, say, warn_of_torn},
    datagen::LabellerOptions,
    stop::StopRequest,
};
use crate::{
    data::{Conversion, Format, GameRecord, Games, Stats, WdlCounts},
    datagen,
    eval::wdl::{KNOTS, WdlModel},
    sys::{
        files::{self, FileError},
        output::{Kind, Output},
        packing,
    },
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
    /// Fit the model behind UCI_ShowWDL and the scale of shown scores
    #[command(after_help = "Example:\n  vaquita data wdl data/gen1.bin")]
    Wdl(Inputs),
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
    /// Undo Vaquita's scaling and normalising of PGN scores [default: for players whose name starts with Vaquita]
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
    fn get(self, kind_of: impl FnOnce(&Path) -> Kind) -> Result<(Vec<PathBuf>, Output)> {
        let (mut inputs, is_named) = (self.inputs.get()?, self.out.is_some());
        let out = self.out.or_else(|| inputs.pop().filter(|_| !inputs.is_empty()));
        let out = out.context("name the file to write, with --out")?;
        // After `merge *.bin` the last file is an input too.
        ensure!(is_named || !out.exists(), "{} exists; to replace it, name it with --out", out.display());
        let output = Output::claim(&out, kind_of(&out), &Vec::from_iter(inputs.iter().map(PathBuf::as_path)))?;
        Ok((inputs, output))
    }

    fn get_for_viriformat(self) -> Result<(Vec<PathBuf>, Output)> {
        self.get(|_| Kind { misleading: &["pgn", "txt", "csv", "tsv", "epd"], ..Format::Viri.kind() })
    }
}

impl Data {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Stats(inputs) => say(stats(Games::tolerant(&inputs.get()?)?)?),
            Self::Wdl(inputs) => fit_wdl(&inputs.get()?),
            Self::Verify(inputs) => inputs.get()?.chunks(1).try_for_each(verify),
            Self::Merge(files) => {
                let conversion = Conversion { to: Format::Viri, keep_all: true, unscale: None };
                convert(context, &conversion, Some(FormatName::Viriformat), files.get_for_viriformat()?)
            }
            Self::Convert(Convert { files, from, to, all, unscale }) => {
                let (inputs, out) = files.get(|path| Kind { misleading: &[], ..format(to, path).kind() })?;
                let conversion =
                    Conversion { to: format(to, &out.path), keep_all: all.0, unscale: unscale.map(|switch| switch.0) };
                convert(context, &conversion, from, (inputs, out))
            }
            Self::Relabel { files, labeller } => {
                let (inputs, out) = files.get_for_viriformat()?;
                let (labeller, path) = (labeller.get(context)?, out.path.clone());
                // Damage must show now, and not after hours of searching.
                ensure!(survey(Games::tolerant(&inputs)?, |_| {})? > 0, "the input holds no game");
                let (stop, progress) = (StopRequest::listen(context), Progress::new());
                let positions = datagen::relabel(&labeller, &mut Games::tolerant(&inputs)?, out, |done| {
                    progress.show(done, "");
                    stop.flow()
                })?;
                progress.say(format_args!("Wrote {positions} positions to {}", path.display()));
                Ok(())
            }
        }
    }
}

/// Shows each game to `visit`, and returns their number.
fn survey(mut games: Games<'_>, mut visit: impl FnMut(&GameRecord)) -> Result<u64, FileError> {
    let (mut count, progress) = (0, Progress::new());
    for game in &mut games {
        let (game, done) = game?;
        visit(&game);
        count += 1;
        progress.show(done, "");
    }
    drop(progress);
    games.torn_files.iter().flatten().for_each(warn_of_torn);
    Ok(count)
}

fn stats(games: Games<'_>) -> Result<Stats, FileError> {
    let mut stats = Stats::default();
    survey(games, |game| stats.add(game)).map(|_| stats)
}

fn fit_wdl(paths: &[PathBuf]) -> Result<()> {
    let mut counts = WdlCounts::default();
    let games = survey(Games::tolerant(paths)?, |game| counts.add(game))?;
    ensure!(counts.positions() > 0, "the input holds no position to fit");
    let model = counts.fit();
    let [fitted, built_in] = [model, WdlModel::FITTED].map(|model| counts.log_loss(&model));
    say(format_args!(
        "{games} games, {} positions: log loss {fitted:.4}, and {built_in:.4} with the built-in model",
        counts.positions()
    ))?;
    say(format_args!("For src/eval/wdl.rs, at {KNOTS:?} pawns of material:\n    pub const FITTED: Self = {model};"))
}

fn verify(path: &[PathBuf]) -> Result<()> {
    match stats(Games::strict(path)?)? {
        Stats { games: 0, .. } => bail!("{}: is empty", path[0].display()),
        Stats { games, positions, .. } => {
            say(format_args!("{}: OK, {games} games, {positions} positions", path[0].display()))
        }
    }
}

fn convert(
    context: &Context,
    conversion: &Conversion,
    from: Option<FormatName>,
    (inputs, out): (Vec<PathBuf>, Output),
) -> Result<()> {
    let (stop, progress) = (StopRequest::listen(context), Progress::new());
    let watch = |done| {
        progress.show(done, "");
        stop.flow()
    };
    let path = out.path.clone();
    let converted = conversion.run(&inputs, |path| format(from, &packing::unpacked_name(path)), out, watch)?;
    drop(progress);
    converted.left_out.iter().for_each(warn_of_torn);
    if converted.skipped > 0 {
        say(format_args!("Skipped {} records without a result, a score or a legal move", converted.skipped))?;
    }
    say(format_args!("Wrote {} positions to {}", converted.positions, path.display()))
}
