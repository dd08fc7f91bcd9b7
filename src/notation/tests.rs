use super::{
    epd::{self, Rows},
    pgn::{PgnGame, PgnReader, PgnWriter},
    *,
};
use crate::{chess::Position, eval::Score};

fn games(text: &[u8]) -> Vec<PgnGame> {
    let mut reader = PgnReader::new(text);
    std::iter::from_fn(|| reader.next_game().unwrap()).collect()
}

fn moves_of(game: &PgnGame) -> String {
    game.main_line()
        .unwrap()
        .real_moves()
        .map(|(mv, _)| mv.to_uci(CastlingStyle::Standard))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_bad_fen_names_its_fault() {
    for (fen, cause) in [
        ("", "board is missing"),
        ("8/8/8/8 w", "4 ranks"),
        ("4k3/8/8/8/8/8/8/4K4 w", "rank 1 has 9 squares"),
        ("4k3/8/8/8/8/8/8/4K2X w", "`X` is no piece"),
        ("4k3/8/8/8/8/8/8/4K3 x", "side to move"),
        ("4k3/8/8/8/8/8/8/4K3 w - z9", "en-passant"),
        ("8/8/3k4/8/8/8/4P3/8 w - - 0 1", "White has no king"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "Black is in check"),
        ("P3k3/8/8/8/8/8/8/4K3 w", "back rank"),
        ("1n2k1n1/pppppppp/qqqqqqqq/8/8/QQQQQQQQ/PPPPPPPP/1N2K1N1 w - - 0 1", "19 pieces"),
    ] {
        let message = fen.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(cause), "{fen}: {message}");
    }
}

#[test]
fn san_is_read_as_people_write_it() {
    let position: Position = "r3k3/1P6/8/3pP3/8/2p2N2/1P6/RN2K2R w KQ d6".parse().unwrap();
    for (text, uci) in [
        ("O-O", "e1g1"),
        ("0-0+", "e1g1"),
        ("Nbd2", "b1d2"),
        ("N3d2!?", "f3d2"),
        ("Nf3-d2", "f3d2"),
        ("bxa8=Q+", "b7a8q"),
        ("b8N", "b7b8n"),
        ("exd6e.p.", "e5d6"),
        ("bc3", "b2c3"),
        ("f3g5", "f3g5"),
        ("F3G5", "f3g5"),
        ("ng5", "f3g5"),
        ("♘g5", "f3g5"),
        ("NBD2", "b1d2"),
        ("B4", "b2b4"),
        ("E6", "e5e6"),
    ] {
        assert_eq!(position.parse_san(text).unwrap().to_uci(CastlingStyle::Standard), uci);
    }
    assert!(position.parse_san("Nd2").unwrap_err().to_string().contains("several"));
    for illegal in ["O-O-O", "b8", "c3", "Bxc3", "", "é"] {
        assert!(position.parse_san(illegal).is_err(), "{illegal}");
    }
}

#[test]
fn position_rows_survive_spreadsheets() {
    let fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 3 9";
    let text = format!("My book\rfen,name\r\n\r\n,,\n# note\n\"{fen}\",x\r7;{fen};y\r\n{fen}\tbm e4;");
    let mut rows = Rows::new(text.as_bytes());
    let found: Vec<_> = std::iter::from_fn(|| rows.next_row().unwrap()).collect();
    assert_eq!(found.iter().map(|(line, _)| *line).collect::<Vec<_>>(), [6, 7, 8]);
    assert!(found.iter().all(|(_, row)| epd::parse_position(row).unwrap().to_string() == fen));
    assert!(Rows::new(std::io::BufReader::new(std::io::repeat(b'x'))).next_row().is_err());
}

#[test]
fn pgn_main_lines_skip_all_that_is_not_a_move() {
    let found = games(b"Club games\n\n[White \"Jos\xe9 \"Pepe\" [GM]\"]\r\n\r\n1.e4 {a (b} e5$1 (1...c5 (1... e6) 1-0) ;x\n2. Nf3 +- 2...Nc6\n\n[Result\xc2\xa0\"0-1\"]\n1. d4 -- 2. c4 *");
    assert_eq!(found.iter().map(moves_of).collect::<Vec<_>>(), ["e2e4 e7e5 g1f3 b8c6", "d2d4"]);
    assert_eq!(found[0].tag("white").unwrap(), "Jos\u{fffd} \"Pepe\" [GM]");
    assert_eq!([found[0].result(), found[1].result()], ["*", "0-1"]);
    let error = games(b"[Event \"x\"]\n\n1. e4\ne4 *")[0].main_line().err().unwrap();
    assert!(error.to_string().starts_with("line 4: `e4` is not a legal move"), "{error}");
}

#[test]
fn a_bracket_among_the_moves_never_starts_a_game() {
    let found = games(b"1. e4 e5 [#] 2. Nf3 [%clk 0:01:00] Nc6\n[White \"A\"]\n1. d4 d5\n[1... Nf6] 2. c4 *");
    assert_eq!((found.len(), moves_of(&found[0]).as_str()), (2, "e2e4 e7e5 g1f3 b8c6"));
    assert!(found[1].main_line().err().unwrap().to_string().starts_with("line 4: a `[` stands among the moves"));
}

#[test]
fn a_list_of_openings_needs_no_results_and_may_come_from_a_web_page() {
    let found = games("1.\u{a0}e4\u{a0}e5\n1.d4\n1... d5\n\n1. c4 (\n1. b3)\n1. ... c5".as_bytes());
    assert_eq!(found.iter().map(moves_of).collect::<Vec<_>>(), ["e2e4 e7e5", "d2d4 d7d5", "c2c4 c7c5"]);
}

#[test]
fn a_link_is_no_board_but_a_short_board_is() {
    let (link, fen) = ("https://example.org/a/b/c/d", "4k3/8/8/8/8/8/4P3/4K3 w - - 3 9");
    assert_eq!(epd::parse_position(&format!("{link},{fen}")).unwrap().to_string(), fen);
    assert!(![link, "Openings 2023/24 b", "fen,side w/b,w,d,l"].into_iter().any(epd::looks_like_fen));
    assert!(epd::looks_like_fen("7k/8/6K1 w - - bm Ra8;"));
}

#[test]
fn names_and_comments_stay_text_in_pgn() {
    let (start, name) = (Position::default(), "a\"] \\ [Result \"1-0");
    let mut writer = PgnWriter::new(&start, &[("White", name), ("Result", "0-1")]);
    writer.play(start.parse_san("e4").unwrap(), "} e5 {\n[Event");
    let found = games(writer.finish("0-1").as_bytes());
    assert_eq!((found.len(), moves_of(&found[0]).as_str(), found[0].result()), (1, "e2e4", "0-1"));
    assert_eq!(found[0].tag("White").unwrap(), name);
}

#[test]
fn scores_round_trip_through_comments() {
    for score in [Score(0), Score(-7), Score(1234), Score::mate_at(5), Score::mated_at(6)] {
        assert_eq!(Score::from_pgn(&format!("{}/12 0.1s", score.to_pgn())), Some(score));
    }
    assert_eq!(Score::from_pgn("+0.35 12/20 104 99000"), Some(Score(35)));
    assert_eq!(["book", "0.021s", "12 moves"].map(Score::from_pgn), [None; 3]);
}

#[test]
fn pgn_is_read_as_old_programs_and_annotators_write_it() {
    for marked in
        ["dxc6ep", "dxc6 ep", "dxc6e.p.", "dxc6 e.p", "dxc6 (ep)", "dxc6N", "dxc6 TN +/- D", "dxc6!? +=", "d5:c6 ±"]
    {
        let found = games(format!("1.d4 Nf6 2.d5 c5 3.{marked} Nxc6 4.Nf3 Black resigns *").as_bytes());
        assert_eq!(moves_of(&found[0]), "d2d4 g8f6 d4d5 c7c5 d5c6 b8c6 g1f3", "{marked}");
    }
    for promotion in ["a8(Q) ch", "a8/Q+", "a8Qch"] {
        assert_eq!(moves_of(&games(format!("[FEN \"7k/P7/8/8/8/8/8/K7 w\"] 1. {promotion} *").as_bytes())[0]), "a7a8q");
    }
}

#[test]
fn what_is_not_english_chess_is_named() {
    let fen = "[FEN \"7k/P7/8/8/8/8/8/K7 w\"]";
    for (text, cause) in [
        (&*format!("[Variant \"wild/2\"]{fen} *"), None),
        (&format!("[Variant \"wild/fr\"]{fen} *"), None),
        ("[Variant \"From Position\"] *", None),
        ("[Variant \"wild/fr\"] *", Some("no FEN tag")),
        ("[Variant \"Crazyhouse960\"] *", Some("neither chess")),
        ("[Variant \"Nonstandard\"] *", Some("neither chess")),
        ("1. e4 e5 2. Sf3 *", Some("German piece letters")),
        ("1. e4 e5 2. Cf3 *", Some("French piece letters")),
        ("1. c3 d5 2. Nf3 d4 3. Cxd4 *", Some("French piece letters")),
    ] {
        let error = games(text.as_bytes())[0].playable_line().err().map(|error| error.to_string());
        assert!(
            cause.map_or(error.is_none(), |cause| error.as_ref().is_some_and(|it| it.contains(cause))),
            "{text}: {error:?}"
        );
    }
}

#[test]
fn epd_has_its_counters_in_operations() {
    let position = epd::parse_position("8/8/8/3k4/8/8/8/KQ6 w - - c0 \"hmvc 1\"; hmvc 96; FMVN 120;").unwrap();
    assert_eq!(position.to_string(), "8/8/8/3k4/8/8/8/KQ6 w - - 96 120");
}

#[test]
fn a_main_line_costs_no_memory_for_what_stands_beside_it() {
    let text = format!("1. e4 {} e5 *", "{a} (1. d4) $1 ".repeat(1000));
    let game = PgnReader::with_detail(text.as_bytes(), pgn::Detail::MainLine).next_game().unwrap().unwrap();
    assert_eq!((game.tokens.len(), moves_of(&game).as_str()), (4, "e2e4 e7e5"));
}

#[test]
fn a_tree_has_the_side_lines_with_their_marks_and_comments() {
    let game = &games(
        b"{Hi} 1. e4! $14 ({Or} 1. d4 d5 (1... Nf6 $5) 2. Ke3 c4) ; why\n1... e5 {a\nb\r\n\r\nc [%clk 0:01:00]} *",
    )[0];
    let tree = pgn::Tree::new(game, &game.main_line().unwrap());
    assert_eq!(Vec::from_iter(tree.side_lines().map(|first| tree.to_numbered_san(first))), ["1. d4 d5", "1... Nf6"]);
    let notes = tree
        .0
        .iter()
        .map(|node| format!("{}|{}", node.marks, pgn::comments::paragraphs(&String::from_utf8_lossy(&node.comments))));
    assert_eq!(Vec::from_iter(notes), ["|Hi", "! ⩲|why", "|a b\n\nc", "|Or", "|Ke3 c4", "!?|"]);
}
