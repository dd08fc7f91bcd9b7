//! Several lines, winning chances, weak play, books and the log.

use std::collections::HashSet;

use crate::{
    public_data::data_path,
    support::{Scratch, Uci, after},
};

/// The well-known Polyglot key of the starting position.
const START_KEY: u64 = 0x463b_9618_1691_fc9c;

fn entry(key: u64, from: u16, to: u16, weight: u16) -> Vec<u8> {
    [&key.to_be_bytes()[..], &(from << 6 | to).to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
}

#[test]
fn multipv_gives_whole_sets_of_distinct_lines_in_order_at_one_depth() {
    let mut engine = Uci::start();
    for (threads, wanted, position, lines) in
        [(1, 3, "startpos", 3), (2, 256, "startpos", 20), (1, 5, "fen 7k/8/8/8/8/8/8/K6R b - - 0 1", 2)]
    {
        engine.send(&format!(
            "setoption name Threads value {threads} / setoption name MultiPV value {wanted} / position {position}"
        ));
        for go in ["go depth 8", "go nodes 1", "go nodes 30000", "go infinite / stop"] {
            let output = engine.search(go);
            let reports: Vec<&str> = output.lines().filter(|line| line.contains(" multipv ")).collect();
            assert!(!reports.is_empty() && reports.len().is_multiple_of(lines), "{output}");
            for set in reports.chunks(lines) {
                assert!(
                    set.iter().zip(1..).all(|(line, rank)| after(line, "multipv") == format!("{rank}")),
                    "{output}"
                );
                assert!(set.iter().all(|line| after(line, "info depth") == after(set[0], "info depth")), "{output}");
                assert!(
                    set.iter()
                        .filter(|line| line.contains(" cp "))
                        .map(|line| -after(line, " cp ").parse::<i32>().unwrap())
                        .is_sorted()
                );
                assert_eq!(set.iter().map(|line| after(line, " pv ")).collect::<HashSet<_>>().len(), lines);
            }
            assert_eq!(after(reports[reports.len() - lines], " pv "), after(&output, "bestmove"));
        }
    }
    let output = engine.search("position startpos moves f2f3 e7e5 g2g4 d8h4 / go depth 5");
    assert!(output.matches("score mate 0").count() == 1 && output.ends_with("bestmove 0000\n"));
}

#[test]
fn winning_chances_follow_the_score_and_are_even_at_one_pawn() {
    let mut engine = Uci::start();
    engine.send("setoption name UCI_ShowWDL value true / setoption name MultiPV value 40");
    let mut near_one_pawn = 0;
    for fen in include_str!("../../src/bench.epd").lines() {
        for line in
            engine.search(&format!("position fen {fen} / go depth 3")).lines().filter(|line| line.contains(" cp "))
        {
            let chances = line.split(" wdl ").nth(1).unwrap().split(' ').take(3).map(|word| word.parse().unwrap());
            let [win, draw, loss] = chances.collect::<Vec<i32>>()[..] else { panic!("{line}") };
            let score: i32 = after(line, " cp ").parse().unwrap();
            assert!(win + draw + loss == 1000 && (win - loss) * score >= 0, "{line}");
            assert!(if score >= 100 { win >= 499 } else { win <= 500 }, "{line}");
            near_one_pawn += i32::from((90..110).contains(&score));
        }
    }
    assert!(near_one_pawn > 0);
    for (fen, expected) in [
        ("7k/8/6K1/8/8/8/8/R7 w - -", "mate 1 wdl 1000 0 0 "),
        ("R6k/8/6K1/8/8/8/8/8 b - -", "mate 0 wdl 0 0 1000 "),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", "cp 0 wdl 0 1000 0 "),
    ] {
        assert!(engine.search(&format!("position fen {fen} / go depth 3")).contains(expected), "{fen}");
    }
}

#[test]
fn a_weaker_setting_loses_to_a_stronger_one_and_varies_its_play() {
    let scratch = Scratch::new();
    for engines in [
        "'option.Skill Level=1' --engine cmd=SELF 'option.Skill Level=17'",
        "option.UCI_LimitStrength=true option.UCI_Elo=1100 --engine cmd=SELF option.UCI_Elo=1100",
    ] {
        let report =
            scratch.ok(&format!("match --engine cmd=SELF {engines} --each option.Hash=1 --nodes 3000 --games 20"));
        assert!(after(&report, "Losses:").parse::<u32>().unwrap() >= 15, "{report}");
    }
    let mut engine = Uci::start();
    engine.send("setoption name Hash value 1 / setoption name Skill Level value 3");
    // Two moves begin most named openings, so a small sample would often lack the others.
    let first_moves: HashSet<String> =
        (0..300).map(|_| after(&engine.search("ucinewgame / go depth 30"), "bestmove").to_owned()).collect();
    assert!(first_moves.len() > 4);
    let full_strength = engine.search("setoption name Skill Level value 20 / go depth 10");
    assert_eq!(
        after(&full_strength, " nodes "),
        after(&Uci::start().search("setoption name Hash value 1 / go depth 10"), " nodes ")
    );
}

#[test]
fn a_long_search_names_its_current_move() {
    let mut engine = Uci::start();
    engine.send("go infinite");
    let mut lines = std::iter::repeat_with(|| engine.read_until("info depth")).take(1000);
    let line = lines.find(|line| line.contains(" currmovenumber 2")).unwrap();
    assert!(vaquita::Position::default().parse_uci_move(after(&line, " currmove ")).is_ok(), "{line}");
    engine.search("stop");
}

#[test]
fn a_book_gives_only_legal_moves_with_weight_and_only_in_play() {
    let scratch = Scratch::new();
    let [a3, h3, illegal, unweighted] = [(8, 16, 1), (15, 23, 1), (4, 36, 9999), (9, 17, 0)]
        .map(|(from, to, weight)| entry(START_KEY, from, to, weight));
    scratch.write(
        "good.bin",
        [entry(1, 12, 28, 1), a3, illegal.clone(), h3, unweighted.clone(), entry(u64::MAX, 12, 28, 1)].concat(),
    );
    scratch.write("useless.bin", [illegal, unweighted].concat());
    scratch.write("short.bin", [0; 17]);
    scratch.write("unsorted.bin", [entry(2, 0, 0, 0), entry(1, 0, 0, 0)].concat());
    let mut engine = Uci::from(scratch.command(""));
    engine.send("setoption name BookFile value good.bin");
    assert!(engine.search("go depth 8").contains("info depth 8 "));

    engine.send("setoption name OwnBook value true");
    for bad in ["short.bin", "unsorted.bin", "missing.bin"] {
        assert!(
            engine
                .exchange(&format!("setoption name BookFile value {bad}"))
                .contains(&format!("ERROR BookFile: {bad}"))
        );
    }
    let played: HashSet<String> =
        (0..40).map(|_| after(&engine.search("go depth 30"), "bestmove").to_owned()).collect();
    assert_eq!(played, ["a2a3", "h2h3"].map(str::to_owned).into());
    engine.send("go ponder depth 30");
    engine.read_until("info depth 6 ");
    assert!(!engine.exchange("").contains("bestmove"));
    engine.search("ponderhit");

    let late = "setoption name BookDepth value 2 / position startpos moves g1f3 g8f6 f3g1 f6g8";
    for setting in
        [late, "position startpos / setoption name BookFile value useless.bin", "setoption name BookFile value <empty>"]
    {
        assert!(engine.search(&format!("{setting} / go depth 8")).contains("info depth 8 "), "{setting}");
    }
}

#[test]
#[ignore = "needs the public test data and python-chess"]
fn book_moves_agree_with_python_chess() {
    // Castling, en passant and a rook on e1 going to a1 get a book of their own.
    let script = "
import chess, chess.polyglot as p, random, struct, sys
random.seed(1)
special = [('6k1/8/8/8/8/8/8/4R1K1 w - -', 4, 0), ('r3k2r/8/8/8/8/8/8/R3K2R b Kq -', 60, 56), ('4k3/8/8/3pP3/8/8/8/4K3 w - d6', 36, 43)]
entries = [struct.pack('>QHHI', p.zobrist_hash(chess.Board(f)), a << 6 | b, 1, 0) for f, a, b in special]
open('special.bin', 'wb').write(b''.join(sorted(entries)))
def show(path, board):
    moves = [e.move for e in p.open_reader(path).find_all(board)]
    if moves: print(path, board.fen(), ' '.join(m.uci() for m in moves), sep=';')
    return moves
for fen, _, _ in special: show('special.bin', chess.Board(fen))
for _ in range(30):
    board = chess.Board()
    while moves := show(sys.argv[1], board): board.push(random.choice(moves))
";
    let scratch = Scratch::new();
    let mut python = std::process::Command::new("python3");
    let cases = crate::support::succeeded(
        python
            .args(["-c", script])
            .arg(data_path("polyglot/performance.bin"))
            .current_dir(scratch.path(""))
            .output()
            .unwrap(),
    );
    assert!(cases.lines().count() > 200 && cases.matches("special.bin").count() == 3);
    let mut engine = Uci::from(scratch.command(""));
    engine.send("setoption name OwnBook value true / setoption name BookDepth value 255");
    for case in cases.lines() {
        let [book, fen, moves] = case.split(';').collect::<Vec<_>>()[..] else { panic!("{case}") };
        let output = engine.search(&format!("setoption name BookFile value {book} / position fen {fen} / go depth 7"));
        assert!(moves.contains(after(&output, "bestmove")) && !output.contains("info depth 7 "), "{case}: {output}");
    }
}

#[test]
fn the_log_holds_both_sides_of_the_conversation() {
    let scratch = Scratch::new();
    scratch.write("my log.txt", "earlier\n");
    let mut engine = Uci::from(scratch.command(""));
    assert!(engine.exchange("setoption name Debug Log File value .").contains("ERROR"));
    engine.exchange("setoption name Debug Log File value my log.txt");
    engine.search("go depth 1");
    engine.exchange("setoption name Debug Log File value");
    engine.search("go depth 2");
    let log = scratch.text("my log.txt");
    assert!(
        log.starts_with("earlier\n") && log.contains("\n>> go depth 1\n") && log.matches("\n<< bestmove").count() == 1,
        "{log}"
    );
}
