use std::time::Duration;

use super::{
    spsa::{Spsa, Tuning},
    standings::Standings,
    *,
};
use crate::{
    chess::{GameClock, GameResult, TimeControl},
    notation::book::Book,
    player::Source,
    search::tunables::Tunable,
};

#[test]
fn the_sprt_matches_fishtest() {
    for (pairs, model, elo, expected) in [
        ([365, 16618, 36229, 16974, 390], EloModel::Normalised, [0.0, 2.0], 2.25),
        ([127, 4883, 10712, 5150, 104], EloModel::Normalised, [-1.75, 0.25], 3.01),
        ([223, 9863, 21279, 10037, 246], EloModel::Logistic, [0.5, 2.5], -3.07),
    ] {
        let sprt = Sprt { elo, alpha: 0.05, beta: 0.05, model };
        let llr = sprt.log_likelihood_ratio(pairs);
        assert!((llr / expected - 1.0).abs() < 0.01, "{llr} against {expected}");
        assert_eq!(sprt.verdict(pairs), (f64::abs(expected) > 2.94).then_some(usize::from(expected > 0.0)));
        for few in [[0; 5], [0, 0, 1, 0, 0], [0, 0, 0, 0, 2], [1, 0, 0, 0, 0]] {
            assert_eq!((sprt.verdict(few), sprt.log_likelihood_ratio(few).is_finite()), (None, true), "{few:?}");
        }
    }
}

#[test]
fn standings_count_pairs_from_the_first_contestants_view() {
    let mut standings = Standings::default();
    let [black, draw, white] = GameResult::ALL;
    for (game, result) in
        [(1, black), (0, white), (2, white), (3, white), (5, draw), (4, draw), (6, white), (7, draw), (8, black)]
    {
        standings.add(game, result, None);
    }
    assert_eq!((standings.results, standings.pairs, standings.double_draws), ([2, 3, 4], [0, 0, 2, 1, 1], 1));
    // The four pairs score 11 of 16 half points.
    assert!((standings.elo().value - 400.0 * (11.0_f64 / 5.0).log10()).abs() < 1e-9);
}

#[test]
fn a_repeating_clock_gains_its_base_time_at_each_control() {
    let mut clock = GameClock::new("2/1:00+0.5".parse().unwrap());
    assert!(clock.charge(Duration::from_secs(50), Duration::ZERO));
    assert_eq!((clock.remaining.as_millis(), clock.moves_to_go()), (10_500, Some(1)));
    assert!(clock.charge(Duration::from_secs(10), Duration::ZERO));
    assert_eq!((clock.remaining.as_millis(), clock.moves_to_go()), (61_000, Some(2)));
    assert!(!clock.charge(Duration::from_millis(61_001), Duration::ZERO));
    assert!(["", "0", "0/1", "1+", "-1", "nan", "1e99"].iter().all(|text| text.parse::<TimeControl>().is_err()));
}

#[test]
fn a_lopsided_result_has_a_bound_in_place_of_an_error() {
    let elo = |pairs| {
        let mut standings = Standings::default();
        standings.pairs = pairs;
        standings.elo().to_string()
    };
    // Ten won pairs are a score of at least 10 / (10 + 1.96²).
    assert_eq!(elo([0, 0, 0, 0, 10]), "inf (at least 166.20)");
    assert_eq!(elo([10, 0, 0, 0, 0]), "-inf (at most -166.20)");
    assert!(elo([0, 0, 0, 1, 9]).starts_with("636.43 (at least 1") && elo([1, 2, 4, 2, 1]).contains(" +/- "));
}

#[test]
fn spsa_climbs_toward_the_better_value() {
    let contestant = Contestant::new(String::new(), Source::BuiltIn(None), MoveLimits::default());
    let rules = Match::new(vec![contestant; 2], Format::RoundRobin, Book::EMPTY, 4000);
    let tunable = Tunable::named("futility_base").unwrap();
    let (spsa, mut tuning) = (
        Spsa { rules: &rules, tunables: &[tunable], final_rate: 0.01, step_share: spsa::USUAL_STEP_SHARE },
        Tuning::default(),
    );
    for pair in 0..2000 {
        let [first, second] =
            spsa.options(&tuning, pair).map(|options| (options[0].1.parse::<i32>().unwrap() - 222).abs());
        spsa.learn(&mut tuning, pair, (second - first).signum());
    }
    assert!((tuning.value(tunable) - 222.0).abs() < 3.0, "{tuning:?}");
}
