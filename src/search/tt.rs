//! The transposition table (TT), shared by all threads without locks.
//!
//! Two threads can tear an entry's signature from its contents. That is no worse than a collision of signatures,
//! which the search survives because it checks every TT move for legality.

use std::{
    io,
    sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed},
};

use bytemuck::Zeroable;

use super::{Bound, Depth};
use crate::{
    chess::{Key, Move},
    eval::Score,
    sys::memory::{LargeSlice, prefetch},
};

const WAYS: usize = 3;
const AGES: u8 = 32;
/// Stands for a missing static evaluation.
const NO_EVAL: i16 = i16::MIN;

#[repr(C, align(32))]
struct Cluster {
    contents: [AtomicU64; WAYS],
    signatures: [AtomicU16; WAYS],
}

const _: () = assert!(size_of::<Cluster>() == 32);

// SAFETY: a cluster holds only atomic integers.
unsafe impl Zeroable for Cluster {}

/// What a search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best_move: Option<Move>,
    pub score: Score,
    /// `None` when only the static evaluation is known.
    pub bound: Option<Bound>,
    /// Zero for quiescence.
    pub depth: Depth,
    pub raw_eval: Option<Score>,
    pub tt_pv: bool,
}

impl Entry {
    pub const EMPTY: Self =
        Self { best_move: None, score: Score::DRAW, bound: None, depth: 0, raw_eval: None, tt_pv: false };

    /// Whether the stored score shows on which side of `threshold` the position lies.
    #[inline(always)]
    pub fn settles(&self, threshold: Score) -> bool {
        self.bound.is_some_and(|bound| bound.settles(self.score, threshold))
    }

    /// Whether the position is worth at least the stored score.
    #[inline(always)]
    pub fn is_lower_bound(&self) -> bool {
        matches!(self.bound, Some(Bound::Lower | Bound::Exact))
    }

    #[inline(always)]
    fn pack(&self, age: u8) -> Packed {
        let flags = self.bound.map_or(0, |bound| bound as u8) | u8::from(self.tt_pv) << 2 | age << 3;
        let eval = self.raw_eval.map_or(NO_EVAL, |eval| eval.0 as i16);
        Packed(
            u64::from(self.best_move.map_or(0, Move::bits))
                | u64::from(self.score.0 as u16) << 16
                | u64::from(eval as u16) << 32
                | u64::from(self.depth as u8 + 1) << 48
                | u64::from(flags) << 56,
        )
    }
}

/// From the lowest bit: move 16, score 16, evaluation 16, depth plus one 8, bound 2, PV 1, age 5. Zero is empty.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn depth(self) -> Depth {
        Depth::from((self.0 >> 48) as u8) - 1
    }

    #[inline(always)]
    fn searches_ago(self, age: u8) -> u8 {
        age.wrapping_sub((self.0 >> 59) as u8) % AGES
    }

    #[inline(always)]
    fn unpack(self) -> Entry {
        let eval = (self.0 >> 32) as i16;
        Entry {
            best_move: Move::from_bits(self.0 as u16),
            score: Score(i32::from((self.0 >> 16) as i16)),
            bound: [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)][(self.0 >> 56) as usize & 3],
            depth: self.depth(),
            raw_eval: (eval != NO_EVAL).then_some(Score(eval.into())),
            tt_pv: self.0 >> 58 & 1 != 0,
        }
    }
}

/// The place where a position's entry is, or will go.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    cluster: &'a Cluster,
    way: u8,
    signature: u16,
    age: u8,
}

pub struct TranspositionTable {
    clusters: LargeSlice<Cluster>,
    age: u8,
}

impl TranspositionTable {
    /// The memory is not touched yet. Clear the TT, so that the first search does not pay for that.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let len = megabytes.max(1).saturating_mul((1 << 20) / size_of::<Cluster>());
        Ok(Self { clusters: LargeSlice::zeroed(len)?, age: 0 })
    }

    pub fn megabytes(&self) -> usize {
        size_of_val(&*self.clusters) >> 20
    }

    /// The table is empty once each of these jobs, at most `threads`, has run.
    pub fn clearing_jobs(&mut self, threads: usize) -> impl Iterator<Item = impl FnOnce() + Send> {
        self.age = 0;
        let share = self.clusters.len().div_ceil(threads);
        self.clusters.chunks_mut(share).map(|clusters| move || bytemuck::fill_zeroes(clusters))
    }

    pub fn begin_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// The thousandths of the TT that the current search has written, from a sample.
    pub fn permille_full(&self) -> u32 {
        let sample = self.clusters.iter().flat_map(|cluster| &cluster.contents).take(1000);
        let is_current = |packed: &Packed| packed.0 != 0 && packed.searches_ago(self.age) == 0;
        sample.map(|contents| Packed(contents.load(Relaxed))).filter(is_current).count() as u32
    }

    #[inline(always)]
    fn cluster(&self, key: Key) -> &Cluster {
        let index = ((u128::from(key.0) * self.clusters.len() as u128) >> 64) as usize;
        // SAFETY: the TT is never empty, and the high half of that product is below its length.
        unsafe { self.clusters.get_unchecked(index) }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.cluster(key));
    }

    /// The position's entry, with mate scores counted from the root, and the slot to store its next one in.
    #[inline(always)]
    pub fn probe(&self, key: Key, ply: usize) -> (Option<Entry>, Slot<'_>) {
        let (cluster, signature) = (self.cluster(key), key.0 as u16);
        let slot = |way: usize| Slot { cluster, way: way as u8, signature, age: self.age };
        let mut weakest = i32::MAX;
        for way in 0..WAYS {
            let packed = Packed(cluster.contents[way].load(Relaxed));
            if cluster.signatures[way].load(Relaxed) == signature && packed.0 != 0 {
                let entry = packed.unpack();
                return (Some(Entry { score: shift_mate(entry.score, -(ply as i32)), ..entry }), slot(way));
            }
            // The way rides in the low bits, so that choosing needs no branch.
            let worth = packed.depth() - 4 * i32::from(packed.searches_ago(self.age));
            weakest = weakest.min(worth * 4 + way as i32);
        }
        (None, slot(weakest as usize & 3))
    }
}

impl Slot<'_> {
    #[inline(always)]
    pub fn store(self, mut entry: Entry, ply: usize) {
        let way = usize::from(self.way).min(WAYS - 1);
        let (contents, signature) = (&self.cluster.contents[way], &self.cluster.signatures[way]);
        if signature.load(Relaxed) == self.signature {
            let old = Packed(contents.load(Relaxed));
            let is_much_shallower = entry.depth + 4 + 2 * Depth::from(entry.tt_pv) <= old.depth();
            if is_much_shallower && entry.bound != Some(Bound::Exact) && old.searches_ago(self.age) == 0 {
                return;
            }
            entry.best_move = entry.best_move.or(old.unpack().best_move);
        }
        debug_assert!((0..255).contains(&entry.depth) && entry.score.0.abs() < Score::INFINITE.0);
        entry.score = shift_mate(entry.score, ply as i32);
        contents.store(entry.pack(self.age).0, Relaxed);
        signature.store(self.signature, Relaxed);
    }
}

/// The search counts mates from the root, and the TT from the entry's own position.
#[inline(always)]
fn shift_mate(score: Score, plies: i32) -> Score {
    if score.is_decisive() { score + score.0.signum() * plies } else { score }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(score: Score, depth: Depth) -> Entry {
        Entry { score, depth, bound: Some(Bound::Lower), ..Entry::EMPTY }
    }

    /// Keys that differ only in their low bits share a cluster.
    fn store(tt: &TranspositionTable, key: u64, entry: Entry) {
        tt.probe(Key(key), 0).1.store(entry, 0);
    }

    fn depths(tt: &TranspositionTable) -> Vec<Depth> {
        (1..=5).filter_map(|key| tt.probe(Key(key), 0).0).map(|entry| entry.depth).collect()
    }

    #[test]
    fn a_mate_keeps_its_distance_from_the_position_and_an_estimate_its_value() {
        let tt = TranspositionTable::new(1).unwrap();
        for (stored, found) in [
            (Score::mate_at(9), Score::mate_at(15)),
            (Score::mated_at(8), Score::mated_at(14)),
            (Score::table_win_at(4), Score::table_win_at(10)),
            (Score(-250), Score(-250)),
        ] {
            let full =
                Entry { raw_eval: Some(Score(-7)), tt_pv: true, best_move: Move::from_bits(77), ..entry(stored, 3) };
            tt.probe(Key(1), 4).1.store(full, 4);
            assert_eq!(tt.probe(Key(1), 10).0, Some(Entry { score: found, ..full }));
        }
    }

    #[test]
    fn a_full_cluster_gives_up_its_shallowest_or_oldest_entry() {
        let mut tt = TranspositionTable::new(1).unwrap();
        (1..).zip([9, 2, 7, 5]).for_each(|(key, depth)| store(&tt, key, entry(Score::DRAW, depth)));
        assert_eq!(depths(&tt), [9, 7, 5]);
        (0..2).for_each(|_| tt.begin_search());
        store(&tt, 4, entry(Score::DRAW, 3));
        store(&tt, 5, entry(Score::DRAW, 1));
        assert_eq!(depths(&tt), [9, 3, 1]);
    }

    #[test]
    fn a_position_keeps_its_deep_bound_and_its_move() {
        let (tt, best_move) = (TranspositionTable::new(1).unwrap(), Move::from_bits(77));
        store(&tt, 1, Entry { best_move, ..entry(Score(10), 12) });
        store(&tt, 1, entry(Score(20), 2));
        assert_eq!(depths(&tt), [12]);
        store(&tt, 1, entry(Score(30), 11));
        assert_eq!(tt.probe(Key(1), 0).0, Some(Entry { best_move, ..entry(Score(30), 11) }));
    }
}
