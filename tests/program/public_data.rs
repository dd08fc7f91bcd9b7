//! Checks against public test suites, and against other programs.

use std::{fs, path::PathBuf, process::Command};

use crate::support::{PROGRAM, Scratch, Uci, after, project_path, succeeded};

pub fn data_path(name: &str) -> PathBuf {
    std::env::var_os("VAQUITA_TEST_DATA").map_or_else(|| project_path("../shared/data"), PathBuf::from).join(name)
}

/// Each position of a suite with its depths and counts, in either of the two layouts.
fn perft_cases(text: &str) -> Vec<(&str, Vec<(u64, u64)>)> {
    let numbers = |text: &str| {
        text.trim()
            .split_once(' ')
            .map(|(depth, count)| (depth.parse().unwrap(), count.trim().parse().unwrap()))
            .unwrap()
    };
    let mut cases = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        if let Some(fen) = line.strip_prefix("epd ") {
            cases.push((fen, Vec::new()));
        } else if let Some(count) = line.strip_prefix("perft ") {
            cases.last_mut().unwrap().1.push(numbers(count));
        } else if let Some((fen, counts)) = line.split_once(';') {
            cases.push((
                fen,
                counts.split(';').filter_map(|count| count.trim().strip_prefix('D')).map(numbers).collect(),
            ));
        }
    }
    cases
}

#[test]
#[ignore = "needs the public test data"]
fn every_perft_suite_matches() {
    let max_leaves = std::env::var("VAQUITA_PERFT_LEAVES").map_or(20_000_000, |leaves| leaves.parse().unwrap());
    let (mut engine, mut refused) = (Uci::start(), Vec::new());
    engine.send("setoption name Threads value 2");
    for (name, positions) in [
        ("standard.epd", 128),
        ("chess960.epd", 960),
        ("tricky.perft", 26),
        ("whittington.epd", 174),
        ("double-checks.epd", 184),
    ] {
        let text = fs::read_to_string(data_path("perft").join(name)).unwrap();
        let cases = perft_cases(&text);
        assert_eq!(cases.len(), positions, "{name}");
        let (mut compared, mut too_deep) = (0, 0);
        for (fen, counts) in cases {
            let answer = engine.exchange(&format!("position fen {fen}"));
            if answer.contains("ERROR") {
                refused.push(answer);
                continue;
            }
            too_deep += counts.iter().filter(|&&(_, leaves)| leaves > max_leaves).count();
            for (depth, leaves) in counts.into_iter().filter(|&(_, leaves)| leaves <= max_leaves) {
                assert_eq!(
                    after(&engine.exchange(&format!("go perft {depth}")), "Nodes searched:"),
                    leaves.to_string(),
                    "{fen} at depth {depth}"
                );
                compared += 1;
            }
        }
        println!("{name}: {compared} counts match, {too_deep} are above {max_leaves} leaves");
    }
    assert!(matches!(&refused[..], [only] if only.contains("the limit is 16 a side")), "{refused:?}");
}

pub fn run_tool(name: &str, arguments: &[&str], scratch: &Scratch) -> std::process::Output {
    Command::new("python3")
        .arg(project_path("tools").join(name))
        .args(arguments)
        .current_dir(scratch.path(""))
        .output()
        .unwrap()
}

#[test]
#[ignore = "needs the public test data and python-chess"]
fn python_chess_replays_matches_to_the_same_totals() {
    for book in ["balanced-8moves_v3-500.pgn", "chess960-start.epd"] {
        let scratch = Scratch::new();
        let engines =
            "--engine cmd=SELF 'name=A \"x\"' --engine cmd=SELF name=B option.UseNNUE=false --each option.Hash=1";
        let book = data_path("openings").join(book);
        let report = scratch.ok(&format!(
            "match {engines} --nodes 1000 --games 30 --concurrency 2 --pgn out.pgn --openings '{}'",
            book.display()
        ));
        let totals = succeeded(run_tool("replay_pgn.py", &["out.pgn", "B"], &scratch));
        let expected = ["Losses:", "Wins:", "Draws:"].map(|label| after(&report, label));
        assert_eq!(["Wins:", "Losses:", "Draws:"].map(|label| after(&totals, label)), expected);
    }
}

#[test]
#[ignore = "needs the public test data"]
fn every_public_pgn_and_epd_file_serves_as_a_book() {
    for folder in ["pgn", "epd", "openings"] {
        for file in fs::read_dir(data_path(folder)).unwrap().filter(|file| file.as_ref().unwrap().path().is_file()) {
            let output = Scratch::new().command("genfens 0 --book").arg(file.unwrap().path()).output().unwrap();
            assert_eq!(succeeded(output), "");
        }
    }
}

#[test]
#[ignore = "needs python-chess and Debian's ethereal-chess"]
fn python_chess_drives_games_against_ethereal() {
    let arguments = [PROGRAM, "/usr/games/ethereal-chess", "--games", "2", "--base", "5", "--increment", "0.05"];
    assert!(succeeded(run_tool("play_python_chess.py", &arguments, &Scratch::new())).contains("Games: 2,"));
}

#[test]
#[ignore = "needs python-chess and Debian's stockfish"]
fn the_perft_cross_check_agrees_with_stockfish_and_finds_a_planted_fault() {
    let scratch = Scratch::new();
    assert!(succeeded(run_tool("perft_diff.py", &[PROGRAM, "/usr/games/stockfish", "4"], &scratch)).contains("197281"));

    // This engine is told that Black cannot castle.
    scratch.write("faulty", format!("#!/bin/sh\nsed -u 's/ w Kk / w K /' | '{PROGRAM}'\n"));
    assert!(Command::new("chmod").arg("+x").arg(scratch.path("faulty")).status().unwrap().success());
    let output = run_tool(
        "perft_diff.py",
        &["./faulty", "/usr/games/stockfish", "3", "--fen", "4k2r/8/8/8/8/8/8/4K2R w Kk - 0 1"],
        &scratch,
    );
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stdout).contains("lacks: e8g8"), "{output:?}");
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
#[ignore = "needs Debian's qemu-user"]
fn older_cpus_give_the_same_bench_count_and_name_the_tier_that_they_lack() {
    let bench = |cpu: &str, tier: &str| {
        Command::new("qemu-x86_64")
            .args(["-cpu", cpu, PROGRAM, "bench", "5"])
            .env("VAQUITA_SIMD", tier)
            .output()
            .unwrap()
    };
    let count = |output: String| output.lines().last().unwrap().split(' ').next().unwrap().to_owned();
    for cpu in ["core2duo", "Haswell"] {
        assert_eq!(count(succeeded(bench(cpu, ""))), count(Scratch::new().ok("bench 5")));
    }
    assert!(String::from_utf8_lossy(&bench("core2duo", "avx2").stderr).contains("avx2, which this CPU lacks"));
}

#[test]
#[ignore = "needs the public test data"]
fn no_reported_mate_is_false_and_each_has_its_whole_line() {
    let mut engine = Uci::start();
    engine.send("setoption name Hash value 2");
    let mut found = 0;
    for row in fs::read_to_string(data_path("epd/mates2000.epd")).unwrap().lines() {
        let (fen, rest) = row.split_once(" bm #").unwrap();
        let fastest: i32 = rest.split(';').next().unwrap().parse().unwrap();
        let output = engine.search(&format!("ucinewgame / position fen {fen} / go nodes 15000"));
        for line in output.lines().filter(|line| line.contains(" score mate ")) {
            let mate: i32 = after(line, " mate ").parse().unwrap();
            assert!(mate.signum() == fastest.signum() && mate.abs() >= fastest.abs(), "{row}: {line}");
            if !line.contains("bound") {
                let mut game = vaquita::Game::new(fen.parse().unwrap());
                let moves: Vec<&str> = line.split(" pv ").nth(1).unwrap().split(' ').collect();
                moves.iter().for_each(|text| game.play(game.position().parse_uci_move(text).unwrap()).unwrap());
                assert!(matches!(game.outcome(), Some(vaquita::Outcome::Checkmate { .. })), "{row}: {line}");
                assert_eq!(moves.len() as i32, if mate > 0 { 2 * mate - 1 } else { -2 * mate });
            }
        }
        found += u32::from(output.contains(" score mate "));
    }
    println!("{found} mates found");
    assert!(found > 100, "{found}");
}
