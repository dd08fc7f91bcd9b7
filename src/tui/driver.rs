//! Feeds events to the state, and carries out the effects that it asks for.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    time::Instant,
};

use crossbeam_channel::{Receiver, after, never, select_biased};

use super::{
    App, Store, clock_face,
    puzzle_feed::{self, PuzzleFeed},
    state::{Effect, Event},
    store,
    thinker::Thinker,
};
use crate::{analysis::Filter, engine::Engine, sys::files::FileError};

pub struct Files {
    /// Where `save` adds games.
    pub save_file: PathBuf,
    /// The file whose games `game N` opens.
    pub open_file: Option<PathBuf>,
    /// Which of a file's puzzles to offer.
    pub filter: Filter,
    /// Whether to offer those that were solved before.
    pub repeats_solved: bool,
}

pub struct Driver {
    pub app: App,
    files: Files,
    pub(super) store: Option<Store>,
    /// What the state has told since this was last emptied.
    pub(super) told: Vec<String>,
    pub(super) has_quit: bool,
    thinker: Thinker,
    puzzles: PuzzleFeed,
    started: Instant,
}

pub(super) enum Wake<T> {
    Event(Event),
    /// `None` at the end of the input.
    Input(Option<T>),
}

impl Driver {
    pub fn new(
        mut app: App,
        strong: Engine,
        weak: Engine,
        files: Files,
        store: Option<Store>,
    ) -> std::io::Result<Self> {
        match store.as_ref().map(Store::unfinished) {
            Some(Ok(unfinished)) => app.unfinished = unfinished,
            Some(Err(damage)) => app.warn(format!("The last game cannot be resumed. {damage}")),
            None => app.warn("There is no home folder, so games are kept only by `save`."),
        }
        Ok(Self {
            app,
            files,
            store,
            told: Vec::new(),
            has_quit: false,
            thinker: Thinker::start(strong, weak)?,
            puzzles: never(),
            started: Instant::now(),
        })
    }

    /// Returns once the first puzzle is on the board.
    pub fn begin_puzzles(&mut self, path: &Path) -> Result<(), FileError> {
        let opened = self.open_puzzles(path)?;
        self.handle(opened);
        let mut first_fault = None;
        while self.app.solver.is_waiting {
            let row = self.puzzles.recv().ok();
            first_fault = first_fault.or_else(|| row.as_ref()?.as_ref().err().cloned());
            // Only the first of the broken rows is named, since a foreign file has millions.
            self.told.truncate(1);
            self.handle(Event::Puzzle(row));
        }
        let fault = first_fault.map_or(String::new(), |fault| format!(" ({fault})"));
        let cause = format!("has no usable puzzle that passes the filters{fault}; --again offers the solved ones too");
        let none = || FileError::new(path, cause);
        self.app.solver.puzzle.as_ref().map(drop).ok_or_else(none)
    }

    /// Sleeps until something happens.
    pub(super) fn wait<T>(&self, input: &Receiver<T>) -> Wake<T> {
        let no_puzzles = never();
        let puzzles = if self.app.solver.is_waiting { &self.puzzles } else { &no_puzzles };
        let tick = self.app.ticking().map_or_else(never, |left| after(clock_face::next_change(left)));
        select_biased! {
            recv(input) -> item => Wake::Input(item.ok()),
            recv(self.thinker.events) -> event => event.map_or(Wake::Input(None), Wake::Event),
            recv(puzzles) -> row => Wake::Event(Event::Puzzle(row.ok())),
            recv(tick) -> _ => Wake::Event(Event::Tick),
        }
    }

    pub(super) fn has_backlog(&self) -> bool {
        !self.thinker.events.is_empty()
    }

    pub(super) fn handle(&mut self, event: Event) {
        let mut events = VecDeque::from([event]);
        while let Some(event) = events.pop_front() {
            for effect in self.app.update(self.started.elapsed(), event) {
                let reply = self.perform(effect).map_err(|error| error.to_string());
                events.extend(reply.unwrap_or_else(|fault| Some(Event::Done(Err(fault)))));
            }
        }
    }

    fn perform(&mut self, effect: Effect) -> Result<Option<Event>, FileError> {
        match effect {
            Effect::Search(search) => self.thinker.switch_to(search),
            Effect::Keep(game, mode, pgn) => {
                self.store.iter_mut().try_for_each(|store| store.keep(game, mode, &pgn))?
            }
            Effect::Save(path, pgn) => return self.save(path, &pgn).map(Some),
            Effect::Open(path, number) => return self.open(path, number).map(Some),
            Effect::OpenPuzzles(path) => return self.open_puzzles(&in_home(path)).map(Some),
            Effect::Solved(puzzle) => self.store.iter().try_for_each(|store| store.remember_solved(puzzle))?,
            Effect::Tell(text) => self.told.push(text),
            Effect::Quit => self.has_quit = true,
        }
        Ok(None)
    }

    fn save(&mut self, path: Option<PathBuf>, pgn: &str) -> Result<Event, FileError> {
        let path = path.map_or(self.files.save_file.clone(), in_home);
        let done = if store::append_game(&path, pgn)? { "Saved to" } else { "Already saved in" };
        self.files.save_file = path;
        Ok(Event::Done(Ok(format!("{done} {}", self.files.save_file.display()))))
    }

    fn open(&mut self, path: Option<PathBuf>, number: usize) -> Result<Event, FileError> {
        let Some(path) = path.map(in_home).or(self.files.open_file.clone()) else {
            return Ok(Event::Done(Err("No file is open. Type `open FILE`.".to_owned())));
        };
        let record = store::read_game(&path, number)?;
        self.files.open_file = Some(path);
        Ok(Event::Opened(record))
    }

    fn open_puzzles(&mut self, path: &Path) -> Result<Event, FileError> {
        let solved = self.store.as_ref().filter(|_| !self.files.repeats_solved).map(Store::solved_puzzles);
        self.puzzles =
            puzzle_feed::open(path, Filter { solved: solved.unwrap_or_default(), ..self.files.filter.clone() })?;
        Ok(Event::PuzzlesOpened)
    }
}

/// No shell has expanded `~` in a path that is typed at the board.
fn in_home(path: PathBuf) -> PathBuf {
    path.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest))).unwrap_or(path)
}
