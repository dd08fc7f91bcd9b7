//! Games on disk: the user's PGN files, and the state folder that keeps each game as it is played.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use super::{Mode, Record};
use crate::{
    chess::Key,
    notation::pgn::{self, PgnReader},
    sys::{
        append::AppendFile,
        files::{self, FileError, InFile},
        input,
        output::{self, Kind},
    },
};

/// One key a line, in hexadecimal.
const SOLVED_PUZZLES: &str = "solved-puzzles.txt";

/// `number` counts from 1.
pub fn read_game(path: &Path, number: usize) -> Result<Record, FileError> {
    let mut reader = PgnReader::new(input::open_file(path)?.0);
    let mut count = 0;
    while let Some(game) = reader.next_game().in_file(path)? {
        count += 1;
        if count == number {
            return Record::from_pgn(&game).in_file(path);
        }
    }
    let cause =
        if count == 0 { "has no PGN game".to_owned() } else { format!("has no game {number}, only 1 to {count}") };
    Err(FileError::new(path, cause))
}

/// Adds a game behind all that the file holds. Returns false if it ends with this very game already.
pub fn append_game(path: &Path, game: &str) -> Result<bool, FileError> {
    let mut file = AppendFile::claim(path, pgn::GAMES, &[])?;
    if pgn::tail_of(&file, game.len())? == game.as_bytes() {
        return Ok(false);
    }
    pgn::append(&mut file, game)?;
    file.flush_to_disk().map(|()| true)
}

/// Has a file for each game, so that neither a new game nor a second window replaces one.
pub struct Store {
    folder: PathBuf,
    /// The latest game's number, and its file.
    current: Option<(u64, PathBuf)>,
}

impl Store {
    const PREFIXES: [&str; 2] = ["game-", "analysis-"];

    /// `None` for a user without a home folder.
    pub fn of_user() -> Option<Self> {
        Some(Self { folder: dirs::state_dir().or_else(dirs::data_local_dir)?.join("vaquita"), current: None })
    }

    pub fn current_file(&self) -> Option<&Path> {
        self.current.as_ref().map(|(_, path)| path.as_path()).filter(|path| path.exists())
    }

    /// The latest game unless it has ended, or else an analysis that came after it.
    pub fn unfinished(&self) -> Result<Option<Record>, FileError> {
        let [game, analysis] = Self::PREFIXES.map(|prefix| {
            let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
            let named = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
            let named = named.filter(|entry| files::has_extension(&entry.path(), "pgn"));
            named.map(|entry| (entry.metadata().and_then(|it| it.modified()).ok(), entry.path())).max()
        });
        let later_analysis = analysis.filter(|analysis| Some(analysis) > game.as_ref());
        let mut records = game.into_iter().chain(later_analysis).map(|(_, path)| read_game(&path, 1));
        records.find(|read| !read.as_ref().is_ok_and(|record| record.ending().is_some())).transpose()
    }

    pub fn solved_puzzles(&self) -> HashSet<Key> {
        let text = fs::read_to_string(self.folder.join(SOLVED_PUZZLES)).unwrap_or_default();
        text.lines().filter_map(|line| u64::from_str_radix(line, 16).ok().map(Key)).collect()
    }

    pub fn remember_solved(&self, puzzle: Key) -> Result<(), FileError> {
        let mut file = AppendFile::claim(&self.folder.join(SOLVED_PUZZLES), Kind::ANY, &[])?;
        file.append(format!("{:016x}\n", puzzle.0).as_bytes())
    }

    pub fn keep(&mut self, game: u64, mode: Mode, pgn: &str) -> Result<(), FileError> {
        self.current.take_if(|(number, _)| *number != game);
        let (_, path) = self.current.get_or_insert_with(|| {
            let time = humantime::format_rfc3339_micros(std::time::SystemTime::now()).to_string();
            let time = time.replace(['-', ':', 'Z'], "").replace(['T', '.'], "-");
            (game, self.folder.join(format!("{}{time}.pgn", Self::PREFIXES[usize::from(mode == Mode::Analysis)])))
        });
        output::write(path, Kind::ANY, pgn.as_bytes())
    }
}
