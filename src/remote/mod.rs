//! Drives another UCI engine as a child process.

mod process;

use std::{
    io,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use process::{Process, number_after};

use crate::{
    eval::Score,
    notation::{
        excerpt,
        words::{first_word, split_at_keyword},
    },
};

/// For the handshake and for `isready`, which may allocate a large table.
const READY_PATIENCE: Duration = Duration::from_secs(20);
const MAX_OPTIONS: usize = 10_000;

/// How to start and set up an engine.
#[derive(Clone, Debug, Default)]
pub struct EngineSpec {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// Where it runs, if not in the current folder.
    pub folder: Option<PathBuf>,
    pub options: Vec<(String, String)>,
    /// Options to set first, if the engine has them.
    pub preferences: Vec<(String, String)>,
}

impl EngineSpec {
    fn in_folder(&self, path: &Path) -> PathBuf {
        self.folder.as_ref().map_or_else(|| path.to_owned(), |folder| folder.join(path))
    }

    /// As in a GUI, a bare name may be a file in its folder or the current one. Otherwise it is sought on the `PATH`.
    fn executable(&self) -> PathBuf {
        let places = [self.in_folder(&self.program), self.program.clone()];
        let here = places.iter().flat_map(std::path::absolute).find(|path| path.is_file());
        here.or_else(|| which::which(&self.program).ok()).unwrap_or_else(|| self.program.clone())
    }

    /// The files whose contents decide how it plays: the program, and those that its arguments and options name.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let is_input = |(name, value): &&(String, String)| {
            !name.to_ascii_lowercase().contains("log") && value.parse::<i64>().is_err()
        };
        let named = self.options.iter().filter(is_input).map(|(_, value)| value).chain(&self.arguments);
        named.map(|name| self.in_folder(name.as_ref())).chain([self.executable()]).filter(|path| path.is_file())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("crashed")]
    Crashed,
    #[error("stopped answering")]
    Hung,
    #[error("lost on time")]
    Flagged,
    #[error("played the illegal move `{0}`")]
    IllegalMove(String),
    #[error("gave no score")]
    NoScore,
}

#[derive(Debug, thiserror::Error)]
#[error("engine {}: {cause}", program.display())]
pub struct StartError {
    program: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("cannot start: {0}")]
    Spawn(#[from] io::Error),
    #[error("its folder {} does not exist", .0.display())]
    NoFolder(PathBuf),
    #[error("{0} during the UCI handshake")]
    Handshake(#[from] Fault),
    #[error("has no option `{0}`")]
    UnknownOption(String),
    #[error("refused an option: {0}")]
    Refused(String),
}

/// An engine's answer to `go`.
pub struct Reply {
    pub best_move: String,
    /// The last that it reported, best first. There may be none.
    pub lines: Vec<ReportedLine>,
    pub time: Duration,
}

pub struct ReportedLine {
    pub score: Score,
    pub depth: u32,
    /// As it wrote them, unchecked.
    pub moves: String,
}

impl ReportedLine {
    fn parse(info: &str) -> Option<Self> {
        let centipawns = || number_after(info, "cp").map(Score::estimate);
        Some(Self {
            score: number_after(info, "mate").map(Score::mate_in_moves).or_else(centipawns)?,
            depth: number_after(info, "depth").map_or(0, i32::unsigned_abs),
            moves: info.split_once(" pv ").unwrap_or_default().1.to_owned(),
        })
    }
}

pub struct RemoteEngine {
    process: Process,
    pub name: String,
    /// The name and the default of each option.
    options: Vec<(String, String)>,
}

impl RemoteEngine {
    /// The engine lives no longer than the thread that starts it.
    pub fn start(spec: &EngineSpec) -> Result<Self, StartError> {
        Self::shake_hands(spec).map_err(|cause| StartError { program: spec.program.clone(), cause })
    }

    fn shake_hands(spec: &EngineSpec) -> Result<Self, Cause> {
        let mut command = Command::new(spec.executable());
        command.args(&spec.arguments);
        if let Some(folder) = &spec.folder {
            command.current_dir(Some(folder).filter(|it| it.is_dir()).ok_or_else(|| Cause::NoFolder(folder.clone()))?);
        }
        let process = Process::start(command)?;
        let (mut name, mut known_options) = (spec.program.display().to_string(), Vec::new());
        process.send("uci");
        process.wait_for("uciok", READY_PATIENCE, |line| {
            if let Some(given) = line.strip_prefix("id name ") {
                name = excerpt(given);
            } else if let Some((option, kind)) =
                line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "))
                && known_options.len() < MAX_OPTIONS
            {
                let default = first_word(split_at_keyword(kind, "default").1.unwrap_or_default()).0;
                known_options.push((option.trim().to_owned(), excerpt(default)));
            }
        })?;

        let engine = Self { process, name, options: known_options };
        let known = |option: &str| engine.declared(option).map(|(name, _)| name);
        for (option, value) in
            spec.preferences.iter().filter(|(option, _)| known(option).is_some()).chain(&spec.options)
        {
            engine.set_option(known(option).ok_or_else(|| Cause::UnknownOption(excerpt(option)))?, value);
        }
        // An engine that cannot load its net would otherwise play the whole match with another.
        let mut refusal = None;
        engine.process.send("isready");
        engine.process.wait_for("readyok", READY_PATIENCE, |line| {
            refusal = refusal.take().or(line.strip_prefix(process::ERROR_PREFIX).map(str::to_owned));
        })?;
        refusal.map_or(Ok(engine), |reason| Err(Cause::Refused(reason)))
    }

    /// An option's name as the engine spells it, and its default.
    pub fn declared(&self, option: &str) -> Option<&(String, String)> {
        self.options.iter().find(|(name, _)| name.eq_ignore_ascii_case(option))
    }

    pub fn set_option(&self, name: &str, value: &str) {
        self.process.send(&format!("setoption name {name} value {value}").replace(char::is_control, " "));
    }

    pub fn new_game(&self) -> Result<(), Fault> {
        self.process.send("ucinewgame\nisready");
        self.process.wait_for("readyok", READY_PATIENCE, |_| {}).map(drop)
    }

    /// `position` and `go` are whole commands.
    pub fn search(&self, position: &str, go: &str, patience: Duration) -> Result<Reply, Fault> {
        let started = Instant::now();
        self.process.send(&format!("{position}\n{go}"));
        let message = self.process.wait_for("bestmove", patience, |_| {})?;
        Ok(Reply {
            best_move: excerpt(message.text.split_whitespace().nth(1).unwrap_or_default()),
            lines: message.last_infos.values().map_while(|info| ReportedLine::parse(info)).collect(),
            time: message.received.saturating_duration_since(started),
        })
    }
}
