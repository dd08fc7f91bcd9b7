//! The order of the examples in a load.
//!
//! Each thread shuffles a pile of its own, and every batch takes from all piles in turn. The runs that make up the piles
//! were dealt at random, so this mixes as well as one serial shuffle.

use std::ops::Range;

use rayon::prelude::*;

pub struct Piles<'a, E>(Vec<&'a mut [E]>);

/// How many of the first `turns` go to `pile`.
fn taken(turns: usize, pile: usize, piles: usize) -> usize {
    (turns + piles - 1 - pile) / piles
}

impl<'a, E: Send> Piles<'a, E> {
    pub fn shuffled(mut examples: &'a mut [E], count: usize, random: &mut fastrand::Rng) -> Self {
        let size = examples.len();
        let mut piles: Vec<_> =
            (0..count).filter_map(|pile| examples.split_off_mut(..taken(size, pile, count))).collect();
        let shufflers: Vec<_> = (0..count).map(|_| random.fork()).collect();
        piles.par_iter_mut().zip(shufflers).for_each(|(pile, mut shuffler)| shuffler.shuffle(pile));
        Self(piles)
    }

    /// Each pile's share of the examples at these places in the order.
    pub fn batch(&self, places: Range<usize>) -> Vec<&[E]> {
        let share = |pile| taken(places.start, pile, self.0.len())..taken(places.end, pile, self.0.len());
        self.0.iter().enumerate().map(|(pile, examples)| &examples[share(pile)]).collect()
    }
}
