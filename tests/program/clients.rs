//! What particular GUIs and tools need, sent as they send it.

use std::{process::Stdio, thread, time::Duration};

use crate::support::{Scratch, Uci, after};

#[test]
fn every_client_finds_the_advertised_defaults_to_be_the_real_ones() {
    let play = "position startpos moves e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 / go depth 9 searchmoves e1g1 d2d3";
    let without_timing = |output: String| {
        let lines = output.lines().filter(|line| !line.starts_with("info string"));
        lines.map(|line| format!("{:?}", (line.split(" nps ").next(), line.split(" pv ").nth(1)))).collect::<Vec<_>>()
    };
    let mut engine = Uci::start();
    let handshake = engine.exchange("uci");
    for option in handshake.lines().filter(|line| line.starts_with("option ") && !line.ends_with("type button")) {
        let (name, default) = (option.split(" type ").next().unwrap(), after(option, " default "));
        assert!(!option.contains("type check") || ["true", "false"].contains(&default), "{option}");
        assert!(!engine.exchange(&format!("set{name} value {default}")).contains("ERROR"), "{option}");
    }
    assert_eq!(without_timing(engine.search(play)), without_timing(Uci::start().search(play)));
    assert_eq!(engine.finish(), "");
}

#[test]
fn cute_chess_gets_the_line_last_and_may_send_either_kind_of_chess960_fen() {
    let mut engine = Uci::start();
    engine.send("setoption name UCI_Chess960 value true / setoption name UCI_ShowWDL value true");
    for rights in ["HBhb", "KQkq"] {
        let fen = format!("1r2k2r/8/8/8/8/8/8/1R2K2R w {rights} - 0 1");
        let output = engine.search(&format!("position fen {fen} / go wtime -5 btime -5 searchmoves e1b1"));
        let mut line =
            output.lines().filter_map(|line| line.split_once(" pv ")).flat_map(|(_, moves)| moves.split(' '));
        assert!(line.all(|word| word.len() == 4 && word.ends_with(char::is_numeric)), "{output}");
        assert_eq!(after(&output, "bestmove"), "e1b1");
    }
}

#[test]
fn fastchess_can_send_the_same_options_again_without_anything_being_rebuilt() {
    let options =
        "Hash value 8,Threads value 1,EvalFile value <embedded>,SyzygyPath value <empty>,Skill Level value 20";
    let options = format!("setoption name {}", options.replace(',', " / setoption name "));
    let mut engine = Uci::start();
    let nodes = |output: String| after(&output, " nodes ").parse::<u64>().unwrap();
    let first = nodes(engine.search(&format!("{options} / go depth 12")));
    assert_eq!(engine.exchange(&options), "readyok\n");
    let mut untouched = Uci::start();
    assert_eq!(nodes(untouched.search(&format!("{options} / go depth 12"))), first);
    let second = nodes(untouched.search("go depth 12"));
    assert!(nodes(engine.search("go depth 12")) == second && second != first, "something was emptied");
}

#[test]
fn lichess_bot_finds_its_options_and_gets_draws_as_exactly_zero() {
    let mut engine = Uci::start();
    let handshake = engine.exchange("uci");
    for name in ["Move Overhead", "Threads", "Hash", "SyzygyPath", "UCI_ShowWDL"] {
        assert!(handshake.contains(&format!("option name {name} type ")), "{name}");
    }
    engine.exchange("setoption name SyzygyPath value ./syzygy/ / setoption name UCI_ShowWDL value true");
    assert!(engine.search("go wtime 1 btime 1 winc 2000 binc 2000").contains(" wdl "));
    for fen in ["8/8/4k3/8/8/3BK3/8/8 w - - 0 1", "6k1/5p1p/6p1/8/8/8/1q6/R3K2R w - - 99 90"] {
        let output = engine.search(&format!("position fen {fen} / go depth 12 searchmoves a1d1 d3c2"));
        assert_eq!([" score ", " score cp 0 "].map(|field| output.matches(field).count()), [12; 2], "{output}");
    }
}

#[test]
fn python_chess_hears_nothing_on_standard_error() {
    let scratch = Scratch::new();
    let mut command = scratch.command("");
    command.stderr(Stdio::from(std::fs::File::create(scratch.path("errors")).unwrap()));
    let mut engine = Uci::from(command);
    engine.send("uci / setoption name Hash value x / setoption name SyzygyPath value missing / position fen x");
    engine.send("position fen 4k3/8/8/8/4P3/8/8/4K3 b - e3 0 1 / go depth 3 searchmoves 0000");
    engine.send("go ponder movetime 5 / ponderhit / go / stop");
    let output = engine.finish();
    assert!(output.matches("bestmove e8").count() == 3 && scratch.text("errors").is_empty(), "{output}");
}

#[test]
fn nibbler_can_castle_in_its_own_style_on_one_node() {
    let mut engine = Uci::start();
    engine.send("setoption name UCI_Chess960 value true / setoption name Move Overhead value 0");
    let output =
        engine.search("position startpos moves e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1h1 / go nodes 1 searchmoves e8h8");
    assert!(!output.contains("ERROR") && after(&output, "bestmove") == "e8h8", "{output}");
}

#[test]
fn en_croissant_gets_all_its_lines_at_any_strength_without_waiting_for_bestmove() {
    let mut engine = Uci::start();
    for strength in ["Skill Level value 20", "Skill Level value 0", "UCI_LimitStrength value true"] {
        engine.send(&format!(
            "setoption name {strength} / setoption name MultiPV value 4 / position startpos / go infinite"
        ));
        thread::sleep(Duration::from_millis(50));
        engine.send("stop / position fen 7k/8/8/8/8/8/8/K6R b - - 0 1 / go depth 9");
        for lines in [4, 2] {
            let output = engine.read_until("bestmove");
            let ranks = output.lines().filter(|line| line.contains(" multipv ")).map(|line| after(line, "multipv"));
            let ranks: Vec<usize> = ranks.map(|rank| rank.parse().unwrap()).collect();
            assert!(!ranks.is_empty() && ranks.chunks(lines).all(|set| set.iter().copied().eq(1..=lines)), "{output}");
        }
    }
}

#[test]
fn arena_and_fritz_see_no_wdl_unless_they_ask() {
    let mut engine = Uci::start();
    assert!(engine.exchange("uci").contains("option name UCI_ShowWDL type check default false"));
    assert!(!engine.search("go depth 3").contains("wdl"));
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Debian's xboard, polyglot and xvfb, and python-chess"]
fn xboard_plays_a_whole_game_through_polyglot() {
    use crate::support::{PROGRAM, project_path, succeeded};

    let scratch = Scratch::new();
    let path = format!("{}:/usr/games", std::env::var("PATH").unwrap());
    let run = |words: &[&str]| {
        let mut command = std::process::Command::new("timeout");
        command.arg("300").args(words).env("PATH", &path).env("HOME", scratch.path("")).current_dir(scratch.path(""));
        succeeded(command.output().unwrap())
    };
    let engines = ["-fcp", PROGRAM, "-fUCI", "-scp", PROGRAM, "-sUCI"];
    let game = "-matchGames 1 -tc 5 -depth 8 -saveGameFile game.pgn -xexit -xanimate -xponder -noGUI";
    run(&[&["xvfb-run", "-a", "xboard"], &engines[..], &game.split(' ').collect::<Vec<_>>()].concat());
    let name = concat!("Vaquita ", env!("CARGO_PKG_VERSION"));
    let totals = run(&["python3", project_path("tools/replay_pgn.py").to_str().unwrap(), "game.pgn", name]);
    assert!(totals.contains("Games: 1,"), "{totals}");
    let (pgn, endings) = (scratch.text("game.pgn"), ["mate", "repetition", "50-move", "fifty"]);
    assert!(endings.iter().any(|ending| pgn.contains(ending)) && !pgn.contains("Forfeit"), "{pgn}");
}
