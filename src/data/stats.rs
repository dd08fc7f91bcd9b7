//! What a set of games holds.

use std::{collections::HashSet, fmt};

use super::GameRecord;
use crate::chess::Key;

const SCORE_BIN_EDGES: [i32; 12] = [-1600, -800, -400, -200, -100, -30, 30, 100, 200, 400, 800, 1600];
const MAX_SAMPLED_KEYS: usize = 1 << 19;
const BAR_WIDTH: u64 = 40;

#[derive(Default)]
pub struct Stats {
    pub games: u64,
    pub positions: u64,
    pub kept: u64,
    /// Black wins, draws, White wins.
    pub results: [u64; 3],
    scores: [u64; SCORE_BIN_EDGES.len() + 1],
    /// Four piece counts to a bin.
    pieces: [u64; 8],
    duplicates: Duplicates,
}

/// Counts repeats among the keys with enough leading zeroes. More are asked for as the sample fills, to bound memory.
#[derive(Default)]
struct Duplicates {
    seen: HashSet<Key>,
    zeroes: u32,
    /// By the leading zeroes of the key.
    occurrences: Vec<u64>,
}

impl Duplicates {
    fn add(&mut self, key: Key) {
        let zeroes = key.0.leading_zeros();
        if zeroes >= self.zeroes {
            self.occurrences.resize(65, 0);
            self.occurrences[zeroes as usize] += 1;
            self.seen.insert(key);
        }
        if self.seen.len() > MAX_SAMPLED_KEYS {
            self.zeroes += 1;
            self.seen.retain(|key| key.0.leading_zeros() >= self.zeroes);
        }
    }

    fn percent(&self) -> f64 {
        let occurrences: u64 = self.occurrences.iter().skip(self.zeroes as usize).sum();
        percent(occurrences - self.seen.len() as u64, occurrences)
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

impl Stats {
    pub fn add(&mut self, game: &GameRecord) {
        self.games += 1;
        self.positions += game.moves.len() as u64;
        self.results[game.result as usize] += 1;
        game.replay(|sample| {
            if sample.is_kept() {
                self.kept += 1;
                self.scores[SCORE_BIN_EDGES.partition_point(|&edge| edge <= sample.white_score.centipawns())] += 1;
                self.pieces[(sample.position.occupied().count() as usize - 1) / 4] += 1;
                self.duplicates.add(sample.position.key());
            }
        });
    }

    fn histogram(&self, out: &mut fmt::Formatter<'_>, counts: &[u64], label: impl Fn(usize) -> String) -> fmt::Result {
        let tallest = counts.iter().copied().fold(1, u64::max);
        counts.iter().enumerate().try_for_each(|(bin, &count)| {
            let bar = "#".repeat((count * BAR_WIDTH / tallest) as usize);
            write!(out, "\n{:>16} {count:>11} {:>5.1}% {bar}", label(bin), percent(count, self.kept))
        })
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, positions, kept, results: [black, draws, white], .. } = *self;
        writeln!(
            out,
            "Games: {games}\nPositions: {positions}\nKept by the filter: {kept} ({:.1}%)",
            percent(kept, positions)
        )?;
        for (name, count) in [("White wins", white), ("Draws", draws), ("Black wins", black)] {
            writeln!(out, "{name}: {count} ({:.1}%)", percent(count, games))?;
        }
        let method = if self.duplicates.zeroes > 0 { ", from a sample" } else { "" };
        write!(
            out,
            "Duplicates: {:.2}% of the kept positions{method}\n\nWhite's score in kept positions:",
            self.duplicates.percent()
        )?;
        self.histogram(out, &self.scores, |bin| {
            match (bin.checked_sub(1).map(|below| SCORE_BIN_EDGES[below]), SCORE_BIN_EDGES.get(bin)) {
                (Some(low), Some(high)) => format!("{low} to {}", high - 1),
                (Some(low), None) => format!("{low} or more"),
                (None, _) => format!("below {}", SCORE_BIN_EDGES[0]),
            }
        })?;
        write!(out, "\n\nPieces in kept positions:")?;
        self.histogram(out, &self.pieces, |bin| format!("{} to {}", (4 * bin + 1).max(2), 4 * bin + 4))
    }
}
