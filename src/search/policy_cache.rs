//! The policy's logits for recent positions, since each iteration ranks the moves of the same nodes again.

use std::cell::Cell;

use bytemuck::Zeroable;

use crate::{
    chess::{MAX_MOVES, Move, Position, Threats},
    eval::{
        compact::{Hidden, UNIT},
        policy::{Policy, PolicyFeatures},
    },
    sys::simd::Simd,
};

/// A factor of e in a move's chance.
const LOGIT: i32 = 252;
const _: () = assert!(UNIT % LOGIT == 0);

/// What fits beside the key in two cache lines. A position with more quiet moves is not cached.
const MAX_QUIETS: usize = 60;
const ENTRIES: usize = 1 << 12;

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(128))]
struct Entry {
    key: u64,
    logits: [i16; MAX_QUIETS],
}

#[derive(Zeroable)]
pub struct PolicyCache([Cell<Entry>; ENTRIES]);

impl PolicyCache {
    /// A logit for each of `quiets`, which must be all the position's quiet moves, in the order that they are generated.
    #[inline(always)]
    pub fn logits(
        &self,
        simd: impl Simd,
        Policy(net): &Policy,
        position: &Position,
        threats: Threats,
        quiets: impl Iterator<Item = Move>,
    ) -> [i16; MAX_MOVES] {
        let (key, mut logits) = (position.key().0, [0; MAX_MOVES]);
        let entry = &self.0[key as usize % ENTRIES];
        if entry.get().key == key {
            logits[..MAX_QUIETS].copy_from_slice(&entry.get().logits);
            return logits;
        }
        let (features, mut hidden, mut count) = (PolicyFeatures::new(position, threats), Hidden::default(), 0);
        net.activate(&features.inputs(), &mut hidden);
        for mv in quiets {
            logits[count] = (net.output(simd, &hidden, features.quiet_outputs(mv)) / (UNIT / LOGIT)) as i16;
            count += 1;
        }
        if count <= MAX_QUIETS {
            entry.set(Entry { key, logits: std::array::from_fn(|index| logits[index]) });
        }
        logits
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{eval::AuxiliaryNets, sys::simd::dispatch};

    #[test]
    fn a_position_gets_the_policys_own_logits_whether_it_is_new_known_displaced_or_too_large() {
        let (policy, cache) = (AuxiliaryNets::embedded().unwrap().policy, bytemuck::zeroed_box::<PolicyCache>());
        let children = |position: Position| position.legal_moves().into_iter().map(move |mv| position.after(mv));
        let mut positions: Vec<_> = children(Position::default()).flat_map(children).flat_map(children).collect();
        positions.push("7k/8/8/8/1Q6/3Q4/5Q2/K7 w - - 0 1".parse().unwrap());
        assert!(positions.len() > 2 * ENTRIES && positions.last().unwrap().legal_moves().len() > MAX_QUIETS);
        for position in positions.iter().chain(positions.iter().rev()) {
            let mut expected = dispatch!(|simd| policy.logits(simd, position));
            expected.retain(|&(mv, _)| !position.is_noisy(mv));
            let quiets = || expected.iter().map(|&(mv, _)| mv);
            let cached = dispatch!(|simd| cache.logits(simd, &policy, position, position.threats(), quiets()));
            for (&(_, logit), cached) in expected.iter().zip(cached) {
                assert_eq!(i32::from(cached), logit / (UNIT / LOGIT), "{position}");
            }
        }
    }
}
