//! `analyse`, `puzzles` and `suite`.

use std::{fs::File, process::Output};

use crate::support::{Scratch, Uci, failed, succeeded};

pub const GAME: &str = "[Event \"A\"]\n[White \"Anna\"]\n[Black \"Ben\"]\n[Result \"1-0\"]\n\n\
    1. e4 e5 2. Bc4 {mine} Nc6 3. Qh5 Nf6 (3... g6) 4. Qxf7# 1-0\n\n";
pub const PUZZLES: &str = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes\n\
    a,7k/8/6K1/8/8/8/8/RR6 b - - 0 1,h8g8 a1a8,900,80,90,9,mate mateIn1\n\
    b,7k/8/6K1/8/8/8/8/RR6 b - - 0 1,h8g8 b1b8,1000,80,90,9,mate mateIn1\n\
    c,k7/8/2K5/8/8/8/8/7R b - - 0 1,a8a7 h1h8 a7a6 h8a8,1500,80,90,9,mate mateIn2\n\
    =d,3qk3/8/8/8/8/8/8/R3K3 b - - 0 1,d8a5 e1e2,2100,80,-5,9,quietMove\n";
pub const SUITE: &str = "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id \"hit\";\n\
    7k/8/6K1/8/8/8/8/R7 w - - am Ra8; id \"avoided\";\n\
    7k/8/5K2/8/8/8/8/R7 w - - dm 2;\n\
    7k/8/5K2/8/8/8/8/R7 w - - dm 1;\n\
    7k/8/6K1/8/8/8/8/R7 b - - bm #-1;\n\
    7k/8/6K1/8/8/8/8/R7 w - - bm Ra7; id \"Group.1\"; c0 \"Ra7=10, Ra8=4\";\n";

fn with(name: &str, contents: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(name, contents);
    scratch
}

/// The warnings of a run that reached its end, but passed something over.
#[track_caller]
fn partly_broken(output: &Output) -> String {
    assert_eq!(output.status.code(), Some(3), "{output:?}");
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn a_game_gets_evaluations_slips_and_a_summary_and_only_once() {
    let scratch = with("in.pgn", GAME);
    let summary = scratch.ok("analyse in.pgn --out out.pgn --nodes 5000 --threads 2");
    assert!(summary.contains("White Anna: accuracy ") && summary.contains("blunders 1\nResult 1-0"), "{summary}");
    let text = scratch.text("out.pgn").replace('\n', " ");
    assert!(text.contains("Nf6 $4 {[%eval #1] Blunder. ") && text.contains("(3... g6) (3... "), "{text}");
    assert!(
        text.matches("[%eval ").count() == 7 && text.contains("{mine}") && text.contains("[VaquitaBlack \"accuracy ")
    );

    let first = scratch.read("out.pgn");
    scratch.ok("analyse out.pgn out=out.pgn depth=2");
    assert!(scratch.text("out.pgn").contains(", depth 2\"]"));
    scratch.ok("analyze out.pgn --out out.pgn --nodes 5000 --threads 1");
    assert!(scratch.read("out.pgn") == first);
}

#[test]
fn input_may_be_compressed_or_piped() {
    for (command, contents) in [("analyse", GAME), ("puzzles", PUZZLES), ("suite", SUITE)] {
        let scratch = with("plain", contents);
        scratch.write("packed.zst", zstd::encode_all(contents.as_bytes(), 3).unwrap());
        let expected = scratch.ok(&format!("{command} plain --nodes 3000"));
        assert_eq!(scratch.ok(&format!("{command} packed.zst --nodes 3000")), expected);
        scratch.write("indexed.zst", [&b"\x50\x2a\x4d\x18\x04\0\0\0size"[..], &scratch.read("packed.zst")].concat());
        for (name, argument) in [("plain", "-"), ("packed.zst", ""), ("indexed.zst", "")] {
            let mut piped = scratch.command(&format!("{command} {argument} --nodes 3000"));
            assert_eq!(succeeded(piped.stdin(File::open(scratch.path(name)).unwrap()).output().unwrap()), expected);
        }
        assert!(Uci::start().exchange(command).contains("ERROR name the file"));
    }
}

#[test]
fn a_redirected_input_is_spared_as_a_named_one_is() {
    let games = format!("{GAME}1. e4 e4 2. d4 *");
    let (scratch, redirect) = (with("in.pgn", &games), |scratch: &Scratch, arguments, name| {
        scratch.command(arguments).stdin(File::open(scratch.path(name)).unwrap()).output().unwrap()
    });
    scratch.write("in.csv", PUZZLES);
    partly_broken(&redirect(&scratch, "analyse --out in.pgn --nodes 100", "in.pgn"));
    failed(&redirect(&scratch, "puzzles --failures in.csv", "in.csv"), "also an input");
    failed(&redirect(&scratch, "analyse --html", "in.pgn"), "needs the name of the page");
    assert!(scratch.text("in.pgn") == games && scratch.text("in.csv") == PUZZLES && scratch.size("in.pgn.partial") > 0);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let scratch = with("private.pgn", GAME);
    std::fs::set_permissions(scratch.path("private.pgn"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("private.pgn", scratch.path("link.pgn")).unwrap();
    scratch.ok("analyse link.pgn --out link.pgn --nodes 100");
    assert!(scratch.path("link.pgn").is_symlink() && scratch.text("private.pgn").contains("[%eval"));
    assert_eq!(scratch.path("private.pgn").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn broken_games_are_named_and_passed_on_and_the_input_is_spared() {
    let (deep, huge) = ("(".repeat(5000), "x".repeat(9 << 20));
    for (movetext, cause) in [
        ("1. e4 e4 2. d4 *", "line 10: `e4` is not a legal move"),
        ("1. e4 {open e5 *", "line 10: a comment is not closed"),
        ("1. e4 (1. d4 e5 *", "line 10: a variation is not closed"),
        (&format!("1. e4 {deep} *"), "line 10: variations are nested more than 1000"),
        (&format!("1. e4 {{{huge}}} *"), "line 8: the game has more than"),
        (&format!("1. {} *", "Nf3 Nf6 Ng1 Ng8 ".repeat(5001)), "line 10: the game has more than 20000 plies"),
    ] {
        let broken = format!("[Event \"B\"]\n\n{movetext}\n\n");
        let input = format!("{GAME}{broken}{GAME}");
        let scratch = with("in.pgn", &input);
        let warnings = partly_broken(&scratch.command("analyse in.pgn --out in.pgn --nodes 100").output().unwrap());
        let output = scratch.text("in.pgn.partial");
        assert!(warnings.contains(cause) && warnings.contains("1 of the games"), "{warnings}");
        assert!(scratch.text("in.pgn") == input && output.contains(&broken) && output.matches("[%eval").count() == 14);
    }
}

#[test]
fn a_game_with_an_illegal_last_move_is_analysed_up_to_there() {
    for ending in ["2. Ke4 1-0", "2. Ke4 Ke5 1/2-1/2"] {
        let scratch = with("in.pgn", &format!("1. d4 d5 {ending}"));
        let output = scratch.command("analyse in.pgn --depth 1").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("line 1: `Ke4` is not a legal move"));
        let text = succeeded(output);
        assert!(text.matches("[%eval").count() == 2 && text.ends_with(ending), "{text}");
    }
}

#[test]
fn a_file_with_nothing_usable_is_an_error_and_writes_nothing() {
    let scratch = with("old", "");
    scratch.write("notes.txt", "Nothing about chess here.\n");
    scratch.write("empty", "");
    scratch.write("cut.zst", &zstd::encode_all(GAME.as_bytes(), 3).unwrap()[..40]);
    scratch.write("puzzles.csv", PUZZLES);
    for command in ["analyse", "puzzles", "suite"] {
        for (file, cause) in
            [("notes.txt", "holds no "), ("empty", "holds no "), ("missing", "missing: "), ("cut.zst", "cut.zst: ")]
        {
            scratch.fails(&format!("{command} {file} --out old"), cause);
        }
        scratch.fails(&format!("{command} puzzles.csv --engine ./missing"), "cannot start");
    }
    scratch.fails("puzzles puzzles.csv --failures -", "not a regular file");
    scratch.fails("puzzles puzzles.csv --theme nothing", "passes the filters");
    scratch.fails("puzzles puzzles.csv --failures puzzles.csv", "also an input");
    scratch.fails("analyse old --html old", "also an input");
    scratch.fails("analyse --fen 8/8/8/8/8/8/8/8 w", "no king");
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 5);
}

#[test]
fn one_position_gets_several_lines_in_san() {
    for engine in ["", "--engine SELF"] {
        let output =
            Scratch::new().ok(&format!("analyse --fen 'r7/8/8/8/8/6k1/8/7K b - - 0 9' --lines 2 --depth 8 {engine}"));
        let lines: Vec<&str> = output.lines().skip(2).map(str::trim).collect();
        assert!(lines.len() == 2 && lines[0].starts_with("#-1 ") && lines[0].ends_with(" 9... Ra1#"), "{output}");
    }
    assert!(Scratch::new().ok("analyse --fen startpos moves f2f3 e7e5 g2g4 d8h4").ends_with("checkmate\n"));
}

#[test]
fn puzzles_are_scored_filtered_and_their_failures_kept_as_text() {
    let scratch = with("in.csv", PUZZLES);
    let report = scratch.ok("puzzles in.csv --nodes 5000 --failures missed.csv");
    assert!(report.ends_with("Solved 3 of 4 (75.0%)\n") && report.contains("mateIn1        2 of      2"), "{report}");
    let (header, last) = (PUZZLES.lines().next().unwrap(), PUZZLES.lines().last().unwrap());
    assert_eq!(scratch.text("missed.csv"), format!("{header}\n'{last}\n"));
    for (arguments, expected) in [
        ("missed.csv", [1, 0]),
        ("in.csv --engine SELF", [4, 3]),
        ("in.csv --min-rating 1000 --max-rating 1500", [2, 2]),
        ("in.csv --theme 'MATEIN2, quietMove'", [2, 1]),
        ("in.csv --max 1", [1, 1]),
    ] {
        let report: serde_json::Value =
            serde_json::from_str(&scratch.ok(&format!("puzzles --json {arguments} nodes=5000"))).unwrap();
        assert_eq!([&report["total"], &report["solved"]], expected, "{arguments}");
    }

    scratch.write(
        "bad.csv",
        format!("{PUZZLES}e,8/8/8/8/8/8/8/8 w,a1a2 a2a3\nf,nothing\n{}\n{PUZZLES}", "x".repeat(70_000)),
    );
    let output = scratch.command("puzzles bad.csv --nodes 5000").output().unwrap();
    let warnings = partly_broken(&output);
    assert!(
        ["line 6: bad FEN", "line 7: the row has no FEN", "line 8 is longer"]
            .iter()
            .all(|cause| warnings.contains(cause))
    );
    assert!(String::from_utf8_lossy(&output.stdout).contains("Solved 6 of 8"));
}

#[test]
fn a_suite_scores_each_kind_of_answer() {
    let scratch = with("in.epd", SUITE);
    let report = scratch.ok("suite in.epd --nodes 20000 --failures missed.epd");
    assert!(report.starts_with("avoided: chose Ra8# (#1), for am Ra8#\nline 4: "), "{report}");
    assert!(report.ends_with("Points 4 of 10 (40.0%)\nSolved 3 of 6 (50.0%)\n"), "{report}");
    assert!(scratch.ok("suite missed.epd --nodes 20000 --json").starts_with("{\"total\":3,\"solved\":0,"));
    scratch.write("bad.epd", format!("{SUITE}7k/8/6K1/8/8/8/8/R7 w - - bm Qa8;\n7k/8/6K1/8/8/8/8/R7 w - -\n"));
    scratch.write("points.epd", format!("{SUITE}7k/8/6K1/8/8/8/8/R7 w - - bm Ra8; c0 \"Ra8=10, Rb9=3\";\n"));
    assert!(
        partly_broken(&scratch.command("suite points.epd --nodes 100").output().unwrap()).contains("line 7: `Rb9`")
    );
    let warnings = partly_broken(&scratch.command("suite bad.epd --nodes 100").output().unwrap());
    assert!(
        warnings.contains("line 7: `Qa8` is not") && warnings.contains("line 8: the position has no `bm`"),
        "{warnings}"
    );
}

#[cfg(unix)]
#[test]
fn another_engine_that_crashes_costs_only_that_row() {
    let scratch = with("in.epd", SUITE);
    scratch.write(
        "fragile",
        format!(
            "#!/bin/sh\nwhile read -r line; do case $line in *R7\\ b*) kill 0;; esac; echo \"$line\"; done | '{}'\n",
            crate::support::PROGRAM
        ),
    );
    assert!(std::process::Command::new("chmod").arg("+x").arg(scratch.path("fragile")).status().unwrap().success());
    let output = scratch.command("suite in.epd --nodes 20000 --engine ./fragile --threads 1").output().unwrap();
    assert!(partly_broken(&output).contains("line 5: the engine crashed"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("Solved 2 of 5"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_games() {
    use std::io::{BufRead, BufReader};

    let scratch = with("in.pgn", &GAME.repeat(5000));
    let command = scratch
        .command("analyse in.pgn --out out.pgn --html --nodes 20000")
        .stdout(std::process::Stdio::piped())
        .spawn();
    let mut running = crate::support::Running(command.unwrap());
    let mut lines = BufReader::new(running.0.stdout.take().unwrap()).lines();
    lines.find(|line| line.as_ref().unwrap().starts_with("Result")).unwrap().unwrap();
    assert!(std::process::Command::new("kill").args(["-INT", &running.0.id().to_string()]).status().unwrap().success());
    let games: usize = crate::support::after(&lines.last().unwrap().unwrap(), "Wrote").parse().unwrap();
    assert!(running.0.wait().unwrap().code() == Some(1) && (1..5000).contains(&games));
    assert_eq!(scratch.text("out.pgn").matches("[%eval").count(), 7 * games);
    assert_eq!(scratch.text("out.html").matches("class=\"game\"").count(), games);
}
