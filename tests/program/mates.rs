//! Short mates in the ordinary search, and `go mate` as a proof.

use std::fs;

use cozy_chess::{Board, GameStatus};

use crate::{
    public_data::data_path,
    support::{Uci, after, random_position},
};

fn children(board: &Board) -> Vec<Board> {
    let mut all = Vec::new();
    board.generate_moves(|moves| {
        for mv in moves {
            all.push(board.clone());
            all.last_mut().unwrap().play_unchecked(mv);
        }
        false
    });
    all
}

/// By brute force, with another library's moves.
fn can_mate(board: &Board, moves: u32) -> bool {
    let loses = |child: &Board| match child.status() {
        GameStatus::Ongoing => moves > 1 && children(child).iter().all(|next| can_mate(next, moves - 1)),
        status => status == GameStatus::Won,
    };
    children(board).iter().any(loses)
}

/// The mate that `go mate` found, which must have its whole line, or `None` if it says that there is none.
#[track_caller]
pub fn proven_mate(output: &str) -> Option<u32> {
    let last = output.rsplit(" score ").next().unwrap();
    if output.contains("info string there is no mate in") {
        return None;
    }
    assert!(last.starts_with("mate ") && !last.contains("bound"), "{output}");
    Some(after(last, "mate ").parse().unwrap())
}

#[test]
fn go_mate_agrees_with_brute_force() {
    let (mut engine, mut random, mut mates) = (Uci::start(), fastrand::Rng::with_seed(1), [0; 3]);
    for pieces in ["Q", "RR", "QRp", "RBPp", "QNNPrp", "RRBNPPnpp"].iter().cycle().take(240) {
        let position = random_position(pieces, &mut random);
        // The other library refuses checks that no move could have given.
        let Ok(board) = position.to_string().parse::<Board>() else { continue };
        let shortest = (1..=3).find(|&moves| can_mate(&board, moves));
        for moves in 1..=3 {
            let found = proven_mate(&engine.search(&format!("position fen {position} / go mate {moves}")));
            let wanted = shortest.filter(|&shortest| shortest <= moves);
            assert!(found.is_some() == wanted.is_some() && found >= wanted && found <= Some(moves), "{position}");
        }
        shortest.inspect(|moves| mates[*moves as usize - 1] += 1);
    }
    assert!(mates.iter().all(|&count| count >= 5), "{mates:?}");
}

#[test]
fn go_mate_knows_zugzwang_the_rules_and_the_other_limits() {
    let mut engine = Uci::start();
    let problem = "position fen n1N3br/2p1Bpkr/1pP2R1b/pP3Pp1/P5P1/1P1p4/p2P4/K7 w";
    for lines in [3, 1] {
        let output = engine.search(&format!("setoption name MultiPV value {lines} / {problem} / go mate 2"));
        assert!(output.contains("multipv 1 score mate 2 nodes") && output.contains("bestmove e7a3"), "{output}");
    }
    let ladder = "position fen 7k/8/5K2/8/8/8/8/R7 w - -";
    for (command, mate) in [
        (format!("{problem} / go mate 2 searchmoves e7b4"), None),
        (format!("{ladder} 97 90 / go mate 2"), Some(2)),
        (format!("{ladder} 98 90 / go mate 2"), None),
        ("position fen 7k/8/6K1/8/8/8/8/R7 b / go mate 999".to_owned(), None),
        ("position fen 7k/8/8/8/8/8/8/KB6 w / go mate 50".to_owned(), None),
    ] {
        assert_eq!(proven_mate(&engine.search(&command)), mate, "{command}");
    }
    assert!(!engine.search("position startpos / go mate 9 nodes 50000").contains("no mate"));
}

#[test]
#[ignore = "needs the public test data"]
fn go_mate_solves_every_short_problem_of_the_mate_suite() {
    let (mut engine, mut most_nodes, mut solved) = (Uci::start(), 0, 0);
    for row in fs::read_to_string(data_path("epd/mates2000.epd")).unwrap().lines() {
        let (fen, rest) = row.split_once(" bm #").unwrap();
        if let Ok(moves @ 1..=3) = rest.split(';').next().unwrap().parse() {
            let output = engine.search(&format!("ucinewgame / position fen {fen} / go mate {moves} nodes 20000000"));
            assert_eq!(proven_mate(&output), Some(moves), "{row}");
            (most_nodes, solved) = (most_nodes.max(after(&output, " nodes ").parse().unwrap()), solved + 1);
        }
    }
    println!("{solved} solved, with at most {most_nodes} nodes");
    assert_eq!(solved, 13);
}

#[test]
#[ignore = "needs the public test data"]
fn a_search_of_depth_two_sees_nearly_every_mate_in_one() {
    let (mut engine, mut seen, mut all) = (Uci::start(), 0, 0);
    engine.send("setoption name Hash value 1");
    let puzzles = fs::read_to_string(data_path("puzzles/lichess-5000.csv")).unwrap();
    for row in puzzles.lines().filter(|row| row.contains("mateIn1")) {
        let [_, fen, moves, ..] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let blunder = moves.split(' ').next().unwrap();
        let output = engine.search(&format!("ucinewgame / position fen {fen} / go depth 2 searchmoves {blunder}"));
        (seen, all) = (seen + u32::from(output.contains("score mate -1")), all + 1);
    }
    println!("{seen} of {all} seen");
    assert!(all == 401 && 100 * seen >= 97 * all);
}
