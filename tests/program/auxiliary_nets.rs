//! The policy and the game-length net.

use std::collections::HashSet;

use crate::support::{Scratch, Uci, after, project_path};

const HANGING_QUEEN: &str = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3";

#[test]
fn the_two_nets_take_under_a_megabyte() {
    let size = |name| project_path(name).metadata().unwrap().len();
    assert!(size("nets/policy.nnue") + size("nets/length.nnue") < 1_000_000);
}

#[test]
fn eval_names_the_likeliest_moves_and_the_moves_left() {
    let eval = |fen: &str| Scratch::new().ok(&format!("eval '{fen}'"));
    let moves_left = |fen| after(&eval(fen), "Moves left:").parse::<u32>().unwrap();
    assert!(eval(HANGING_QUEEN).split("Likeliest moves:").nth(1).unwrap().contains("Nxh4"));
    assert!(moves_left("8/8/8/3k4/8/8/8/KQ6 w") < moves_left("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w"));
    assert_eq!((moves_left("4k3/8/8/8/8/8/8/4KB2 w"), moves_left("r3k3/8/8/8/8/8/8/R3K3 w - - 100 90")), (0, 0));
    assert!(eval("R6k/8/6K1/8/8/8/8/8 b").contains("Likeliest moves: none\nMoves left: 0"));
}

#[test]
fn moves_left_is_shown_when_asked_and_changes_no_search() {
    let plain = Uci::start().search("go depth 8");
    let mut engine = Uci::start();
    let shown = engine.search("setoption name UCI_ShowMovesLeft value true / go depth 8");
    assert!(!plain.contains("movesleft") && after(&shown, " movesleft ").parse::<u32>().unwrap() > 40);
    assert_eq!(after(&plain, " nodes "), after(&shown, " nodes "));
    assert!(engine.search("position fen 7k/8/5K2/8/8/8/8/R7 w / go depth 9").contains("mate 2 movesleft 2 "));
}

#[test]
fn each_head_is_trained_exported_resumed_and_loaded() {
    // One game in a hundred is held out, and the length needs one that was played to the end.
    let scratch = Scratch::new();
    scratch.ok("datagen games=700 softnodes=10 threads=1 seed=1 playout=1 out=games.bin");
    for (head, report) in [("policy", "the static move order's in"), ("length", "a table by piece count")] {
        let train = format!("train head={head} data=games.bin hidden=16 epochs=1 batch=256 lr=0.01");
        let output = scratch.ok(&format!("{train} out={head}.nnue"));
        assert!(output.contains(report), "{output}");
        scratch.ok(&format!("export {head}.nnue.f32 {head}-copy.nnue"));
        assert!(scratch.read(&format!("{head}-copy.nnue")) == scratch.read(&format!("{head}.nnue")));
        assert!(
            scratch
                .ok(&format!("{} resume={head}-copy.nnue out={head}-wider.nnue", train.replace("=16", "=32")))
                .contains("width 32")
        );
        assert_ne!(scratch.ok(&format!("eval {head}={head}-wider.nnue")), scratch.ok("eval"));
    }
    assert_ne!(scratch.ok("genfens 4 temperature=1 policy=policy.nnue"), scratch.ok("genfens 4 temperature=1"));
    scratch.fails("train data=games.bin resume=policy.nnue.f32", "is a policy net, but an evaluation net is needed");
    scratch.ok("data convert games.bin games.txt");
    scratch.ok("data convert games.txt single.bin");
    scratch.fails("train head=length data=single.bin", "no game that was played to the end");
    scratch.fails("train head=policy data=single.bin", "no game with moves");
}

#[test]
fn a_net_of_the_wrong_kind_is_named_and_the_embedded_one_stays() {
    let mut engine = Uci::start();
    let before = engine.exchange("eval");
    for (option, file, cause) in [
        ("PolicyFile", "length", "is a game-length net, but a policy net is needed"),
        ("LengthFile", "default", "is an evaluation net, but a game-length net is needed"),
        ("EvalFile", "policy", "is a policy net, but an evaluation net is needed"),
    ] {
        let path = project_path(&format!("nets/{file}.nnue"));
        assert!(engine.exchange(&format!("setoption name {option} value {}", path.display())).contains(cause));
    }
    assert_eq!(engine.exchange("eval"), before);
}

#[test]
fn the_weakest_level_varies_its_moves() {
    let mut engine = Uci::start();
    engine.send("setoption name Hash value 1 / setoption name Skill Level value 0");
    let mut moves = |position: &str| -> HashSet<String> {
        let search = |_| {
            after(&engine.search(&format!("ucinewgame / position {position} / go depth 30")), "bestmove").to_owned()
        };
        (0..60).map(search).collect()
    };
    let replies = moves("startpos moves e2e4 e7e5 g1f3 b8c6");
    assert!(replies.len() > 3, "{replies:?}");
}

#[test]
fn openings_from_the_policy_vary_less_as_the_temperature_falls() {
    let distinct = |temperature| {
        let fens = Scratch::new().ok(&format!("genfens 40 plies=2 verify=0 temperature={temperature}"));
        fens.lines().map(str::to_owned).collect::<HashSet<_>>().len()
    };
    assert!(distinct(0.0001) == 1 && distinct(0.3) < distinct(3.0));
}
