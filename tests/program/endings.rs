//! Endings of three and four pieces, with the tables and without.

use vaquita::Position;

use crate::{
    mates::proven_mate,
    support::{Uci, after, random_position},
    tables::{verdict, with_tables},
};

fn random_endings(count: usize) -> impl Iterator<Item = Position> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).map(move |index| {
        let piece = |_| random.choice(b"PNBRQpnbrq").map(|&letter| char::from(letter));
        let pieces: String = (0..if index % 5 == 0 { 1 } else { 2 }).filter_map(piece).collect();
        random_position(&pieces, &mut random)
    })
}

/// For the side to move, by the tables.
fn result(oracle: &mut Uci, position: &Position, moves: &str) -> i32 {
    verdict(&oracle.search(&format!("position fen {position} moves {moves} / go depth 1")))
}

/// `None` for a mate.
fn centipawns(output: &str) -> Option<i32> {
    (after(output, " score ") == "cp").then(|| after(output, " score cp ").parse().unwrap())
}

#[test]
fn known_draws_do_not_show_as_wins() {
    let mut engine = Uci::start();
    for (fen, most) in [
        ("8/8/8/4k3/8/8/8/KR6 w - - 88 90", 0),
        ("7k/8/7P/7P/8/8/4B3/6K1 w", 0),
        ("8/8/4k3/8/4K3/4P3/8/8 w", 0),
        ("8/8/4k3/8/8/8/8/KNN5 w", 0),
        ("8/8/4kb2/8/8/3R4/4K3/8 w", 30),
    ] {
        let output = engine.search(&format!("ucinewgame / position fen {fen} / go depth 26 nodes 5000000"));
        assert!(centipawns(&output).unwrap().abs() <= most && after(&output, "info depth ") == "26", "{output}");
    }
}

#[test]
#[ignore = "needs the public test data"]
fn without_tables_draws_score_low_and_no_win_is_a_dead_draw() {
    let (mut engine, mut oracle, mut draws, mut level) = (Uci::start(), with_tables(), 0, 0);
    engine.send("setoption name Hash value 4");
    for position in random_endings(1000) {
        let score = centipawns(&engine.search(&format!("ucinewgame / position fen {position} / go nodes 100000")));
        if result(&mut oracle, &position, "") != 0 {
            assert_ne!(score, Some(0), "{position}");
        } else if vaquita::Game::new(position).outcome().is_none() {
            (draws, level) = (draws + 1, level + u32::from(score.is_some_and(|score| score.abs() <= 30)));
        }
    }
    println!("{level} of {draws} draws are within 0.30");
    assert!(draws > 200 && 10 * level >= 9 * draws);
}

#[test]
#[ignore = "needs the public test data"]
fn every_line_shows_its_table_result_and_the_best_comes_first() {
    let (mut engine, mut oracle) = (with_tables(), with_tables());
    let long_win = "1k6/2R5/8/8/8/K7/8/3n4 w".parse().unwrap();
    for (position, lines) in [long_win].into_iter().chain(random_endings(600)).zip([3, 1, 2, 5, 256].iter().cycle()) {
        let mut results = Vec::new();
        let output =
            engine.search(&format!("setoption name MultiPV value {lines} / position fen {position} / go depth 5"));
        for line in output.lines().filter(|line| line.starts_with("info depth 5 ")) {
            let first = after(line, " pv ");
            assert_eq!(verdict(line), -result(&mut oracle, &position, first), "{position}: {line}");
            results.push(verdict(line));
        }
        assert_eq!(results.len(), position.legal_moves().len().min(*lines), "{position}: {output}");
        assert!(results.is_sorted_by(|better, worse| better >= worse), "{position}: {output}");
        assert_eq!(-result(&mut oracle, &position, after(&output, "bestmove")), result(&mut oracle, &position, ""));
    }
}

#[test]
#[ignore = "needs the public test data"]
fn with_tables_a_short_mate_is_played_as_such() {
    let (mut engine, mut prover, mut mates) = (with_tables(), Uci::start(), 0);
    let two_queens = "8/8/8/3k4/8/8/1Q6/K1Q5 w".parse().unwrap();
    for position in [two_queens].into_iter().chain(random_endings(1000)) {
        let mut mate_within = |position: &Position, moves: u32| {
            proven_mate(&prover.search(&format!("position fen {position} / go mate {moves}"))).is_some()
        };
        let Some(shortest) = (1..=4).find(|&moves| mate_within(&position, moves)) else { continue };
        let output = engine.search(&format!("position fen {position} / go nodes 200000"));
        assert_eq!(proven_mate(&output), Some(shortest), "{position}: {output}");
        assert_eq!(after(&output, "bestmove"), after(&output, " pv "));
        mates += 1;
    }
    println!("{mates} mates");
    assert!(mates > 30);
}
