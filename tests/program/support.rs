//! Running the program in a scratch folder, and talking UCI to it.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    thread,
    time::Duration,
};

use crossbeam_channel::Receiver;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_vaquita");
/// Only a hang takes this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub fn project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `games.bin`, a few quick self-play games.
    pub fn with_games(games: u32) -> Self {
        let scratch = Self::new();
        scratch.ok(&format!("datagen games={games} softnodes=100 threads=1 seed=1 dfrc=0.3 playout=0.5 out=games.bin"));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn size(&self, name: &str) -> u64 {
        fs::metadata(self.path(name)).map_or(0, |metadata| metadata.len())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// `SELF` in the arguments stands for the program.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(arguments).unwrap().iter().map(|word| word.replace("SELF", PROGRAM)));
        command.current_dir(self.0.path()).stdin(Stdio::null());
        // `play` keeps its games there.
        command.env("HOME", self.0.path()).env_remove("XDG_STATE_HOME");
        command
    }

    /// The standard output of a command that must succeed.
    pub fn ok(&self, arguments: &str) -> String {
        succeeded(self.command(arguments).output().unwrap())
    }

    pub fn fails(&self, arguments: &str, cause: &str) {
        failed(&self.command(arguments).output().unwrap(), cause);
    }
}

#[track_caller]
pub fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The command must have ended by itself, with one error line that names the cause.
#[track_caller]
pub fn failed(output: &Output, cause: &str) {
    let text = String::from_utf8_lossy(&output.stderr);
    let errors: Vec<&str> =
        text.lines().filter(|line| !line.starts_with("Resuming") && !line.starts_with("note: ")).collect();
    let is_clear = matches!(errors[..], [line] if line.starts_with("error: ") && line.contains(cause));
    assert!(matches!(output.status.code(), Some(1 | 2)) && is_clear, "expected `{cause}`: {output:?}");
}

/// The word after `label`.
#[track_caller]
pub fn after<'a>(text: &'a str, label: &str) -> &'a str {
    let rest = text.rsplit_once(label).unwrap_or_else(|| panic!("no `{label}` in {text}")).1;
    rest.split([' ', ',', '\n']).find(|word| !word.is_empty()).unwrap()
}

/// A child that cannot outlive a failed test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "waited in vain");
        thread::sleep(Duration::from_millis(5));
    }
}

pub struct Uci {
    pub process: Running,
    lines: Receiver<String>,
}

impl Uci {
    pub fn start() -> Self {
        Self::from(Command::new(PROGRAM))
    }

    pub fn from(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = crossbeam_channel::unbounded();
        let output = BufReader::new(child.stdout.take().unwrap());
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { process: Running(child), lines }
    }

    /// In one write. ` / ` separates lines.
    pub fn send(&mut self, lines: &str) {
        self.send_bytes((lines.replace(" / ", "\n") + "\n").as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.process.0.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Everything up to and including the line that starts with `prefix`.
    #[track_caller]
    pub fn read_until(&mut self, prefix: &str) -> String {
        let mut text = String::new();
        loop {
            let line = self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no `{prefix}` after: {text}"));
            text = text + &line + "\n";
            if line.starts_with(prefix) {
                return text;
            }
        }
    }

    #[track_caller]
    pub fn search(&mut self, lines: &str) -> String {
        self.send(lines);
        self.read_until("bestmove")
    }

    #[track_caller]
    pub fn exchange(&mut self, lines: &str) -> String {
        self.send(&format!("{lines} / isready"));
        self.read_until("readyok")
    }

    /// Closes the input, and returns the rest of the output once the engine has exited cleanly.
    pub fn finish(mut self) -> String {
        drop(self.process.0.stdin.take());
        wait_until(|| self.process.0.try_wait().unwrap().is_some());
        assert!(self.process.0.wait().unwrap().success());
        self.lines.iter().map(|line| line + "\n").collect()
    }
}

/// A legal position with two kings and these other pieces on random squares, and with a move to play.
pub fn random_position(pieces: &str, random: &mut fastrand::Rng) -> vaquita::Position {
    loop {
        let (mut squares, mut board): (Vec<usize>, _) = ((0..64).collect(), ['1'; 64]);
        random.shuffle(&mut squares);
        "Kk".chars().chain(pieces.chars()).zip(squares).for_each(|(piece, square)| board[square] = piece);
        let ranks: Vec<String> = board.chunks(8).map(String::from_iter).collect();
        let fen = format!("{} {} - - 0 1", ranks.join("/"), if random.bool() { 'w' } else { 'b' });
        if let Some(position) = fen.parse().ok().filter(|it: &vaquita::Position| !it.legal_moves().is_empty()) {
            return position;
        }
    }
}
