//! Syzygy tables.

use std::fs;

use vaquita::{CastlingStyle, Color, Game, Outcome};

use crate::{
    public_data::data_path,
    support::{Scratch, Uci, after, succeeded},
};

pub fn with_tables() -> Uci {
    let mut engine = Uci::start();
    let folders = std::env::join_paths([data_path("syzygy/3-4"), data_path("syzygy/5-wdl-only"), "".into()]).unwrap();
    assert!(
        engine
            .exchange(&format!("setoption name SyzygyPath value {}", folders.display()))
            .contains("71 files, up to 5 pieces")
    );
    engine
}

/// 1 for a win of the side to move, 0 for a draw and -1 for a loss.
pub fn verdict(output: &str) -> i32 {
    match (
        after(output, " score "),
        output.rsplit(" score ").next().unwrap().split(' ').nth(1).unwrap().parse::<i32>().unwrap(),
    ) {
        ("mate", moves) => {
            if moves > 0 {
                1
            } else {
                -1
            }
        }
        (_, centipawns) => {
            assert!(centipawns == 0 || centipawns.abs() > 19_000, "{output}");
            centipawns.signum()
        }
    }
}

#[test]
fn folders_that_cannot_be_used_are_named_and_play_goes_on() {
    let scratch = Scratch::new();
    let mut engine = Uci::from(scratch.command(""));
    fs::create_dir(scratch.path("my tables é")).unwrap();
    for contents in [&[][..], &[0; 80], &[0x71, 0xe8, 0x23, 0x5d, 0]] {
        scratch.write("my tables é/KRvK.rtbw", contents);
        let output =
            engine.exchange("setoption name SyzygyPath value <empty> / setoption name SyzygyPath value my tables é");
        assert!(
            output.contains("ERROR SyzygyPath: my tables é") && output.contains("KRvK.rtbw: is damaged"),
            "{output}"
        );
        assert!(engine.search("position fen 8/8/8/4k3/8/8/8/KR6 w - - 0 1 / go depth 6").contains("tbhits 0 "));
    }
    assert!(engine.exchange("setoption name SyzygyPath value missing").contains("ERROR SyzygyPath: missing"));
    engine.send_bytes(b"setoption name SyzygyPath value C:\\my tables\\finales \xe9;D:\\tb;\r\n");
    assert!(engine.exchange("").contains("my tables\\finales \u{fffd}"));
    assert_eq!(engine.exchange("setoption name SyzygyPath"), "info string Syzygy: 0 files, up to 0 pieces\nreadyok\n");
    scratch.fails("datagen syzygy=missing", "missing");
}

#[test]
#[ignore = "needs the public test data"]
fn a_table_works_without_its_distances_and_is_named_when_cut_short() {
    let (scratch, table) = (Scratch::new(), fs::read(data_path("syzygy/3-4/KRvK.rtbw")).unwrap());
    let mut engine = Uci::from(scratch.command(""));
    for (folder, length, is_whole) in [("finales é", table.len(), true), ("half", table.len() / 2, false)] {
        fs::create_dir(scratch.path(folder)).unwrap();
        scratch.write(&format!("{folder}/KRvK.rtbw"), &table[..length]);
        let folders = std::env::join_paths([folder, ""]).unwrap();
        let output = engine.exchange(&format!("setoption name SyzygyPath value {}\r", folders.display()));
        assert!(output.contains(if is_whole { "Syzygy: 1 files" } else { "KRvK.rtbw: is damaged" }), "{output}");
        let output = engine.search("position fen 8/8/8/4k3/8/8/8/KR6 w - - 0 1 / go depth 10");
        assert!((after(&output, "tbhits") != "0") == is_whole && after(&output, "bestmove") != "0000", "{output}");
    }
}

#[test]
#[ignore = "needs the public test data and python-chess"]
fn ten_thousand_random_positions_agree_with_python_chess() {
    let script = "
import chess, chess.syzygy, random, sys
random.seed(1)
tables, count = chess.syzygy.open_tablebase(sys.argv[1]), 0
def result(board):
    return -2 if board.is_checkmate() else tables.probe_wdl(board)
while count < 10000:
    board = chess.Board(None)
    for square, letter in zip(random.sample(range(64), random.choice([3, 4, 4, 4])), ['K', 'k', *random.choices('PPNBRQppnbrq', k=2)]):
        board.set_piece_at(square, chess.Piece.from_symbol(letter))
    board.turn = random.random() < 0.5
    if board.is_valid() and any(board.legal_moves):
        wdl, keeping = result(board), []
        for move in board.legal_moves:
            board.push(move)
            keeping += [move.uci()] * (result(board) == -wdl)
            board.pop()
        print(board.fen(), wdl // 2, ' '.join(keeping), sep=';')
        count += 1
";
    let cases = succeeded(
        std::process::Command::new("python3").args(["-c", script]).arg(data_path("syzygy/3-4")).output().unwrap(),
    );
    assert_eq!(cases.lines().count(), 10_000);
    let mut engine = with_tables();
    for case in cases.lines() {
        let [fen, result, keeping] = case.split(';').collect::<Vec<_>>()[..] else { panic!("{case}") };
        let output = engine.search(&format!("position fen {fen} / go nodes 1"));
        assert!(
            verdict(&output) == result.parse::<i32>().unwrap()
                && keeping.split(' ').any(|mv| mv == after(&output, "bestmove")),
            "{case}: {output}"
        );
    }
}

#[test]
#[ignore = "needs the public test data"]
fn wins_convert_without_a_search() {
    let mut engine = with_tables();
    for fen in ["8/8/8/4k3/8/8/8/KBN5 w - - 0 1", "8/8/8/3rk3/8/8/8/KQ6 w - - 0 1", "8/7p/8/8/1P6/8/7k/K7 w - - 0 1"] {
        let (mut game, mut moves) = (Game::new(fen.parse().unwrap()), String::new());
        while game.outcome().is_none() {
            let output = engine.search(&format!("position fen {fen} moves{moves} / go nodes 1"));
            let mv = game.position().parse_uci_move(after(&output, "bestmove")).unwrap();
            moves = format!("{moves} {}", mv.to_uci(CastlingStyle::Standard));
            game.play(mv).unwrap();
        }
        assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::White }), "{fen}{moves}");
    }
}

#[test]
#[ignore = "needs the public test data"]
fn the_options_decide_how_the_tables_are_used() {
    let mut engine = with_tables();
    for fen in ["8/8/8/4k3/8/8/8/KBN5 w - - 60 90", "8/8/8/8/8/8/1n5B/2K1N2k w - -"] {
        for (rule, result) in [(true, 0), (false, 1)] {
            assert_eq!(
                verdict(&engine.search(&format!(
                    "setoption name Syzygy50MoveRule value {rule} / position fen {fen} / go depth 3"
                ))),
                result,
                "{fen}"
            );
        }
    }
    let near_tables = "ucinewgame / position fen 8/8/4k3/3p4/2PP4/2K5/8/7n w - - 0 1 / go depth 12";
    assert_ne!(after(&engine.search(near_tables), "tbhits"), "0");
    let output =
        engine.search("setoption name MultiPV value 5 / position fen 8/8/8/8/8/4k3/4P3/4K3 w - - / go depth 4");
    assert_eq!(after(&output, "multipv"), "2");
    for setting in ["SyzygyProbeLimit value 0", "SyzygyProbeLimit value 7 / setoption name SyzygyPath value <empty>"] {
        assert_eq!(after(&engine.search(&format!("setoption name {setting} / {near_tables}")), "tbhits"), "0");
    }
}

#[test]
#[ignore = "needs the public test data"]
fn self_play_and_matches_adjudicate_by_the_tables() {
    let scratch = Scratch::new();
    // White has no check, so only taking the rook at once wins.
    scratch.write("book.epd", "8/8/7k/8/8/8/1r6/KBN5 w - - 9 50\n");
    let tables = format!("syzygy='{}'", data_path("syzygy/3-4").display());
    let output =
        scratch.ok(&format!("datagen games=1 book=book.epd plies=0 verify=0 dfrc=0 lopsided=0 playout=0 {tables}"));
    assert!(output.contains("(+1 =0 -0), 1 positions"), "{output}");
    scratch.ok(&format!("match --engine SELF --engine SELF games=2 depth=3 openings=book.epd pgn=out.pgn {tables}"));
    assert!(
        scratch.text("out.pgn").matches("{Adjudicated} 1-0").count() == 2 && !scratch.text("out.pgn").contains("50...")
    );
}

#[test]
fn a_hidden_file_of_macos_does_not_disable_a_folder() {
    let scratch = Scratch::new();
    scratch.write("._KQvK.rtbw", b"\0\x05\x16\x07");
    let output = scratch.ok("'setoption name SyzygyPath value .'");
    assert!(output.contains("Syzygy: 0 files") && !output.contains("ERROR"), "{output}");
}
