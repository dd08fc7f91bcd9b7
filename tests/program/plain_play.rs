//! `play` line by line.

use std::fs::File;

use crate::support::{Scratch, succeeded};

fn play(scratch: &Scratch, arguments: &str, input: impl AsRef<[u8]>) -> String {
    scratch.write("input", input);
    let mut command = scratch.command(&format!("play --plain {arguments}"));
    succeeded(command.stdin(File::open(scratch.path("input")).unwrap()).output().unwrap())
}

#[test]
fn the_human_has_the_side_to_move_and_the_result_ends_the_game() {
    let told =
        play(&Scratch::new(), "--fen 'r7/8/8/8/8/5k2/8/7K b - - 0 1' --depth 3", "\u{feff}Rh9\r\n\r\nkg3\r\nRa1");
    let lines: Vec<&str> = told.lines().collect();
    assert!(lines[1].contains("no legal move"), "{told}");
    assert_eq!(lines[2..], ["Black plays Kg3", "White plays Kg1", "Black plays Ra1#", "Black mates.", "0-1"]);
}

#[test]
fn a_typed_position_may_have_moves() {
    let typed = "fen startpos moves e2e4 c5\nmoves\nfen 7k/8/6K1/8/8/8/8/R7 w - - 0 1 moves a1a7\nmoves";
    let told = play(&Scratch::new(), "--mode humans", typed);
    assert!(told.contains("1. e4 c5\n") && told.contains("1. Ra7\n"), "{told}");
}

#[test]
fn the_engine_plays_itself_without_any_input() {
    assert!(play(&Scratch::new(), "--mode watch --depth 6 --fen '7k/8/5K2/8/8/8/8/R7 w - -'", "").ends_with("\n1-0\n"));
}

#[test]
fn saving_adds_to_a_file_and_never_spoils_one() {
    let scratch = Scratch::new();
    let earlier = b"[White \"Andr\xe9\"]\r\n\r\n1. d4 1-0";
    scratch.write("my games.pgn", earlier);
    scratch.write("wide.pgn", b"\xff\xfe1\0.\0");
    let told = play(&scratch, "--mode humans", "e4\nsave my games.pgn\nsave\nsave wide.pgn\nsave .\n");
    for expected in [
        "Saved to my games.pgn",
        "Already saved",
        "wide.pgn: holds something other than PGN games in 8-bit text",
        "not a regular file",
    ] {
        assert!(told.contains(expected), "{told}");
    }
    assert!(scratch.read("my games.pgn").starts_with(earlier) && scratch.size("wide.pgn") == 6);
    assert!(play(&scratch, "--pgn 'my games.pgn' --game 2 --mode humans", "moves\ngame 1\nmoves").contains("1. e4\n"));
    scratch.fails("play --pgn 'my games.pgn' --game 3", "has no game 3");
}

#[test]
fn the_game_to_resume_outlasts_its_analysis() {
    let scratch = Scratch::new();
    scratch.write("notes.txt", "[shopping]\nBuy milk");
    assert!(play(&scratch, "--mode humans", "e4\nanalyse\nc5\nsave notes.txt").contains("something other than PGN"));
    assert!(play(&scratch, "--resume", "resign").ends_with("After 1. e4, Black to move.\nBlack resigns.\n1-0\n"));
}

#[test]
fn puzzles_follow_one_another_with_a_score() {
    let scratch = Scratch::new();
    let row = "7k/p7/6K1/8/8/8/8/1R6 b - - 0 1;a7a6 b1b8";
    scratch.write("p.csv", format!("A title\n\nfen;moves;rating\n{row};600\n{row};2000\nbroken\n{row};700\n"));
    let told = play(&scratch, "--puzzles p.csv --max-rating 1000", "Rb8\nRb7\nRb8\n");
    assert!(told.contains("line 6: ") && told.ends_with("last puzzle. Solved 1 of 2, streak 0.\n"), "{told}");
    scratch.fails("play --puzzles p.csv --min-rating 3000", "no usable puzzle");
}

#[test]
fn a_start_that_cannot_work_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.write("bad.pgn", "1. e4 e5\n2. Ke3 *");
    for (arguments, cause) in [
        ("--fen '8/8/8/8/8/8/8/K7 w - - 0 1'", "Black has no king"),
        ("--pgn bad.pgn", "line 2: `Ke3`"),
        ("--pgn missing.pgn", "missing.pgn"),
        ("--pgn -", "standard input is needed"),
        ("--elo 1", "--elo"),
        ("--tc fast", "--tc"),
    ] {
        scratch.fails(&format!("play {arguments}"), cause);
    }
}
