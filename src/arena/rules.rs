//! Who plays whom, from which opening and under which conditions.

use std::time::Duration;

use super::Contestant;
use crate::{
    adjudication::Adjudication,
    notation::{
        CastlingStyle,
        book::{Book, Opening},
    },
    sys::files::FileError,
    tablebase::Probing,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    RoundRobin,
    /// The first contestant against each of the others.
    Gauntlet,
}

pub struct Match {
    /// Two or more.
    pub contestants: Vec<Contestant>,
    /// They take turns, each with a pair of games.
    pub pairings: Vec<[usize; 2]>,
    /// Not empty. Each round of the pairings takes the next, and after the last comes the first again.
    pub openings: Book,
    pub castling_style: CastlingStyle,
    /// An even number.
    pub games: u64,
    pub concurrency: usize,
    pub adjudication: Adjudication,
    /// For adjudication.
    pub tables: Probing,
    /// Start fresh processes for each game.
    pub restart: bool,
    /// By how much a move may overstep the clock.
    pub time_margin: Duration,
    /// How long a move without a clock may take, beyond any fixed time.
    pub timeout: Duration,
}

impl Match {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

    /// One game at a time, without adjudication.
    pub fn new(contestants: Vec<Contestant>, format: Format, openings: Book, games: u64) -> Self {
        let needs_chess960 = openings.needs_chess960;
        let everyone = (0..contestants.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        Self {
            pairings: everyone.filter(|&[first, _]| format == Format::RoundRobin || first == 0).collect(),
            contestants,
            openings,
            castling_style: if needs_chess960 { CastlingStyle::Chess960 } else { CastlingStyle::Standard },
            games,
            concurrency: 1,
            adjudication: Adjudication::default(),
            tables: Probing::NO_TABLES,
            restart: false,
            time_margin: Duration::ZERO,
            timeout: Self::DEFAULT_TIMEOUT,
        }
    }

    /// The games in which every pairing plays one opening with both colours.
    pub fn round_length(&self) -> u64 {
        2 * self.pairings.len() as u64
    }

    /// The games after which a deterministic engine repeats itself; `None` if a time limit makes every game differ.
    pub fn distinct_games(&self) -> Option<u64> {
        let is_timed = self.contestants.iter().any(|it| it.limits.time.is_some() || it.limits.move_time.is_some());
        (!is_timed).then_some(self.round_length() * self.openings.len() as u64)
    }

    /// The contestants that have White and Black. The first of a pairing has White in the even games.
    pub fn seats(&self, game: u64) -> [usize; 2] {
        let [first, second] = self.pairings[(game % self.round_length() / 2) as usize];
        if game.is_multiple_of(2) { [first, second] } else { [second, first] }
    }

    pub(super) fn opening(&self, game: u64) -> Result<Opening, FileError> {
        let index = (game / self.round_length() % self.openings.len() as u64) as usize;
        let opening = self.openings.get(index)?;
        if opening.start.needs_chess960() && self.castling_style == CastlingStyle::Standard {
            return Err(self
                .openings
                .fault(index, "the opening needs Chess960, which those at the book's start do not"));
        }
        Ok(opening)
    }
}
