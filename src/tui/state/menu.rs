//! Choosing the next game.

use std::time::Duration;

use super::{App, Direction, Input, Mode, Record, Screen, Settings, Verb};
use crate::{
    chess::{Color, Position, TimeControl},
    engine::Handicap,
};

/// In minutes, and seconds a move.
const CLOCKS: [(u64, u64); 7] = [(1, 0), (3, 2), (5, 0), (10, 0), (10, 5), (15, 10), (30, 20)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Row {
    Resume, Start,
    Mode, Side, Strength, Clock, From,
    Edit, Fen, Open, Puzzles, Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    Standard,
    Chess960,
    Here,
    SetUp,
}

pub struct Menu {
    pub row: Row,
    pub settings: Settings,
    is_side_random: bool,
    origin: Origin,
    chess960: Position,
    set_up: Option<Position>,
}

pub fn random_chess960(random: &mut fastrand::Rng) -> Position {
    Position::chess960([random.u16(..960); 2])
}

/// The neighbour of `current` among `choices`, going round at the ends.
fn cycle<T: Copy + PartialEq>(choices: impl IntoIterator<Item = T>, current: T, direction: Direction) -> T {
    let mut choices: Vec<T> = choices.into_iter().collect();
    if matches!(direction, Direction::Left | Direction::Up) {
        choices.reverse();
    }
    choices[choices.iter().position(|&choice| choice == current).map_or(0, |place| (place + 1) % choices.len())]
}

impl Menu {
    pub fn new(app: &mut App) -> Box<Self> {
        Box::new(Self {
            row: if app.unfinished.is_some() && app.games == 0 { Row::Resume } else { Row::Start },
            settings: Settings { mode: app.mode_without_puzzles(), ..app.play.settings },
            is_side_random: false,
            origin: Origin::Standard,
            chess960: random_chess960(&mut app.random),
            set_up: None,
        })
    }

    pub fn start_from(&mut self, position: Position) {
        (self.row, self.origin, self.settings.side) = (Row::Start, Origin::SetUp, position.side_to_move());
        self.set_up = Some(position);
    }

    /// Those that matter in the chosen mode.
    pub fn rows(&self, app: &App) -> Vec<Row> {
        use Row::*;
        let mode = self.settings.mode;
        let applies = |row: &Row| match row {
            Resume => app.unfinished.is_some(),
            Side => mode == super::Mode::Engine,
            Strength => matches!(mode, super::Mode::Engine | super::Mode::Watch),
            Clock => mode.is_game(),
            _ => true,
        };
        let all = [Resume, Start, Mode, Side, Strength, Clock, From, Edit, Fen, Open, Puzzles, Quit];
        all.into_iter().filter(applies).collect()
    }

    /// Its label, and its value if it has one.
    pub fn describe(&self, row: Row) -> (&'static str, Option<String>) {
        const MODES: [&str; 4] = ["Play the engine", "Two players", "Watch the engine", "Analyse"];
        const ORIGINS: [&str; 4] = ["The usual start", "Chess960", "This game", "Your position"];
        let Settings { mode, side, elo, clock } = self.settings;
        let minutes = |clock: TimeControl| {
            format!("{} min + {} s", (clock.base.as_secs_f64() / 0.6).round() / 100.0, clock.increment.as_secs_f64())
        };
        match row {
            Row::Resume => ("Resume the unfinished game", None),
            Row::Start => ("Start a new game", None),
            Row::Mode => ("Mode", Some(MODES[mode as usize].to_owned())),
            Row::Side => ("Side", Some(if self.is_side_random { "Random".to_owned() } else { side.to_string() })),
            Row::Strength => ("Strength", Some(elo.map_or("Full".to_owned(), |elo| format!("{elo} Elo")))),
            Row::Clock => ("Clock", Some(clock.map_or("None".to_owned(), minutes))),
            Row::From => ("From", Some(ORIGINS[self.origin as usize].to_owned())),
            Row::Edit => ("Set up a position", None),
            Row::Fen => ("Enter a FEN", None),
            Row::Open => ("Open a PGN file", None),
            Row::Puzzles => ("Solve puzzles from a file", None),
            Row::Quit => ("Quit", None),
        }
    }

    fn change(&mut self, direction: Direction) {
        let settings = &mut self.settings;
        match self.row {
            Row::Mode => {
                settings.mode =
                    cycle([Mode::Engine, Mode::Humans, Mode::Watch, Mode::Analysis], settings.mode, direction);
            }
            Row::Side => {
                let current = Some(settings.side).filter(|_| !self.is_side_random);
                let side = cycle([Some(Color::White), Some(Color::Black), None], current, direction);
                (settings.side, self.is_side_random) = (side.unwrap_or(Color::White), side.is_none());
            }
            Row::Strength => {
                let ratings = (Handicap::MIN_ELO.next_multiple_of(100)..=Handicap::MAX_ELO).step_by(100);
                settings.elo =
                    cycle(ratings.map(Some).chain([None]), settings.elo.map(|elo| elo / 100 * 100), direction);
            }
            Row::Clock => {
                let clocks = CLOCKS.map(|(minutes, seconds)| {
                    let (base, increment) = (Duration::from_mins(minutes), Duration::from_secs(seconds));
                    Some(TimeControl { moves: None, base, increment })
                });
                settings.clock = cycle(clocks.into_iter().chain([None]), settings.clock, direction);
            }
            Row::From => {
                let origins = [Origin::Standard, Origin::Chess960, Origin::Here].into_iter();
                self.origin = cycle(origins.chain(self.set_up.as_ref().map(|_| Origin::SetUp)), self.origin, direction);
            }
            _ => {}
        }
    }

    /// Where the chosen game would start.
    pub fn preview(&self, app: &App) -> Position {
        match (&app.unfinished, self.origin) {
            (Some(record), _) if self.row == Row::Resume => record.last().position.clone(),
            (_, Origin::Standard) => Position::default(),
            (_, Origin::Chess960) => self.chess960.clone(),
            (_, Origin::Here) => app.play.position().clone(),
            (_, Origin::SetUp) => self.set_up.clone().unwrap_or_default(),
        }
    }
}

impl App {
    /// The menu as the first screen, offering these settings.
    pub fn greet(&mut self, settings: Settings) {
        self.play.settings = settings;
        self.screen = Screen::Menu(Menu::new(self));
    }

    pub(super) fn take_in_menu(&mut self, input: Input) -> Result<(), String> {
        let Screen::Menu(menu) = &self.screen else { return Ok(()) };
        let (row, rows) = (menu.row, menu.rows(self));
        match input {
            Input::Arrow(direction @ (Direction::Up | Direction::Down)) => self.point_at(cycle(rows, row, direction)),
            Input::Arrow(direction) if menu.describe(row).1.is_some() => self.choose(row, direction)?,
            Input::Enter | Input::Letter(' ') => self.choose(row, Direction::Right)?,
            Input::Choose(row, direction) => self.choose(row, direction)?,
            Input::Letter(letter) => self.type_text(&letter.to_string())?,
            Input::Escape => self.return_to_board(),
            Input::Press(_) if self.games == 0 => {
                self.return_to_board();
                self.take_at_board(input)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn point_at(&mut self, row: Row) {
        if let Screen::Menu(menu) = &mut self.screen {
            menu.row = row;
        }
    }

    fn choose(&mut self, row: Row, direction: Direction) -> Result<(), String> {
        self.point_at(row);
        let Screen::Menu(menu) = &mut self.screen else { return Ok(()) };
        let begin_command = |verb: Verb| format!("{} ", verb.word());
        match row {
            Row::Resume => self.resume()?,
            Row::Start => self.start_chosen(),
            Row::Edit => self.obey(Verb::Edit, "")?,
            Row::Fen => self.prompt = begin_command(Verb::Fen),
            Row::Open => self.prompt = begin_command(Verb::Open),
            Row::Puzzles => self.prompt = begin_command(Verb::Puzzles),
            Row::Quit => self.obey(Verb::Quit, "")?,
            _ => menu.change(direction),
        }
        Ok(())
    }

    fn start_chosen(&mut self) {
        let Screen::Menu(menu) = &self.screen else { return };
        let side = if menu.is_side_random { Color::BOTH[self.random.usize(..2)] } else { menu.settings.side };
        let record = match menu.origin {
            Origin::Here => self.play.record.up_to(self.play.viewed),
            _ => Record::new(menu.preview(self)),
        };
        self.start(Settings { side, ..menu.settings }, record);
    }

    /// Before the first game there is none to return to, so the one on offer starts.
    pub(super) fn return_to_board(&mut self) {
        match &self.screen {
            Screen::Menu(menu) if self.games == 0 && menu.row == Row::Resume => drop(self.resume()),
            Screen::Menu(_) if self.games == 0 => self.start_chosen(),
            Screen::Editor(_) if self.games == 0 => self.start(self.play.settings, Record::new(Position::default())),
            _ => self.screen = Screen::Board,
        }
    }
}
