//! The Universal Chess Interface.
//!
//! One thread reads lines and answers what cannot wait (`stop`, `ponderhit`, `isready`). Everything else is queued for
//! a second thread, which owns the engine. So commands take effect in order, and none can disturb a live search.

#[cfg(fuzzing)]
pub mod fuzz;
mod go;
mod info;
mod input;
mod log;
mod options;
mod own_book;
mod reader;
mod session;
mod tasks;

use std::{io, sync::Arc, thread};

use crate::{
    chess::Game,
    engine::{Control, Engine, EngineError},
    eval::{AuxiliaryNets, nnue::Network},
    notation::CastlingStyle,
    sys::files::FileError,
};

/// What a command from outside the protocol may use of the session.
pub struct Context {
    /// `None` after a `position` command that was refused.
    pub game: Option<Game>,
    /// The net that `EvalFile` names, whether or not it is in use.
    pub network: Arc<Network>,
    pub use_network: bool,
    pub auxiliary_nets: AuxiliaryNets,
    pub castling_style: CastlingStyle,
    pub threads: usize,
    /// Stopped by `stop`.
    pub control: Arc<Control>,
    /// Whether it was typed in UCI mode, where standard input is taken.
    pub is_typed: bool,
}

impl Context {
    /// `None` for the classical evaluation.
    pub fn evaluation(&self) -> Option<Arc<Network>> {
        self.use_network.then(|| Arc::clone(&self.network))
    }
}

/// Runs a line that is not part of the protocol. `None` means that it is no command at all.
pub type Extension<'a> = dyn FnMut(&str, &Context) -> Option<Result<(), String>> + 'a;

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot start the input thread: {0}")]
    Thread(#[from] io::Error),
    #[error(transparent)]
    Network(#[from] FileError),
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// Reads `input` and answers on standard output, until `quit` or the end of input. `warnings` are shown first.
///
/// Returns the error of the first command that failed.
pub fn run(
    input: impl io::Read + Send + 'static,
    warnings: &[String],
    extension: &mut Extension<'_>,
) -> Result<Option<String>, StartError> {
    let (sender, tasks) = crossbeam_channel::unbounded();
    warnings.iter().for_each(info::error);
    // It is never joined: it may be blocked on input that will not come.
    thread::Builder::new().spawn(move || reader::read_commands(io::BufReader::new(input), sender))?;
    let mut session = session::Session::new()?;
    let mut tasks = tasks.into_iter().peekable();
    // Clients time the handshake, so it comes before the slow work of touching the hash table.
    if let Some(handshake) = tasks.next_if(|task| matches!(task, reader::Task::Line(line, _) if line == "uci")) {
        session.perform(handshake, extension);
    }
    session.engine.set_hash(Engine::DEFAULT_HASH_MB).unwrap_or_else(info::error);
    for task in tasks {
        session.perform(task, extension);
    }
    Ok(session.first_error)
}
