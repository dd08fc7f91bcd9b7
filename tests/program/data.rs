//! Training data, checked against the `viriformat` and `bulletformat` crates.

use bulletformat::{BulletFormat, ChessBoard};
use viriformat::{
    chess::board::{Board, GameOutcome, WinType},
    dataformat::{Game, WDL},
};

use crate::support::{Scratch, after};

pub fn read_games(mut bytes: &[u8]) -> Vec<Game> {
    std::iter::from_fn(|| (!bytes.is_empty()).then(|| Game::deserialise_from(&mut bytes, Vec::new()).unwrap()))
        .collect()
}

#[test]
fn the_viriformat_crate_reads_our_games() {
    let scratch = Scratch::with_games(40);
    scratch.ok("data convert games.bin games.txt --all");
    let text = scratch.text("games.txt");
    let mut ours = text.lines().map(|line| line.split(" | ").collect::<Vec<_>>());
    for game in read_games(&scratch.read("games.bin")) {
        let points = match game.outcome() {
            WDL::Win => 1.0,
            WDL::Draw => 0.5,
            WDL::Loss => 0.0,
        };
        game.visit_positions(|board, score| {
            let cells = ours.next().unwrap();
            assert_eq!(
                board.to_string().split(' ').take(2).collect::<Vec<_>>(),
                cells[0].split(' ').take(2).collect::<Vec<_>>()
            );
            assert_eq!((score, points), (cells[1].parse().unwrap(), cells[2].parse().unwrap()));
        });
    }
    assert!(ours.next().is_none());
}

#[test]
fn we_read_what_the_viriformat_crate_writes() {
    let mut board = Board::new();
    board.set_from_fen("r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 30", false).unwrap();
    let mut game = Game::new(&board);
    for (text, score) in [("e5d6", 10), ("e8g8", -20), ("b7a8n", 30), ("f8a8", 0), ("e1c1", 5)] {
        let mv = board.parse_uci(text).unwrap();
        game.add_move(mv, score);
        assert!(board.make_move_simple(mv));
    }
    game.set_outcome(GameOutcome::WhiteWin(WinType::Adjudication));
    let (scratch, mut bytes) = (Scratch::new(), Vec::new());
    game.serialise_into(&mut bytes).unwrap();
    scratch.write("theirs.bin", bytes);
    scratch.ok("data convert theirs.bin theirs.pgn");
    let moves =
        "30. exd6 {+0.10/0} 30... O-O {+0.20/0} 31. bxa8=N {+0.30/0} 31... Rxa8 {0.00/0} 32. O-O-O {+0.05/0} 1-0";
    assert!(scratch.text("theirs.pgn").replace('\n', " ").contains(moves), "{}", scratch.text("theirs.pgn"));
}

#[test]
fn conversions_round_trip_and_match_the_bulletformat_crate() {
    let scratch = Scratch::with_games(30);
    for step in [
        "games.bin a.pgn",
        "a.pgn a.bin",
        "games.bin a.txt",
        "a.txt b.bin",
        "b.bin b.txt",
        "games.bin a.data",
        "a.data c.bin",
        "c.bin c.txt",
        "c.txt c.data",
    ] {
        scratch.ok(&format!("data convert {step}"));
    }
    for (original, copy) in [("games.bin", "a.bin"), ("a.txt", "b.txt"), ("a.data", "c.data")] {
        assert!(scratch.read(original) == scratch.read(copy), "{original} and {copy}");
    }
    let theirs: Vec<ChessBoard> = scratch.text("a.txt").lines().map(|line| line.parse().unwrap()).collect();
    assert!(ChessBoard::as_bytes_slice(&theirs) == scratch.read("a.data"));
    assert_eq!(after(&scratch.ok("data stats games.bin"), "Kept by the filter:"), theirs.len().to_string());
}

#[test]
fn pgn_scores_are_read_as_match_runners_write_them() {
    let scratch = Scratch::new();
    let moves = "1. e4 {book} e5 {book} 2. Nf3 {+0.50/12 0.1s} Nc6 {-0.25/11 0.099s} 3. Bb5 {0.000s} a6 {-M4/9 0s, White wins} 1-0";
    scratch.write("a.pgn", format!("[White \"A\"]\n\n{moves}\n\n[White \"B\"]\n\n1. e4 *\n"));
    assert!(scratch.ok("data convert a.pgn a.txt --all").contains("Skipped 1 "));
    let scores = |name| {
        scratch.text(name).lines().map(|line| line.split(" | ").nth(1).unwrap().parse().unwrap()).collect::<Vec<i32>>()
    };
    assert_eq!(scores("a.txt"), [50, 25, 32001, 31996]);

    let bare =
        "[White \"Vaquita-dev\"]\n[FEN \"4k3/8/8/8/8/8/PP6/4K3 w - - 0 50\"]\n\n50. a4 {+1.00/9} Kd7 {-1.00/9} 1-0\n";
    scratch.write("b.pgn", bare);
    scratch.ok("data convert b.pgn b.txt");
    assert!(matches!(scores("b.txt")[..], [101..1000, 100]));
}

#[test]
fn each_input_has_its_own_format_and_a_torn_pgn_game_is_left_out() {
    let scratch = Scratch::with_games(2);
    let count = |inputs: &str| {
        after(&scratch.ok(&format!("data convert {inputs} --out out.bin")), "Wrote").parse::<u32>().unwrap()
    };
    scratch.ok("data convert games.bin games.pgn");
    scratch.ok("data convert games.bin games.txt");
    assert_eq!(count("games.pgn games.txt games.bin"), 2 * count("games.bin") + count("games.txt"));

    scratch.write("torn.pgn", [scratch.read("games.pgn"), scratch.read("games.pgn")[..600].to_vec()].concat());
    assert_eq!(count("torn.pgn"), count("games.bin"));
    scratch.write("blank.pgn", "\n");
    let output = scratch.command("data convert torn.pgn blank.pgn torn.bin").output().unwrap();
    let warnings = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && warnings.contains("torn.pgn: ends inside") && warnings.contains("blank.pgn: "));
}

#[test]
fn text_data_survives_a_spreadsheet() {
    let (scratch, fen) = (Scratch::new(), "4k3/8/8/8/8/8/4P3/4K3 w - - 3 9");
    scratch
        .write("in.csv", format!("\u{feff}Positions\r\nid;fen;score;result\r\n;;;\r\n7;\"{fen}\";-12;0,5;a note\r\n"));
    scratch.ok("data convert in.csv out.txt");
    assert_eq!(scratch.text("out.txt"), format!("{fen} | -12 | 0.5\n"));
}

#[test]
fn verify_names_the_offset_of_damage() {
    let scratch = Scratch::with_games(3);
    assert!(scratch.ok("data verify games.bin").contains("OK, 3 games"));
    let mut bytes = scratch.read("games.bin");
    let second_game = 36 + 4 * read_games(&bytes)[0].len();
    scratch.write("torn.bin", &bytes[..second_game + 50]);
    scratch.fails("data verify torn.bin", &format!("game that starts at byte {second_game}"));
    bytes[second_game + 40..][..2].fill(0xFF);
    scratch.write("bad.bin", bytes);
    scratch.fails("data verify bad.bin", &format!("at byte {}: ", second_game + 40));
}

#[test]
fn merge_joins_and_stats_sees_the_duplicates() {
    let scratch = Scratch::with_games(10);
    scratch.ok("data merge games.bin games.bin out=both.bin");
    assert!(scratch.read("both.bin") == scratch.read("games.bin").repeat(2));
    let stats = scratch.ok("data stats both.bin");
    assert!(after(&stats, "Games:") == "20" && after(&stats, "Duplicates:").starts_with('5'), "{stats}");
}

#[test]
fn relabel_changes_the_scores_and_nothing_else() {
    let scratch = Scratch::with_games(8);
    scratch.ok("data relabel games.bin new.bin eval=classical softnodes=100 threads=3");
    let [old, new] = ["games.bin", "new.bin"].map(|name| {
        let games = read_games(&scratch.read(name));
        games.iter().map(|game| (game.moves().collect::<Vec<_>>(), game.outcome() as u8)).collect::<Vec<_>>()
    });
    assert!(old == new && scratch.read("games.bin") != scratch.read("new.bin"));
}

#[test]
fn a_restart_drops_only_the_torn_game_and_repeats_none() {
    let scratch = Scratch::with_games(5);
    let whole = scratch.read("games.bin");
    assert!(Scratch::with_games(5).read("games.bin") == whole);
    let last_game = 36 + 4 * read_games(&whole)[4].len();
    for cut in [1, 4, 9, last_game - 32, last_game - 5] {
        scratch.write("games.bin", &whole[..whole.len() - cut]);
        scratch.ok("datagen games=5 softnodes=100 threads=1 seed=1 dfrc=0.3 playout=0.5 out=games.bin");
        let bytes = scratch.read("games.bin");
        let starts: std::collections::HashSet<String> =
            read_games(&bytes).iter().map(|game| game.initial_position().to_string()).collect();
        assert!(bytes.starts_with(&whole[..whole.len() - last_game]) && starts.len() == 9);
    }
}
