//! When a search ends.

use std::time::Duration;

use crate::chess::{GameClock, Move, MoveList, Position};

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// Moves until the next time control, if there is one.
    pub moves_to_go: Option<u32>,
}

/// The search ends at the first limit that it reaches. A limit of zero gives a move at once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The deepest iteration.
    pub depth: Option<u32>,
    /// Stop at this many nodes.
    pub nodes: Option<u64>,
    /// Start no further iteration after this many nodes.
    pub soft_nodes: Option<u64>,
    /// Takes the place of `soft_nodes` where training will drop the position: in check, or once a capture has settled.
    pub(crate) hurried_nodes: Option<u64>,
    /// Search for this long.
    pub move_time: Option<Duration>,
    /// Choose the time to spend from this clock.
    pub clock: Option<Clock>,
    /// Stop on finding a mate in at most this many moves, or on proving that there is none.
    pub mate: Option<u32>,
    /// Do not return before being stopped.
    pub infinite: bool,
    /// How many of the best moves get a line of their own. Zero counts as one.
    pub lines: usize,
    /// Consider only these moves. If none of them is legal, consider all.
    pub search_moves: Vec<Move>,
}

impl Limits {
    /// The legal moves that `search_moves` allows.
    pub(crate) fn root_moves(&self, position: &Position) -> MoveList {
        let mut moves = position.move_list();
        if moves.iter().any(|mv| self.search_moves.contains(mv)) {
            moves.retain(|mv| self.search_moves.contains(mv));
        }
        moves
    }
}

impl Clock {
    pub(crate) fn of_game(clock: GameClock) -> Self {
        Self { remaining: clock.remaining, increment: clock.control.increment, moves_to_go: clock.moves_to_go() }
    }
}
