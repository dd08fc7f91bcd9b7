//! The protocol, and the ways in which engines have failed their users.

use std::{process::Stdio, thread, time::Duration};

use vaquita::Position;

use crate::support::{Running, Scratch, Uci, after, project_path, wait_until};

const MATE_IN_ONE: &str = "7k/8/6K1/8/8/8/8/R7 w - -";
const QUEENS: &str = "rnb1kbnr/1qqqqqq1/q6q/8/8/Q6Q/1QQQQQQ1/RNB1KBNR w - - 0 1";

#[track_caller]
fn assert_plays_legally(output: &str, position: &Position) {
    let best = after(output, "bestmove ");
    position.parse_uci_move(best).unwrap();
    assert!(output.contains(" score ") && after(output, " pv ") == best, "{output}");
}

#[test]
fn the_handshake_advertises_the_options_and_names_the_net() {
    let output = Uci::start().exchange("xboard / nonsense 1 2 /  / uci");
    assert!(output.starts_with("id name Vaquita") && output.ends_with("uciok\nreadyok\n"), "{output}");
    for expected in [
        "option name Hash type spin default 64 min 1",
        "option name Threads type spin default 1 min 1",
        "option name Move Overhead type spin default 50 min 0",
        "option name Ponder type check default false",
        "option name Clear Hash type button",
        "option name UseNNUE type check default true",
        "option name EvalFile type string default <embedded>",
        "option name UCI_Chess960 type check default false",
        "info string NNUE evaluation using <embedded> (width ",
    ] {
        assert!(output.contains(expected), "{expected}");
    }
}

#[test]
fn every_strange_limit_gives_a_legal_scored_move() {
    let mut engine = Uci::start();
    for fen in [&Position::default().to_string(), QUEENS] {
        for limits in [
            "wtime 500 btime -9000 winc 100 binc 100",
            "wtime -1 btime -1 movestogo -3",
            "movetime 0",
            "wtime 0 btime 0",
            "depth 0",
            "nodes 0",
            "mate 0",
            "nodes=1.5e3",
            "nodes 1",
            "wtime 100",
            "btime 100",
            "wtime 1 btime 60000 winc 2000 binc 2000",
            "movestogo 1 btime 300 wtime 300",
            "wtime 200 btime 200 winc 5000 binc 5000 movestogo 2",
            "wtime 99999999999999999999999 winc 99999999999999999999999 depth 2",
            "depth 2 searchmoves 0000",
            "searchmoves a1h8 depth 2",
            "depth many",
        ] {
            assert_plays_legally(&engine.search(&format!("position fen {fen} / go {limits}")), &fen.parse().unwrap());
        }
    }
}

#[test]
fn an_immediate_stop_or_ponderhit_is_never_lost() {
    let mut engine = Uci::start();
    engine.send(&"go ponder wtime 10 btime 10 / ponderhit / go infinite / stop / ".repeat(10_000));
    assert_eq!(engine.finish().matches("bestmove").count(), 20_000);
}

#[test]
fn each_search_answers_for_its_own_position() {
    let mut engine = Uci::start();
    let first = engine.search("position startpos moves d2d4 d7d5 / go ponder wtime 9000 btime 9000 / stop / position startpos moves d2d4 / go movetime 50");
    assert_plays_legally(&first, &"rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR w KQkq".parse().unwrap());
    assert_plays_legally(
        &engine.read_until("bestmove"),
        &"rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq".parse().unwrap(),
    );
}

#[test]
fn an_open_ended_search_keeps_its_move_until_it_is_released() {
    let mut engine = Uci::start();
    for (go, release) in
        [("go infinite", "stop"), ("go", "stop"), ("go ponder movetime 1", "ponderhit"), ("go ponder depth 3", "stop")]
    {
        engine.send(&format!("stop / ponderhit / position fen {MATE_IN_ONE} / {go}"));
        engine.read_until("info depth 1 ");
        thread::sleep(Duration::from_millis(300));
        assert!(!engine.exchange("").contains("bestmove"), "{go}");
        assert_eq!(after(&engine.search(release), "bestmove"), "a1a8");
    }
}

#[test]
fn commands_during_a_search_neither_block_nor_disturb_it() {
    let mut engine = Uci::start();
    engine.send("go infinite / setoption name Hash value 8 / setoption name Threads value 2 / ucinewgame");
    let output: String = (0..1000).map(|_| engine.exchange("")).collect();
    assert!(output.lines().all(|line| line == "readyok" || line.starts_with("info ") && !line.contains("readyok")));
    engine.search("stop");
    assert_plays_legally(&engine.search("go depth 6"), &Position::default());
}

#[test]
fn readyok_waits_for_earlier_commands_but_not_for_the_search() {
    let output = Uci::start().exchange("uci / perft 4 / go infinite");
    assert!(output.contains("uciok") && output.contains("Nodes searched") && !output.contains("bestmove"));
}

#[test]
fn stop_ends_a_typed_command_cleanly() {
    let scratch = Scratch::new();
    let mut engine = Uci::from(scratch.command(""));
    engine.send("datagen hours=1 nodes=100 out='my games #1.bin'");
    engine.read_until("Self-play into");
    assert!(engine.exchange("stop").contains("kept by the filter") && scratch.path("my games #1.bin").exists());
    for endless in ["go perft 64", "bench 64", "nnuecheck games=1e18", "genfens 9999999999"] {
        assert!(engine.exchange(&format!("{endless} / stop")).contains("ERROR stopped before the end"), "{endless}");
    }
    assert!(engine.exchange("datagen hours=1 / stop").contains("kept by the filter"));
    assert!(engine.exchange("stop / perft 2").contains("Nodes searched: 400"));
}

#[test]
fn the_end_of_input_or_output_ends_the_program() {
    assert_eq!(Uci::start().finish(), "");
    for (lines, expected) in [
        ("go infinite", "bestmove"),
        ("go ponder", "bestmove"),
        ("go mate 1", "bestmove"),
        ("go depth 9", "info depth 9 "),
        ("go depth 99 / quit", "bestmove"),
    ] {
        let mut engine = Uci::start();
        engine.send(lines);
        assert!(engine.finish().contains(expected), "{lines}");
    }

    let scratch = Scratch::new();
    let mut engine = Running(scratch.command("'go depth 99'").stdout(Stdio::piped()).spawn().unwrap());
    drop(engine.0.stdout.take());
    wait_until(|| engine.0.try_wait().unwrap().is_some());
    assert!(engine.0.wait().unwrap().success());
}

#[test]
fn a_bad_option_is_named_and_the_last_good_setting_stays() {
    let scratch = Scratch::new();
    scratch.write("my net é.nnue", std::fs::read(project_path("nets/default.nnue")).unwrap());
    scratch.write("junk.nnue", "junk");
    let mut engine = Uci::from(scratch.command(""));
    assert!(engine.exchange("setoption name evalfile value my net é.nnue\r").contains("using my net é.nnue (width"));
    for setting in [
        "Hash value 0",
        "Hash value -5",
        "Hash value abc",
        "Hash",
        "Threads value 9999",
        "UseNNUE value maybe",
        "Nothing value 1",
        "EvalFile value junk.nnue",
        "EvalFile value missing",
        "EvalFile value .",
    ] {
        assert!(engine.exchange(&format!("setoption name {setting}")).starts_with("info string ERROR "), "{setting}");
    }
    engine.send_bytes(b"setoption name EvalFile value \xe9\xff\0\n");
    assert!(engine.exchange("eval").contains("Net: my net é.nnue"));
    assert!(engine.exchange("setoption name Hash value 3 / setoption name UseNNUE value false").contains("classical"));
    assert_plays_legally(&engine.search("go depth 6"), &Position::default());
}

#[test]
fn a_refused_position_is_not_replaced_by_the_one_before() {
    let mut engine = Uci::start();
    for position in [
        "fen 8/8/3k4/8/8/8/4P3/8 w - - 0 1",
        "fen 4k3/8/8/8/8/8/4R3/4K3 w - - 0 1",
        "fen 1n2k1n1/pppppppp/qqqqqqqq/8/8/QQQQQQQQ/PPPPPPPP/1N2K1N1 w - - 0 1",
        "startpos moves e2e4 e2e4",
        "startpos e2e4",
        "",
        &format!("startpos moves {}", "b1c3 b8c6 c3b1 c6b8 ".repeat(500_000)),
    ] {
        let output = engine.search(&format!("position startpos / position {position} / go depth 3"));
        assert!(output.contains("info string ERROR ") && output.ends_with("bestmove 0000\n"), "{output}");
    }
}

#[test]
fn the_rules_hold_at_the_root() {
    let mut engine = Uci::start();
    let repeated = "fen 3k4/8/8/8/3pP3/8/8/3RK3 b - e3 0 1 moves d8c8 e1f1 c8d8 f1e1 d8c8 e1f1 c8d8";
    for (position, limits, score, ending) in [
        (format!("fen {MATE_IN_ONE} 99 120").as_str(), "depth 3", "mate 1 ", "bestmove a1a8\n"),
        (&format!("fen {MATE_IN_ONE} 120 140"), "mate 1", "mate 1 ", "bestmove a1a8\n"),
        (
            &format!("fen {MATE_IN_ONE} 0 1 moves {}", "a1a2 h8g8 a2a1 g8h8 ".repeat(3)),
            "depth 3",
            "mate 1 ",
            "bestmove a1a8\n",
        ),
        ("fen 6rk/Q5pp/2Q5/5Q2/1Q5Q/4Q3/2Q3Q1/K2Q4 w - - 0 1", "depth 4", "mate 1 ", "\n"),
        (repeated, "depth 6 searchmoves f1e1", "cp 0 ", " pv f1e1\nbestmove f1e1\n"),
        ("startpos moves f2f3 e7e5 g2g4 d8h4", "depth 5", "mate 0 ", "bestmove 0000\n"),
        ("fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "movetime 9999999", "cp 0 ", "bestmove 0000\n"),
    ] {
        let output = engine.search(&format!("position {position} / go {limits}"));
        assert!(output.rsplit(" score ").next().unwrap().starts_with(score) && output.ends_with(ending), "{output}");
    }
    let long_game = format!("position startpos moves {} / go depth 6", "b1c3 b8c6 c3b1 c6b8 ".repeat(20_000));
    assert_plays_legally(&engine.search(&long_game), &Position::default());
}

#[test]
fn impossible_rights_and_counters_are_dropped_and_play_goes_on() {
    let mut engine = Uci::start();
    for ending in ["KQkq - 0 1", "KQkq -", "KQkq e6 0 0", "AHah"] {
        let output = engine.exchange(&format!("position fen 4k3/8/8/8/8/8/8/R3K3 w {ending} / perft 1"));
        assert!(output.contains("e1c1: 1") && output.contains("Nodes searched: 16\n"), "{output}");
        assert_plays_legally(&engine.search("go depth 8"), &"4k3/8/8/8/8/8/8/R3K3 w Q".parse().unwrap());
    }
}

#[test]
fn castling_is_written_in_the_style_that_the_client_chose() {
    let mut engine = Uci::start();
    let go = "position startpos moves e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1h1 / go depth 2 searchmoves e8g8";
    assert_eq!(after(&engine.search(go), "bestmove"), "e8g8");
    assert_eq!(after(&engine.search(&format!("setoption name UCI_Chess960 value true / {go}")), "bestmove"), "e8h8");
}

#[test]
fn commands_can_be_typed_and_see_the_current_position() {
    let mut engine = Uci::start();
    let output = engine.exchange(
        "position startpos moves e2e4 / d / go perft 3 / perft 2 threads=2 / eval / nnuecheck games=2 / bench 2",
    );
    for expected in [
        "Fen: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
        "Nodes searched: 13160",
        "Nodes searched: 600",
        "Classical evaluation: ",
        "NNUE evaluation: ",
        "OK: incremental",
        " nps",
    ] {
        assert!(output.contains(expected), "{expected}: {output}");
    }
    assert!(engine.exchange("train data=missing.bin").starts_with("info string ERROR missing.bin"));
    assert!(engine.exchange("perft").starts_with("info string ERROR "));
}

#[test]
fn random_commands_get_one_legal_bestmove_for_each_go() {
    let positions: Vec<&str> = include_str!("../../src/bench.epd").lines().chain([MATE_IN_ONE, QUEENS]).collect();
    let searches = [
        "",
        "infinite",
        "ponder wtime 20 btime 20",
        "ponder",
        "depth 4",
        "nodes 2000",
        "movetime 2",
        "wtime 30 movestogo 1",
        "searchmoves e2e4 depth 2",
        "depth",
    ];
    let others = [
        "stop",
        "ponderhit",
        "isready",
        "ucinewgame",
        "uci",
        "setoption name Hash value 2",
        "setoption name Threads value 3",
        "setoption name Threads value 1",
        "setoption name MultiPV value 4",
        "setoption name MultiPV value 1",
        "setoption name UseNNUE value false",
        "setoption name UseNNUE value true",
        "setoption name Clear Hash",
        "setoption value name",
        "eval",
        "\u{0}\u{feff} é",
    ];
    for seed in 0..4 {
        let (mut random, mut engine) = (fastrand::Rng::with_seed(seed), Uci::start());
        let (mut current, mut searched, mut pings) = (Position::default(), Vec::new(), 0);
        engine.send("setoption name Hash value 1");
        for _ in 0..500 {
            match random.u8(..4) {
                0 => {
                    current = random.choice(&positions).unwrap().parse().unwrap();
                    engine.send(&format!("position fen {current}"));
                }
                1 => {
                    searched.push(current.clone());
                    engine.send(&format!("go {}", random.choice(searches).unwrap()));
                }
                _ => {
                    let command = random.choice(others).unwrap();
                    pings += usize::from(command == "isready");
                    engine.send(command);
                }
            }
            thread::sleep(Duration::from_micros(random.u64(..1000)));
        }
        let output = engine.finish();
        let answers: Vec<&str> = output.lines().filter(|line| line.starts_with("bestmove")).collect();
        assert_eq!((answers.len(), output.matches("readyok\n").count()), (searched.len(), pings), "seed {seed}");
        for (answer, position) in answers.into_iter().zip(searched) {
            position.parse_uci_move(after(answer, "bestmove")).unwrap();
        }
    }
}
