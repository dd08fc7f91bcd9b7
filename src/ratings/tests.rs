use super::*;
use crate::chess::GameResult;

/// `draws` is the share of draws between equals.
fn simulate(lead: f64, draws: f64, random: &mut fastrand::Rng) -> GameResult {
    let expected = 1.0 / (1.0 + 10_f64.powf(-lead / 400.0));
    let (half_drawn, luck) = (2.0 * draws * (expected * (1.0 - expected)), random.f64());
    GameResult::ALL[usize::from(luck < expected - half_drawn) + usize::from(luck < expected + half_drawn)]
}

#[test]
fn known_strengths_are_recovered_and_their_intervals_cover_them() {
    const TRUTH: [f64; 6] = [-210.0, -90.0, -20.0, 0.0, 120.0, 200.0];
    let mut random = fastrand::Rng::with_seed(1);
    // The last has paired openings that favour one side, as unbalanced books do.
    for (draws, pairs, is_anchored, bias) in
        [(0.0, 20, false, 0.0), (0.5, 5, false, 0.0), (0.5, 50, true, 0.0), (0.3, 50, false, 60.0)]
    {
        let (mut covered, mut count, mut advantage) = (0, 0, 0.0);
        for _ in 0..300 {
            let mut results = Results::default();
            for pair in 0..15 * pairs {
                let (first, opening) = (random.usize(..6), 35.0 + if random.bool() { bias } else { -bias });
                let second = (first + random.usize(1..6)) % 6;
                for seats in [[first, second], [second, first]] {
                    let result = simulate(TRUTH[seats[0]] - TRUTH[seats[1]] + opening, draws, &mut random);
                    results.add(seats.map(|seat| &b"012345"[seat..=seat]), result, Some(pair));
                }
            }
            let anchor = is_anchored.then(|| Anchor { player: results.find("4").unwrap(), elo: 120.0 });
            let list = RatingList::fit(&results, anchor);
            advantage += list.white_advantage.unwrap() / 300.0;
            for entry in list.players.iter().filter(|entry| entry.error > Some(0.0)) {
                let miss = entry.elo.unwrap() - TRUTH[entry.name.parse::<usize>().unwrap()];
                (covered, count) = (covered + u32::from(miss.abs() <= entry.error.unwrap()), count + 1);
            }
        }
        let share = f64::from(covered) / f64::from(count);
        println!("{draws} drawn, {} games: {share:.3} of {count} covered, White {advantage:.1}", 30 * pairs);
        assert!((0.925..0.975).contains(&share) && (advantage - 35.0).abs() < 4.0);
    }
}

fn list_of(games: &str) -> RatingList {
    let mut results = Results::default();
    for game in games.split(' ').map(str::as_bytes) {
        results.add([&game[..1], &game[2..]], GameResult::ALL[usize::from(game[1] - b'<')], None);
    }
    RatingList::fit(&results, None)
}

#[test]
fn players_without_a_finite_rating_are_named_with_the_reason() {
    let list = list_of("a=b b>c c>a a=c W>a L<b x=y p=q p>a");
    let reason = |name| list.players.iter().find(|entry| entry.name == name).unwrap().unrated.unwrap_or("rated");
    for (name, expected) in
        [("a", "rated"), ("W", "won every"), ("L", "lost every"), ("y", "never met"), ("q", "one side")]
    {
        assert!(reason(name).contains(expected), "{name}");
    }
    assert!(list.players.iter().filter_map(|entry| entry.elo).sum::<f64>().abs() < 1e-6);
    assert!(list_of("a>b b<a").players.iter().all(|entry| entry.elo.is_none()));
}

#[test]
fn a_few_draws_or_one_colour_give_no_false_certainty() {
    for games in ["a=b b=a a=b b=a", "a>b b>a", &"a>b a=b a<b a>b ".repeat(100)] {
        let error = list_of(games.trim()).players[0].error.unwrap();
        assert!((100.0..1000.0).contains(&error), "{games}: {error}");
    }
}

#[test]
fn a_large_pool_is_rated_too() {
    let (mut results, mut random) = (Results::default(), fastrand::Rng::with_seed(1));
    let truth = |player: u32| f64::from(player) / 2.0 - 249.75;
    for _ in 0..50_000 {
        let seats = [random.u32(..1000), random.u32(..1000)];
        let ([white, black], lead) = (seats.map(|seat| seat.to_string()), truth(seats[0]) - truth(seats[1]));
        if white != black {
            results.add([white.as_bytes(), black.as_bytes()], simulate(lead, 0.3, &mut random), None);
        }
    }
    let list = RatingList::fit(&results, None);
    let covered =
        list.players.iter().filter(|it| (it.elo.unwrap() - truth(it.name.parse().unwrap())).abs() <= it.error.unwrap());
    assert!((920..975).contains(&covered.count()));
}
