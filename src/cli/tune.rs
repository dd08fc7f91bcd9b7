//! `tune`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;

use super::{
    arguments,
    console::{Progress, say, warn},
    match_setup::Conditions,
    stop::StopRequest,
};
use crate::{
    arena::{
        Contestant, Format, MoveLimits,
        spsa::{self, Spsa},
    },
    notation::excerpt,
    player::Source,
    remote::EngineSpec,
    search::tunables::{self, TUNABLES, Tunable},
    sys::output::Output,
    uci::Context,
};

/// Tune search parameters with SPSA. Needs a build with `--features tune`
#[derive(Args)]
#[command(after_help = "The same command resumes an interrupted run.\n\n\
    Example:\n  vaquita tune --tc 1+0.01 --concurrency 2 --games 20000 --params futility_base,razoring --state tune.json")]
pub struct Tune {
    /// Only print the parameters as OpenBench's SPSA input. This works in every build
    #[arg(long)]
    list: bool,
    /// Tune the parameters whose names start with one of these [default: all but the policy's]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    params: Vec<String>,
    /// Games in total
    #[arg(long, default_value_t = 10_000, value_parser = arguments::count)]
    games: u64,
    /// The learning rate at the end (OpenBench's R_end). Short runs need more
    #[arg(long, default_value_t = spsa::USUAL_FINAL_RATE, value_parser = arguments::share)]
    rate: f64,
    /// The nudge at the end, as a share of each parameter's range. Short runs need more
    #[arg(long, default_value_t = spsa::USUAL_STEP_SHARE, value_parser = arguments::share)]
    step: f64,
    /// Where the run keeps its place and its values
    #[arg(long, value_name = "FILE", default_value = "tune.json", alias = "out")]
    state: PathBuf,
    #[command(flatten)]
    conditions: Conditions,
}

impl Tune {
    pub fn run(self, context: &Context) -> Result<()> {
        let chosen = self.chosen()?;
        if self.list {
            return chosen.iter().try_for_each(|tunable| {
                let Tunable { name, min, max, .. } = tunable;
                say(format_args!(
                    "{name}, int, {}, {min}, {max}, {:.2}, {}",
                    tunable.get(),
                    spsa::final_step(tunable, self.step),
                    self.rate
                ))
            });
        }
        ensure!(tunables::ADJUSTABLE, "tuning needs {}", tunables::TUNING_BUILD);
        ensure!(!chosen.is_empty(), "no parameter is left to tune; `tune --list` names them");
        let options =
            [("Hash", "4"), ("Move Overhead", "5")].map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let spec = EngineSpec {
            program: std::env::current_exe().context("cannot find this program")?,
            options,
            ..EngineSpec::default()
        };
        let contestant = Contestant::new(String::new(), Source::Process(spec), MoveLimits::default());
        let rules = self.conditions.build(vec![contestant; 2], Format::RoundRobin, self.games.next_multiple_of(2))?;
        let mut state = Output::claim(&self.state, spsa::TUNING, &[])?;

        let (stop, progress, pairs) = (StopRequest::listen(context), Progress::new(), rules.games / 2);
        let spsa = Spsa { rules: &rules, tunables: &chosen, final_rate: self.rate, step_share: self.step };
        let tuning = spsa.run(&mut state, |tuning| {
            progress.show(tuning.pairs_played as f64 / pairs as f64, format_args!("{} games", 2 * tuning.pairs_played));
            stop.flow()
        })?;
        drop(progress);

        say(format_args!("After {} games:", 2 * tuning.pairs_played))?;
        for tunable in chosen {
            say(format_args!(
                "    {} = {:.0}, {}..={};",
                tunable.name,
                tuning.value(tunable),
                tunable.min,
                tunable.max
            ))?;
        }
        if tuning.pairs_played < pairs {
            bail!("interrupted; the same command resumes");
        }
        Ok(())
    }

    fn chosen(&self) -> Result<Vec<&'static Tunable>> {
        let matches = |name: &str, prefix: &String| name.starts_with(&prefix.to_ascii_lowercase());
        for prefix in self.params.iter().filter(|prefix| !TUNABLES.iter().any(|tunable| matches(tunable.name, prefix)))
        {
            let Some(retired) = tunables::RETIRED.iter().find(|name| matches(name, prefix)) else {
                bail!("no parameter starts with `{}`; `tune --list` names them", excerpt(prefix));
            };
            warn(format_args!("warning: the search no longer has `{retired}`, so it is left out"));
        }
        let is_chosen = |tunable: &&Tunable| match self.params.is_empty() {
            true => !tunable.name.starts_with(tunables::SELF_PLAY_PREFIX),
            false => self.params.iter().any(|prefix| matches(tunable.name, prefix)),
        };
        Ok(TUNABLES.iter().copied().filter(is_chosen).collect())
    }
}
