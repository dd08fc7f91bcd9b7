//! The whole state, the events that change it, and the effects that it asks for.

use std::{mem, path::PathBuf, time::Duration};

use super::{
    Drawing, Editor, Input, Menu, Mode, Record, Search, Settings,
    ending::Ending,
    hand::Hand,
    play::Play,
    solving::Solver,
    thinking::{Question, Task},
};
use crate::{
    analysis::Puzzle,
    chess::{Color, Key, Move, Position},
    engine::{Limits, Report},
};

pub enum Event {
    Input(Input),
    /// Nothing has happened but time.
    Tick,
    /// From the search with this number.
    Progress(u64, Report),
    Found(u64, Report),
    Opened(Record),
    PuzzlesOpened,
    /// The next row of the file, or `None` at its end.
    Puzzle(Option<Result<Box<Puzzle>, String>>),
    /// How an effect went.
    Done(Result<String, String>),
}

#[derive(Debug)]
pub enum Effect {
    /// Ends the running search, and perhaps starts another.
    Search(Option<Box<Search>>),
    /// Keeps the game in the state folder, in place of the earlier text with this number.
    Keep(u64, Mode, String),
    /// Adds the game to this file, or to the usual one.
    Save(Option<PathBuf>, String),
    /// Reads a game, counted from 1, of this file or of the last one.
    Open(Option<PathBuf>, usize),
    OpenPuzzles(PathBuf),
    /// The puzzle with this key was solved without a mistake or a hint.
    Solved(Key),
    Tell(String),
    Quit,
}

pub enum Screen {
    Board,
    Menu(Box<Menu>),
    Editor(Editor),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

/// What stays the same from game to game.
pub struct Options {
    /// Line by line, without a screen.
    pub is_plain: bool,
    /// For each of the engine's moves. Without any, it goes by the clock or takes a second.
    pub limits: Limits,
    /// As in PGN.
    pub date: String,
    pub seed: u64,
}

#[derive(Default)]
pub struct Shows {
    pub eval: bool,
    pub lines: bool,
    pub hanging: bool,
    pub help: bool,
}

pub struct App {
    pub options: Options,
    pub play: Play,
    pub screen: Screen,
    pub shows: Shows,
    /// The side at the lower edge.
    pub bottom: Color,
    pub hand: Hand,
    pub prompt: String,
    /// The latest last.
    pub notices: Vec<(Tone, String)>,
    pub hint: Option<Drawing>,
    pub solver: Solver,
    /// The game that was last left without an ending.
    pub unfinished: Option<Record>,
    pub(super) question: Option<Question>,
    pub(super) is_draw_offered: bool,
    pub(super) task: Option<Task>,
    pub(super) searches: u64,
    pub(super) games: u64,
    pub(super) random: fastrand::Rng,
    pub(super) effects: Vec<Effect>,
    told_ending: Option<Ending>,
    now: Duration,
}

impl App {
    const KEPT_NOTICES: usize = 3;

    pub fn new(options: Options) -> Self {
        Self {
            random: fastrand::Rng::with_seed(options.seed),
            options,
            play: Play::new(Settings::ANALYSIS, Record::new(Position::default())),
            screen: Screen::Board,
            shows: Shows::default(),
            bottom: Color::White,
            hand: Hand::default(),
            prompt: String::new(),
            notices: Vec::new(),
            hint: None,
            solver: Solver::default(),
            unfinished: None,
            question: None,
            is_draw_offered: false,
            task: None,
            searches: 0,
            games: 0,
            effects: Vec::new(),
            told_ending: None,
            now: Duration::ZERO,
        }
    }

    /// `now` counts from any fixed moment.
    pub fn update(&mut self, now: Duration, event: Event) -> Vec<Effect> {
        let elapsed = now.saturating_sub(mem::replace(&mut self.now, now));
        if self.is_at_board() {
            self.play.pass_time(elapsed);
        }
        let shown = (self.games, self.play.position().key());
        if let Err(refusal) = self.handle(event) {
            self.warn(refusal);
        }
        if shown != (self.games, self.play.position().key()) {
            self.leave_position();
        }
        self.answer_question();
        self.tell_ending();
        if mem::take(&mut self.play.has_changed) && self.play.settings.mode != Mode::Puzzles {
            self.effects.push(Effect::Keep(self.games, self.play.settings.mode, self.play.record.to_pgn()));
        }
        self.steer_engine();
        mem::take(&mut self.effects)
    }

    fn handle(&mut self, event: Event) -> Result<(), String> {
        match event {
            Event::Input(input) => self.take(input)?,
            Event::Tick => {}
            Event::Progress(number, report) => self.hear(number, &report, false),
            Event::Found(number, report) => self.hear(number, &report, true),
            Event::Opened(record) => self.start(Settings { mode: Mode::Analysis, ..self.play.settings }, record),
            Event::PuzzlesOpened => self.solver.begin_file(),
            Event::Puzzle(row) => self.receive_puzzle(row)?,
            Event::Done(outcome) => self.tell(Tone::Good, outcome?),
        }
        Ok(())
    }

    /// The clocks and the engine wait while this is false.
    pub fn is_at_board(&self) -> bool {
        matches!(self.screen, Screen::Board) && !self.shows.help
    }

    /// The time left on the clock that runs.
    pub fn ticking(&self) -> Option<Duration> {
        self.play.ticking().filter(|_| self.is_at_board())
    }

    /// Whether something will happen without the user.
    pub fn is_busy(&self) -> bool {
        self.task.is_some() || self.solver.is_waiting
    }

    pub fn start(&mut self, settings: Settings, mut record: Record) {
        record.tags.entry("Date".to_owned()).or_insert_with(|| self.options.date.clone());
        let has_screen = !self.options.is_plain;
        self.shows.eval = has_screen && !matches!(settings.mode, Mode::Puzzles | Mode::Engine);
        self.shows.lines = has_screen && matches!(settings.mode, Mode::Analysis | Mode::Watch);
        if settings.mode != Mode::Analysis {
            self.bottom = settings.side;
        }
        let left = mem::replace(&mut self.play, Play::new(settings, record));
        if left.settings.mode.is_game() && left.record.plies() > 0 && left.record.ending().is_none() {
            self.unfinished = Some(left.record);
        }
        (self.screen, self.told_ending) = (Screen::Board, None);
        self.games += 1;
        if settings.mode == Mode::Engine {
            self.tell(Tone::Plain, format!("You play {}.", settings.side));
        }
    }

    pub(super) fn tell(&mut self, tone: Tone, text: impl Into<String>) {
        let text = text.into().replace(|letter: char| letter.is_control() && letter != '\n', " ");
        self.effects.push(Effect::Tell(text.clone()));
        self.notices.push((tone, text));
        self.notices.drain(..self.notices.len().saturating_sub(Self::KEPT_NOTICES));
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.tell(Tone::Bad, text);
    }

    pub fn mention_unfinished(&mut self) {
        if self.unfinished.is_some() {
            self.tell(Tone::Plain, "`resume` returns to your unfinished game.");
        }
    }

    /// Tells of the move that led to `ply`.
    pub(super) fn tell_move(&mut self, ply: usize) {
        let mover = !self.play.record.steps[ply].position.side_to_move();
        self.tell(Tone::Plain, format!("{mover} plays {}", self.play.record.san(ply)));
    }

    /// A legal move of the user's, in the position that is shown.
    pub(super) fn make_move(&mut self, mv: Move) -> Result<(), String> {
        if self.play.settings.mode == Mode::Puzzles {
            return self.try_solution(mv);
        }
        self.play.play_shown(mv);
        self.tell_move(self.play.viewed);
        Ok(())
    }

    fn leave_position(&mut self) {
        self.hand = Hand { cursor: self.hand.cursor, ..Hand::default() };
        (self.hint, self.is_draw_offered) = (None, false);
        let is_reading = self.options.is_plain && self.play.settings.mode == Mode::Analysis;
        self.question = is_reading.then_some(Question::Lines);
    }

    fn tell_ending(&mut self) {
        let ending = self.play.record.ending().filter(|_| self.play.settings.mode != Mode::Puzzles);
        if mem::replace(&mut self.told_ending, ending) != ending
            && let Some(ending) = ending
        {
            // Against the engine, the score would have been a hint until now.
            self.shows.eval |= self.play.settings.mode == Mode::Engine && !self.options.is_plain;
            self.tell(Tone::Good, format!("{ending}."));
            self.tell(Tone::Good, ending.result());
        }
    }
}
