//! When a search ends.

use std::time::Duration;

use crate::chess::Move;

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
    /// Search for this long.
    pub move_time: Option<Duration>,
    /// Choose the time to spend from this clock.
    pub clock: Option<Clock>,
    /// Stop on finding a mate in at most this many moves, or on being far too deep to have missed it.
    pub mate: Option<u32>,
    /// Do not return before being stopped.
    pub infinite: bool,
    /// How many of the best moves get a line of their own. Zero counts as one.
    pub lines: usize,
    /// Consider only these moves. If none of them is legal, consider all.
    pub search_moves: Vec<Move>,
}
