//! How much each generation plays, what it trains on, and how it is judged. `docs/evolve.md` gives the reasons.

use crate::{
    eval::{architecture::Head, nnue::Width},
    train::Choices,
};

/// While positions are scarce, more of them are worth more than better scores.
pub const SOFT_NODES: u64 = 400;
/// Self-play ends after this long on each thread, so that a whole generation takes under an hour.
pub const MAX_SELF_PLAY_SECONDS: f64 = 45.0 * 60.0;
pub const MATCH_NODES: u64 = 5000;
pub const MATCH_RESIGN_SCORE: i32 = 300;
pub const MAX_MATCH_GAMES: u64 = 2000;

pub fn generation_size(learnt: u64) -> u64 {
    (learnt / 3).clamp(1_000_000, 20_000_000)
}

/// A wider net needs more data. Beyond the usual width, only a match on the clock can tell when it pays.
pub fn least_width(learnt: u64) -> Width {
    let usual = Width::usual(Head::Evaluation);
    Width::new(128).ok().filter(|_| learnt < 20_000_000).unwrap_or(usual)
}

/// How many of the latest generations to train on, given the positions of each. The net rehearses the others.
pub fn generations_at_hand(newest_first: impl Iterator<Item = u64>) -> usize {
    let (mut total, mut newest) = (0, None);
    let fits = |&positions: &u64| {
        total += positions;
        total <= 3 * *newest.get_or_insert(positions)
    };
    newest_first.take_while(fits).count()
}

/// The games of each of a generation's two matches, which together search under a tenth of its self-play's nodes.
pub fn match_games(positions_played: u64, soft_nodes: u64) -> u64 {
    // A kept position costs at least twice its soft nodes, and an adjudicated game lasts about this many plies.
    const PLIES: u64 = 130;
    let nodes = positions_played.saturating_mul(2 * soft_nodes.min(1 << 32)) / 10;
    (nodes / (2 * PLIES * MATCH_NODES) / 2 * 2).clamp(2, MAX_MATCH_GAMES)
}

/// No match that we can afford shows a step of a few Elo, so only a clear loss stops a net.
pub fn is_clearly_worse(gain: f64, error: f64) -> bool {
    gain < -error
}

/// The policy and the game length learn most of what they can in one pass, and forget at a higher rate.
pub fn for_auxiliary_net(positions: u64, has_learnt_before: bool) -> Choices {
    let rate = if has_learnt_before { (0.0003 * (positions as f64 / 2e6).sqrt()).min(0.001) } else { 0.004 };
    Choices { epochs: Some(1), batch: Some(4096), learning_rate: Some(rate), weight_decay: Some(0.05) }
}

/// What a run can be expected to give.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    /// What the best net has learnt from so far.
    pub learnt: u64,
    pub new: u64,
}

impl Forecast {
    pub fn new(learnt: u64, cpu_seconds: f64, soft_nodes: u64) -> Self {
        // A typical core's kept positions a second, less the time for training and matches.
        const SPEED: f64 = 1600.0;
        Self { learnt, new: (cpu_seconds * SPEED * SOFT_NODES as f64 / soft_nodes as f64) as u64 }
    }

    /// The least and the most. A doubling of the data has been worth 25 to 40 Elo to other engines, and rehearsal keeps
    /// about two thirds of that. `None` before the first net.
    pub fn elo(self) -> Option<[f64; 2]> {
        let doublings = (1.0 + self.new as f64 / self.learnt as f64).log2();
        (self.learnt > 0).then(|| [25.0 * 2.0 / 3.0, 40.0].map(|elo| elo * doublings))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generation_trains_on_a_bounded_past_and_plays_a_bounded_match() {
        assert_eq!(generations_at_hand([10, 10, 10, 10].into_iter()), 3);
        assert_eq!(generations_at_hand([1, 10, 1].into_iter()), 1);
        assert_eq!([1000, 10_000_000, u64::MAX].map(|played| match_games(played, 400)), [2, 614, 2000]);
        assert!(is_clearly_worse(-21.0, 20.0) && !is_clearly_worse(-19.0, 20.0));
        assert_eq!(Forecast { learnt: 5, new: 15 }.elo().map(|[_, most]| most), Some(80.0));
    }
}
