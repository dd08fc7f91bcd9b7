//! How long to think about one move.

use std::time::Duration;

use super::{Clock, Limits, tunables::*};

/// Never plan for a control further away than this, since games seldom stay undecided that long.
const MAX_MOVES_PLANNED: u32 = 30;
/// The overhead is the worst delay. A usual one, which every move to come must pay, is this many times shorter.
const WORST_TO_USUAL_DELAY: u32 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct TimeBudget {
    /// No iteration starts after this, once scaled by how settled the search is.
    soft: Option<Duration>,
    /// The search is cut off here.
    hard: Option<Duration>,
}

/// How settled the search is after an iteration.
pub struct Trend {
    /// The share of the nodes that went into the best move, from 0 to 1.
    pub best_move_share: f64,
    /// Iterations since the best move last changed.
    pub stable_iterations: u32,
    /// Centipawns lost against the running average.
    pub score_drop: i32,
}

fn percent(value: i32) -> f64 {
    f64::from(value) / 100.0
}

impl TimeBudget {
    /// `predict_moves` gives the moves that the game is likely to last.
    pub fn new(limits: &Limits, overhead: Duration, predict_moves: impl FnOnce() -> u32) -> Self {
        let on_clock =
            limits.clock.map_or_else(Self::default, |clock| Self::for_clock(clock, overhead, predict_moves()));
        // A fixed time is no clock to lose on, so the overhead takes at most a tenth of it.
        let fixed = limits.move_time.map(|time| time - overhead.min(time / 10));
        Self { soft: on_clock.soft, hard: on_clock.hard.into_iter().chain(fixed).min() }
    }

    fn for_clock(clock: Clock, overhead: Duration, predicted_moves: u32) -> Self {
        const A_YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        // Enough stays on the clock for a delay on this move and another on the next.
        let usable = clock.remaining.min(A_YEAR).saturating_sub(2 * overhead);
        // The last moves of a game are easy, so only a part of them count.
        let to_the_end = time_moves_base() as u32 + predicted_moves * time_predicted_moves_percent() as u32 / 100;
        let moves_left = clock.moves_to_go.filter(|&moves| moves > 0).unwrap_or(to_the_end).min(MAX_MOVES_PLANNED);
        let income = usable / moves_left + clock.increment.min(A_YEAR).mul_f64(percent(time_increment_percent()));
        let share = income.saturating_sub(overhead / WORST_TO_USUAL_DELAY);
        // The increment arrives only after the move, so the ceiling depends on the clock alone.
        let ceiling = usable.mul_f64(if moves_left == 1 { 0.85 } else { 0.6 });
        let hard = share.mul_f64(percent(time_hard_percent())).min(ceiling);
        Self { soft: Some(share.mul_f64(percent(time_soft_percent())).min(hard)), hard: Some(hard) }
    }

    pub fn is_on_clock(&self) -> bool {
        self.soft.is_some()
    }

    pub fn is_exhausted(&self, elapsed: impl FnOnce() -> Duration) -> bool {
        self.hard.is_some_and(|hard| elapsed() >= hard)
    }

    pub fn allows_iteration(&self, elapsed: Duration, trend: &Trend) -> bool {
        let effort = percent(time_node_share_base()) - percent(time_node_share_slope()) * trend.best_move_share;
        let stability =
            percent(time_unstable_percent() - time_stability_step() * trend.stable_iterations.min(7) as i32);
        let worry = (1.0 + f64::from(trend.score_drop * time_falling_score_permille()) / 1000.0).clamp(0.85, 1.5);
        let factor = (effort * stability * worry).max(0.1);
        !self.is_exhausted(|| elapsed) && self.soft.is_none_or(|soft| elapsed < soft.mul_f64(factor))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hard_limit_is_always_below_the_clock_less_the_overhead() {
        let millis = [0, 1, 50, 51, 300, 5000, 3_600_000, i64::MAX as u64].map(Duration::from_millis);
        for (remaining, increment) in millis.into_iter().flat_map(|time| millis.map(|increment| (time, increment))) {
            for moves_to_go in [None, Some(0), Some(1), Some(2), Some(40), Some(u32::MAX)] {
                let overhead = Duration::from_millis(50);
                let TimeBudget { soft, hard } =
                    TimeBudget::for_clock(Clock { remaining, increment, moves_to_go }, overhead, 0);
                assert!(soft <= hard && hard.unwrap() <= remaining.saturating_sub(overhead).mul_f64(0.86));
                assert_eq!(hard.unwrap().is_zero(), remaining <= 2 * overhead);
            }
        }
    }

    #[test]
    fn a_control_is_reached_though_every_move_takes_its_longest_and_is_delayed() {
        let (overhead, mut remaining) = (Duration::from_millis(50), Duration::from_secs(1));
        for moves in (1..=40).rev() {
            let clock = Clock { remaining, increment: Duration::ZERO, moves_to_go: Some(moves) };
            remaining =
                remaining.saturating_sub(TimeBudget::for_clock(clock, overhead, 0).hard.unwrap() + overhead / 10);
        }
        assert!(remaining > overhead, "{remaining:?}");
    }
}
