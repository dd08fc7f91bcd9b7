//! The command line: arguments, progress and exit codes.

mod analyse;
mod arguments;
mod batch;
mod console;
mod data;
mod datagen;
mod evolve;
mod inspect;
mod match_setup;
mod measure;
mod pairs;
mod play;
mod play_match;
mod ratings;
mod review;
mod shell;
mod solve;
mod stop;
mod train;
mod tune;
mod words;

use std::{ffi::OsString, io, process::ExitCode, thread};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::{
    chess::Game,
    eval::{AuxiliaryNets, nnue::Network},
    notation::{CastlingStyle, excerpt, words::first_word},
    search::tunables,
    sys::{STACK_BYTES, simd::Tier},
    uci::{self, Context},
};

/// A UCI chess engine that trains its own neural network. Without a command, it speaks UCI.
#[derive(Parser)]
#[command(name = "vaquita", version)]
#[command(after_help = "Options may be written `--key value` or `key=value`. Commands can be typed in UCI mode too.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Speak UCI on standard input and output, as without a command
    #[command(after_help = "Example:\n  echo 'go depth 12' | vaquita uci")]
    Uci,
    Play(Box<play::Play>),
    Bench(measure::Bench),
    Perft(measure::Perft),
    D(inspect::Draw),
    Eval(inspect::Eval),
    Nnuecheck(inspect::NnueCheck),
    #[command(visible_alias = "analyze")]
    Analyse(Box<analyse::Analyse>),
    Puzzles(Box<solve::Puzzles>),
    Suite(Box<solve::Suite>),
    Datagen(Box<datagen::Datagen>),
    Genfens(datagen::Genfens),
    #[command(subcommand, arg_required_else_help = false)]
    Data(Box<data::Data>),
    Train(train::Train),
    Export(train::Export),
    Match(Box<play_match::PlayMatch>),
    Ratings(ratings::Ratings),
    Tune(Box<tune::Tune>),
    Evolve(evolve::Evolve),
    Completions(shell::Completions),
    Man(shell::Man),
}

impl Command {
    fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Uci => Ok(()),
            Self::Play(command) => command.run(context),
            Self::Bench(command) => command.run(context),
            Self::Perft(command) => command.run(context),
            Self::D(command) => command.run(context),
            Self::Eval(command) => command.run(context),
            Self::Nnuecheck(command) => command.run(context),
            Self::Analyse(command) => command.run(context),
            Self::Puzzles(command) => command.run(context),
            Self::Suite(command) => command.run(context),
            Self::Datagen(command) => command.run(context),
            Self::Genfens(command) => command.run(context),
            Self::Data(command) => command.run(context),
            Self::Tune(command) => command.run(context),
            Self::Evolve(command) => command.run(context),
            Self::Train(command) => command.run(context),
            Self::Export(command) => command.run(),
            Self::Match(command) => command.run(context),
            Self::Ratings(command) => command.run(context),
            Self::Completions(command) => command.run(Cli::command()),
            Self::Man(command) => command.run(Cli::command()),
        }
    }
}

/// Runs the `vaquita` program with the process's arguments.
pub fn main() -> ExitCode {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let program = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || run_from_shell(arguments));
    let error = match program.map(thread::JoinHandle::join) {
        Ok(Ok(Ok(()))) => return ExitCode::SUCCESS,
        Ok(Ok(Err(error))) => error,
        // The panic has printed its own message.
        Ok(Err(_)) => return ExitCode::from(101),
        Err(cause) => anyhow::Error::from(cause).context("cannot start a thread"),
    };
    console::warn(format_args!("error: {}", describe(&error)));
    ExitCode::from(if error.is::<words::UsageError>() {
        2
    } else if error.is::<batch::PartlyBroken>() {
        3
    } else {
        1
    })
}

fn describe(error: &anyhow::Error) -> String {
    format!("{error:#}").replace(char::is_control, " ")
}

fn run_from_shell(mut arguments: Vec<OsString>) -> Result<()> {
    let mut warnings = tunables::apply_environment();
    // OpenBench passes whole commands, one an argument, and ends them with `quit`.
    arguments.pop_if(|last| last == "quit");
    let is_script = arguments.first().is_some_and(|first| first.to_string_lossy().contains(' '));
    if !is_script && !arguments.is_empty() && arguments != ["uci"] {
        warnings.iter().for_each(|warning| console::warn(format_args!("warning: {warning}")));
        return words::parse::<Cli>(arguments)?.map_or(Ok(()), |cli| run_alone(cli.command));
    }
    warnings.extend(Tier::requested().err().map(|error| error.to_string()));
    if !is_script {
        return Ok(uci::run(io::stdin(), &warnings, &mut run_typed).map(drop)?);
    }
    let script = io::Cursor::new(arguments.join("\n".as_ref()).into_encoded_bytes());
    let mut run_known = |line: &str, context: &Context| {
        run_typed(line, context).or(Some(Err(format!("`{}` is no command", excerpt(line)))))
    };
    uci::run(script, &warnings, &mut run_known)?.map_or(Ok(()), |error| Err(anyhow::Error::msg(error)))
}

fn run_alone(command: Command) -> Result<()> {
    Tier::requested()?;
    command.run(&Context {
        game: Some(Game::default()),
        network: Network::embedded()?,
        use_network: true,
        auxiliary_nets: AuxiliaryNets::embedded()?,
        castling_style: CastlingStyle::Standard,
        threads: 1,
        control: Default::default(),
        is_typed: false,
    })
}

/// Runs a line typed in UCI mode, if it is a command.
fn run_typed(line: &str, context: &Context) -> Option<Result<(), String>> {
    let name = first_word(line).0.to_ascii_lowercase();
    let run = || -> Result<()> {
        let mut words = words::split_line(line)?;
        words[0] = name.clone().into();
        words::parse::<Cli>(words)?.map_or(Ok(()), |cli| cli.command.run(context))
    };
    (Command::has_subcommand(&name) || ["help", "--help"].contains(&name.as_str()))
        .then(|| run().map_err(|error| describe(&error)))
}
