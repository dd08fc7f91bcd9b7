//! `train` and `export`.

use std::{ops::ControlFlow, path::PathBuf, time::Instant};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum, builder::PossibleValue, value_parser};

use super::{
    arguments::{self, Switch},
    console::{Progress, say, warn, warn_of_torn},
    stop::StopRequest,
};
use crate::{
    eval::{
        architecture::{Head, KingBuckets},
        nnue::Width,
    },
    train::{self, Appraisal, Choices, EpochLog, Event, Objective, Recipe, Settings},
    uci::Context,
};

/// Train a net on self-play games, on the CPU
#[derive(Args)]
#[command(
    after_help = "Beside the net it writes the checkpoint <OUT>.f32, the log <OUT>.csv and the plot <OUT>.svg.\n\
    After an interruption, repeat the command with resume=<OUT>.f32 to carry on exactly.\n\n\
    Example:\n  vaquita train recipe=continue resume=embedded data=mine.bin out=mine.nnue\n  \
    vaquita train recipe=fresh data=data/gen1.bin,data/gen2.bin hidden=128 out=data/gen2.nnue"
)]
pub struct Train {
    /// Training files (viriformat), separated by commas
    #[arg(long, value_name = "FILES", required = true, value_delimiter = ',', num_args = 1..)]
    data: Vec<PathBuf>,
    /// Recommended: sets all that you leave out from epochs to lookahead, by the size of the data
    #[arg(long, ignore_case = true)]
    recipe: Option<RecipeName>,
    /// What the net learns: the evaluation, the move that is played, or the plies that are left
    #[arg(long, default_value = "eval", ignore_case = true)]
    head: Head,
    /// The net to write
    #[arg(long, value_name = "FILE", default_value = "vaquita.nnue")]
    out: PathBuf,
    /// Hidden neurons, a multiple of 16 up to 2048 [default: 256, 128 or 64 by the head, or the width of --resume]
    #[arg(long)]
    hidden: Option<Width>,
    /// King buckets: 1, 4, or a map of 32 numbers [default: 1, or those of --resume]
    #[arg(long)]
    buckets: Option<KingBuckets>,
    /// Passes over the data [default without a recipe: 30]
    #[arg(long, value_parser = value_parser!(u64).range(1..=100_000))]
    epochs: Option<u64>,
    /// Positions in each step [default without a recipe: 16384]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    batch: Option<u32>,
    /// The highest learning rate, which falls to a hundredth along a cosine [default without a recipe: 0.001]
    #[arg(long, value_parser = arguments::positive)]
    lr: Option<f64>,
    /// AdamW's weight decay. Small data sets gain from more [default without a recipe: 0.1]
    #[arg(long, value_parser = arguments::share)]
    decay: Option<f64>,
    /// The evaluation's target: 0 is the search score, 1 the game result [default without a recipe: 0.3]
    #[arg(long, value_parser = arguments::share)]
    lambda: Option<f64>,
    /// The centipawns that stand for an expected result of 73% [default without a recipe: 400]
    #[arg(long, value_parser = value_parser!(u16).range(10..=10_000))]
    scale: Option<u16>,
    /// Blend in the scores of later plies, this many ahead on average [default without a recipe: 0]
    #[arg(long, value_name = "PLIES", value_parser = value_parser!(u16).range(..=1000))]
    lookahead: Option<u16>,
    /// Train on only the first this many positions [default: all]
    #[arg(long, value_parser = arguments::count)]
    max: Option<u64>,
    /// [default: all cores]
    #[arg(long, value_parser = arguments::thread_count())]
    threads: Option<usize>,
    /// MB for the positions that are shuffled together, at 32 bytes each
    #[arg(long, default_value_t = train::USUAL_BUFFER_MB, value_parser = arguments::hash_size())]
    buffer: usize,
    /// Accepted for compatibility: the net always mirrors
    #[arg(long, value_name = "0|1", default_value = "1", num_args = 0..=1, default_missing_value = "1")]
    mirror: Switch,
    /// Start from a checkpoint (.f32) or a net (.nnue) of the same or a smaller width, or from `embedded`
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// The positions that this net has learnt from [default: what its file records, or else 100M]
    #[arg(long, value_parser = arguments::count, requires = "resume")]
    learnt: Option<u64>,
    /// For the first weights and the shuffle
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum RecipeName {
    /// From random weights
    Fresh,
    /// From --resume, on games that it has not seen, keeping what it knows
    Continue,
    /// Train only the attack net of --resume, and add one if it has none
    Attacks,
}

impl ValueEnum for Head {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.name().into())
    }
}

impl Train {
    pub fn run(self, context: &Context) -> Result<()> {
        if !self.mirror.0 {
            warn("note: mirror=0 has no effect, because the net always mirrors by the king's file");
        }
        let recipe = match self.recipe {
            None => Recipe::Plain,
            Some(RecipeName::Fresh) => Recipe::Fresh,
            Some(RecipeName::Continue) => Recipe::Continue,
            Some(RecipeName::Attacks) => Recipe::Attacks,
        };
        let usual = recipe.objective();
        let settings = Settings {
            head: self.head,
            data: self.data,
            max_positions: self.max.unwrap_or(u64::MAX),
            width: self.hidden,
            king_buckets: self.buckets,
            recipe,
            choices: Choices {
                epochs: self.epochs,
                batch: self.batch.map(|batch| batch as usize),
                learning_rate: self.lr,
                weight_decay: self.decay.map(|decay| decay as f32),
            },
            objective: Objective {
                lambda: self.lambda.map_or(usual.lambda, |lambda| lambda as f32),
                scale: self.scale.map_or(usual.scale, f32::from),
                lookahead: self.lookahead.unwrap_or(usual.lookahead),
            },
            threads: self.threads.unwrap_or_else(arguments::all_cores),
            buffer_megabytes: self.buffer,
            seed: self.seed,
            resume: self.resume,
            rehearse: None,
            learnt: self.learnt,
            out: self.out,
        };

        let (stop, progress, started) = (StopRequest::listen(context), Progress::new(), Instant::now());
        let (mut trained, mut epochs) = (0, 0);
        let flow = train::run(&settings, &mut |event| {
            let speed = trained as f64 / started.elapsed().as_secs_f64();
            match event {
                Event::TornFile(error) => warn_of_torn(error),
                Event::ReportNotSaved(error) => progress.warn(format_args!("warning: {error}")),
                Event::Started { width, schedule, positions, held_out, continued_at } => {
                    epochs = schedule.epochs;
                    progress
                        .say(format_args!("Width {width}: {positions} training positions, {held_out} for validation"));
                    if recipe != Recipe::Plain {
                        progress.say(format_args!(
                            "The recipe: rate {:.5}, weight decay {:.3}, {:.1}% of each target rehearsed",
                            schedule.learning_rate,
                            schedule.weight_decay,
                            100.0 * schedule.rehearsal
                        ));
                    }
                    match (continued_at, &settings.resume) {
                        (Some(done), _) => progress.say(format_args!("Continuing the run at {:.1}%", 100.0 * done)),
                        (None, Some(path)) => {
                            progress.say(format_args!("A new run from the weights of {}", path.display()))
                        }
                        (None, None) => {}
                    }
                }
                Event::Batch { positions, done } => {
                    trained += positions;
                    progress.show(done, format_args!("{speed:.0} positions/s"));
                }
                Event::Epoch(epoch, log) => {
                    progress.say(format_args!("epoch {epoch}/{}: {}, {speed:.0} positions/s", epochs, losses(log)));
                }
                Event::Appraised(appraisal) => progress.say(format_args!("On held-out games: {}", verdict(appraisal))),
            }
            stop.flow()
        })?;
        drop(progress);

        let checkpoint = train::checkpoint_beside(&settings.out);
        if let ControlFlow::Break(()) = flow {
            bail!("interrupted; to carry on, repeat the command with resume={}", checkpoint.display());
        }
        say(format_args!("Wrote {} and {}", train::title(&settings.out)?, checkpoint.display()))
    }
}

fn verdict(appraisal: Appraisal) -> String {
    match appraisal {
        Appraisal::Policy { net, static_order } => format!(
            "the first choice was played in {:.1}% of positions; the static move order's in {:.1}%",
            100.0 * net,
            100.0 * static_order
        ),
        Appraisal::Length { net, table } => {
            format!("the mean error is {net:.2} plies; that of a table by piece count and score is {table:.2}")
        }
    }
}

fn losses(log: &EpochLog) -> String {
    let validation = if log.validation_loss.is_nan() { "-".to_owned() } else { format!("{:.6}", log.validation_loss) };
    format!("loss {:.6}, validation {validation}", log.training_loss)
}

/// Write the net of a training checkpoint: the same bytes that `train` wrote
#[derive(Args)]
#[command(after_help = "Example:\n  vaquita export data/gen2.nnue.f32 gen2.nnue")]
pub struct Export {
    /// The checkpoint to read and the net to write
    #[arg(value_names = ["IN.f32", "OUT.nnue"], num_args = 0..=2)]
    files: Vec<PathBuf>,
    /// The checkpoint, as an option
    #[arg(long = "in", value_name = "FILE")]
    input: Option<PathBuf>,
    /// The net, as an option
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What wrote the input
    #[arg(long, default_value = "vaquita", ignore_case = true)]
    from: Trainer,
    /// The king buckets of a net from bullet: the 32 numbers of its layout, separated by commas
    #[arg(long, default_value = "1")]
    buckets: KingBuckets,
}

#[derive(Clone, Copy, ValueEnum)]
enum Trainer {
    /// A checkpoint of `train`
    Vaquita,
    /// A quantised.bin in the layout that docs/scaling.md describes
    Bullet,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let files: Vec<PathBuf> = self.input.into_iter().chain(self.files).chain(self.out).collect();
        let [checkpoint, net] = &files[..] else { bail!("export needs two files: <IN.f32> <OUT.nnue>") };
        match self.from {
            Trainer::Vaquita => train::export(checkpoint, net)?,
            Trainer::Bullet => {
                if let Some(reason) = train::export_from_bullet(checkpoint, self.buckets, net)? {
                    warn(format_args!("warning: {reason}; compare bullet's settings with docs/scaling.md"));
                }
            }
        }
        say(format_args!("Wrote {}", train::title(net)?))
    }
}
