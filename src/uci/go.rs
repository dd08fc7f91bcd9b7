//! The fields of the `go` command.

use std::time::Duration;

use crate::{
    chess::Position,
    engine::{Clock, Limits},
    notation::excerpt,
};

/// When a limit cannot be read, a short search is safer than one without end.
const FALLBACK_TIME: Duration = Duration::from_millis(100);

#[derive(Debug, Default)]
pub struct Go {
    pub ponder: bool,
    /// What could not be understood.
    pub complaints: Vec<String>,
    /// The limits that do not depend on the position.
    limits: Limits,
    remaining: [Option<Duration>; 2],
    increments: [Duration; 2],
    moves_to_go: Option<u32>,
    search_moves: Vec<String>,
}

/// Negative numbers count as zero, and huge ones as the largest.
fn parse_count(word: &str) -> Option<u64> {
    word.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number as u64)
}

fn narrow(count: u64) -> Option<u32> {
    Some(count.try_into().unwrap_or(u32::MAX))
}

impl Go {
    pub fn parse(arguments: &str) -> Self {
        let mut go = Self::default();
        let arguments = arguments.to_ascii_lowercase().replace("--", "").replace('=', " ");
        let mut words = arguments.split_whitespace().peekable();
        while let Some(word) = words.next() {
            match (word, Self::numeric_field(word)) {
                (_, Some(set)) => match words.peek().and_then(|value| parse_count(value)) {
                    Some(count) => set(&mut go, count),
                    None => go.complaints.push(format!("go {word} needs a number")),
                },
                ("ponder", _) => go.ponder = true,
                ("infinite", _) => go.limits.infinite = true,
                ("searchmoves", _) => {
                    while let Some(text) = words.next_if(|text| text.contains(|letter: char| letter.is_ascii_digit())) {
                        go.search_moves.push(text.to_owned());
                    }
                }
                // The protocol says to skip unknown words, and the values read above pass here too.
                _ => {}
            }
        }
        if !go.complaints.is_empty() && !go.has_limit() && !go.limits.infinite {
            go.limits.move_time = Some(FALLBACK_TIME);
        }
        go
    }

    fn numeric_field(name: &str) -> Option<fn(&mut Self, u64)> {
        Some(match name {
            "wtime" => |go, time| go.remaining[0] = Some(Duration::from_millis(time)),
            "btime" => |go, time| go.remaining[1] = Some(Duration::from_millis(time)),
            "winc" => |go, time| go.increments[0] = Duration::from_millis(time),
            "binc" => |go, time| go.increments[1] = Duration::from_millis(time),
            "movetime" => |go, time| go.limits.move_time = Some(Duration::from_millis(time)),
            "movestogo" => |go, moves| go.moves_to_go = narrow(moves),
            "depth" => |go, depth| go.limits.depth = narrow(depth),
            "mate" => |go, moves| go.limits.mate = narrow(moves),
            "nodes" => |go, nodes| go.limits.nodes = Some(nodes),
            _ => return None,
        })
    }

    /// Whether the search is sure to end without `stop`.
    pub fn has_limit(&self) -> bool {
        let Limits { depth, nodes, move_time, mate, infinite, .. } = &self.limits;
        let has_clock = self.remaining != [None; 2];
        !infinite && (depth.is_some() || nodes.is_some() || move_time.is_some() || mate.is_some() || has_clock)
    }

    pub fn limits(&mut self, position: &Position) -> Limits {
        let mut limits = self.limits.clone();
        let us = position.side_to_move();
        // With only the opponent's clock given, that is the best guess at ours.
        limits.clock = self.remaining[us].or(self.remaining[!us]).map(|remaining| Clock {
            remaining,
            increment: self.increments[us],
            moves_to_go: self.moves_to_go,
        });
        limits.infinite = !self.has_limit();
        let mut refused = None;
        for text in self.search_moves.iter().filter(|&text| text != "0000") {
            match position.parse_uci_move(text) {
                Ok(mv) if !limits.search_moves.contains(&mv) => limits.search_moves.push(mv),
                Ok(_) => {}
                Err(_) => refused = Some(text),
            }
        }
        self.complaints.extend(refused.map(|text| format!("searchmoves: `{}` is not a legal move", excerpt(text))));
        limits
    }
}
