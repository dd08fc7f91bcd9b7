//! Who scored what against whom. It grows with the pairings, and not with the games.

use std::collections::HashMap;

use encoding_rs::{Encoding, UTF_8};

use crate::{chess::GameResult, notation::decoded_excerpt};

/// A pair's games are played at about the same time, so an older game has no partner.
const MAX_WAITING: usize = 10_000;

/// The games of one player with White against another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meetings {
    /// By result.
    pub games: [u64; 3],
    /// Those that ended a pair, by their result and by that of the same opening with the colours swapped.
    pub pairs: [[u32; 3]; 3],
}

#[derive(Debug, Default)]
pub struct Results {
    /// As bytes, so that names in any encoding stay apart.
    numbers: HashMap<Vec<u8>, usize>,
    /// For showing them, if it is not UTF-8.
    encoding: Option<&'static Encoding>,
    pub(super) names: Vec<String>,
    /// By White and Black.
    pub(super) meetings: HashMap<[usize; 2], Meetings>,
    /// The first games of pairs.
    waiting: HashMap<([usize; 2], u64), GameResult>,
}

impl Results {
    pub fn with_encoding(encoding: &'static Encoding) -> Self {
        Self { encoding: Some(encoding), ..Self::default() }
    }

    /// The two games of a pair have the same `pair`, and count as one piece of evidence.
    pub fn add(&mut self, names: [&[u8]; 2], result: GameResult, pair: Option<u64>) {
        let [white, black] = names.map(|name| self.number_of(name));
        let meetings = self.meetings.entry([white, black]).or_default();
        meetings.games[result as usize] += 1;
        let Some(pair) = pair else { return };
        match self.waiting.remove(&([black, white], pair)) {
            Some(other) => meetings.pairs[result as usize][other as usize] += 1,
            None if self.waiting.len() < MAX_WAITING => _ = self.waiting.insert(([white, black], pair), result),
            None => self.waiting.clear(),
        }
    }

    fn number_of(&mut self, name: &[u8]) -> usize {
        self.numbers.get(name).copied().unwrap_or_else(|| {
            self.numbers.insert(name.to_vec(), self.names.len());
            self.names.push(decoded_excerpt(name, self.encoding.unwrap_or(UTF_8)));
            self.names.len() - 1
        })
    }

    /// The player of exactly this name, or else the only one whose name differs in letter case alone.
    pub fn find(&self, name: &str) -> Option<usize> {
        let mut similar = (0..self.names.len()).filter(|&it| self.names[it].to_lowercase() == name.to_lowercase());
        self.numbers.get(name.as_bytes()).copied().or_else(|| similar.next().filter(|_| similar.next().is_none()))
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }
}
