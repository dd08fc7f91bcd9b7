//! An engine in a match, and the limits under which it plays.

use std::{fmt, time::Duration};

use crate::{chess::TimeControl, player::Source};

#[derive(Clone)]
pub struct Contestant {
    pub name: String,
    pub source: Source,
    pub limits: MoveLimits,
    /// The values of `Threads` and `Hash`, once it has been started and if it has them.
    pub resources: [Option<String>; 2],
}

impl Contestant {
    pub fn new(name: String, source: Source, limits: MoveLimits) -> Self {
        Self { name, source, limits, resources: [None, None] }
    }
}

/// Every limit that is set applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveLimits {
    pub time: Option<TimeControl>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub move_time: Option<Duration>,
}

impl MoveLimits {
    pub fn or(self, other: Self) -> Self {
        Self {
            time: self.time.or(other.time),
            nodes: self.nodes.or(other.nodes),
            depth: self.depth.or(other.depth),
            move_time: self.move_time.or(other.move_time),
        }
    }
}

impl fmt::Display for MoveLimits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.time.map(|time| time.to_string()),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.depth.map(|depth| format!("{depth} plies")),
            self.move_time.map(|time| format!("{}/move", time.as_secs_f64())),
        ];
        out.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}
