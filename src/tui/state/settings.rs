//! Who plays, how well and for how long; and the PGN tags that say so.

use super::Record;
use crate::{
    chess::{Color, TimeControl},
    engine::{Engine, Handicap},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Engine,
    Humans,
    Watch,
    Analysis,
    Puzzles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub mode: Mode,
    /// The user's side, against the engine or in a puzzle.
    pub side: Color,
    /// `None` for full strength.
    pub elo: Option<u32>,
    pub clock: Option<TimeControl>,
}

impl Mode {
    /// Whether there are players, and a result at stake.
    pub fn is_game(self) -> bool {
        matches!(self, Self::Engine | Self::Humans | Self::Watch)
    }
}

impl Settings {
    pub const ANALYSIS: Self = Self { mode: Mode::Analysis, side: Color::White, elo: None, clock: None };

    pub fn is_engine(&self, side: Color) -> bool {
        self.mode == Mode::Watch || self.mode == Mode::Engine && side != self.side
    }

    pub fn time_control(&self) -> Option<TimeControl> {
        self.clock.filter(|_| self.mode.is_game())
    }

    pub fn handicap(&self) -> Option<Handicap> {
        self.elo.map(Handicap::of_elo)
    }

    pub fn write_tags(&self, record: &mut Record) {
        let tags = &mut record.tags;
        tags.retain(|name, _| !["WhiteType", "BlackType"].contains(&name.as_str()));
        if !self.mode.is_game() {
            return;
        }
        tags.retain(|name, _| !name.starts_with("White") && !name.starts_with("Black"));
        tags.insert("TimeControl".to_owned(), self.clock.map_or("-".to_owned(), |clock| clock.to_string()));
        for side in Color::BOTH {
            let (name, kind) = if self.is_engine(side) { (Engine::NAME, "program") } else { ("Human", "human") };
            tags.extend([(side.to_string(), name.to_owned()), (format!("{side}Type"), kind.to_owned())]);
            tags.extend(self.elo.filter(|_| self.is_engine(side)).map(|elo| (format!("{side}Elo"), elo.to_string())));
        }
    }

    pub fn from_tags(record: &Record) -> Self {
        let tag = |name: &str| record.tags.get(name).map(String::as_str);
        let (mode, side) = match [tag("WhiteType"), tag("BlackType")] {
            [Some("program"), Some("program")] => (Mode::Watch, Color::White),
            [Some("program"), _] => (Mode::Engine, Color::Black),
            [_, Some("program")] => (Mode::Engine, Color::White),
            [Some(_), Some(_)] => (Mode::Humans, Color::White),
            _ => return Self::ANALYSIS,
        };
        let elo = tag(&format!("{}Elo", !side)).and_then(|elo| elo.parse().ok());
        Self { mode, side, elo, clock: tag("TimeControl").and_then(|clock| clock.parse().ok()) }
    }
}
