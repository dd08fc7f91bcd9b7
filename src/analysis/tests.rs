use proptest::prelude::*;

use super::{
    Annotated,
    games::without_notes,
    judgement::Slip,
    look::Look,
    motifs::{self, Motif},
    notes,
    puzzle_file::{PuzzleParser, Row},
    rows::Splitter,
    suite_file,
    summary::Summary,
    verdict::{Remark, Verdict, judge},
};
use crate::{
    chess::{Color, Game, Move, PieceKind, Position, Square},
    engine::Score,
    notation::pgn::{PgnGame, PgnReader},
    player::PvLine,
};

fn chunks(text: &[u8]) -> Vec<PgnGame> {
    // A tiny buffer puts its ends everywhere.
    let mut reader = PgnReader::new(std::io::BufReader::with_capacity(3, text));
    std::iter::from_fn(|| reader.next_chunk().unwrap()).collect()
}

/// Annotates with made-up scores, by which most moves are slips.
fn annotated(text: &[u8]) -> Vec<u8> {
    let annotate = |chunk: PgnGame| {
        if chunk.is_stray_text() {
            return chunk.text;
        }
        let (game, line) = without_notes(chunk).unwrap();
        let positions = line.plies.iter().scan(line.start.clone(), |position, ply| {
            *position = position.after_move_or_pass(ply.mv);
            Some(position.clone())
        });
        let looks = [line.start.clone()].into_iter().chain(positions).map(|position| Look {
            runner_up: None,
            best: PvLine {
                score: Score(i32::from(position.key().0 as u8) - 30),
                depth: 1,
                moves: position.legal_moves().into_iter().take(1).collect(),
            },
        });
        let looks: Vec<_> = looks.collect();
        notes::add(&Annotated::new(game, line, looks), "an \"engine\"")
    };
    chunks(text).into_iter().flat_map(annotate).collect()
}

fn bare(text: &[u8]) -> Vec<u8> {
    let strip = |chunk: PgnGame| if chunk.is_stray_text() { chunk.text } else { without_notes(chunk).unwrap().0.text };
    chunks(text).into_iter().flat_map(strip).collect()
}

fn main_lines(text: &[u8]) -> Vec<Vec<Option<Move>>> {
    let games = chunks(text).into_iter().filter(|chunk| !chunk.is_stray_text());
    games.map(|game| game.main_line().unwrap().plies.iter().map(|ply| ply.mv).collect()).collect()
}

proptest! {
    #[test]
    fn pgn_round_trips_through_annotation(
        games in prop::collection::vec((0..3_usize, prop::collection::vec(any::<(usize, u8, u8)>(), 1..60)), 1..4),
        line_end in prop::sample::select(vec!["\n", "\r\n", "\r"]),
    ) {
        const HEADS: [&[u8]; 3] = [b"", b"[White \"N\xfcss\"]\n\n", b"[Event \"a \\\"b\\\" {\"]\n[Result \"*\"]\n{start}\n"];
        const EXTRAS: [&[u8]; 14] = [
            b" ", b"\n", b"!? ", b" $1 ", b"$14 ", b" +- ", b"{caf\xe9 (1. d4}", b" { [%eval 0.2] [%clk 0:01:00] } ",
            b" ; {rest\n", b" (1. a3 {x} (1. b3) 1-0) ", b" {a}\n$2 (1. h3)", b"\n\n", b" [#] ", b"\xc2\xa0",
        ];
        let (mut text, mut expected) = (b"My games\n\n".to_vec(), Vec::new());
        for (head, choices) in games {
            text.extend(HEADS[head]);
            let (mut position, mut moves) = (Position::default(), Vec::new());
            for (choice, extra, style) in choices {
                let legal = position.legal_moves();
                let Some(&mv) = legal.get(choice % legal.len().max(1)) else { break };
                let mv = Some(mv).filter(|_| style % 16 != 1 || position.in_check() || moves.is_empty());
                let is_numbered = style % 3 == 0 || moves.is_empty();
                let word = mv.map_or("--".to_owned(), |mv| if is_numbered { position.to_numbered_san(&[mv]) } else { position.to_san(mv) });
                text.extend([word.as_bytes(), EXTRAS[usize::from(extra) % EXTRAS.len()]].concat());
                position = position.after_move_or_pass(mv);
                moves.push(mv);
            }
            text.extend(b" *\n\n");
            expected.push(moves);
        }
        let text = text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(line_end.as_bytes());
        let output = annotated(&text);
        prop_assert_eq!((main_lines(&text), main_lines(&output)), (expected.clone(), expected));
        prop_assert_eq!(bare(&output).escape_ascii().to_string(), text.escape_ascii().to_string());
        prop_assert!(output != text && annotated(&output) == output);
    }
}

#[test]
fn what_the_user_adds_to_our_notes_is_kept() {
    let edited = "[White \"A\"]\n[VaquitaWhite \"x\"]\n\n1. e4 $2 $14 { [%eval 0.10] Mistake. d4\nwas best. [%vaquita $2] I disagree }\n\
        ( 1. d4 d5 { [%vaquita line] } ) ( 1. c4 {mine} e5 {[%vaquita line]} ) 1... e5 ; why\n{[%eval 0.1] [%vaquita note]} 2. Nf3 *";
    let kept =
        "[White \"A\"]\n\n1. e4 $14 {  I disagree } ( 1. c4 {mine} e5 {[%vaquita line]} ) 1... e5 ; why\n 2. Nf3 *";
    assert_eq!(String::from_utf8(bare(edited.as_bytes())).unwrap(), kept);
}

#[test]
fn our_tags_do_not_turn_a_percent_sign_into_an_escape_line() {
    let text = b" % 1. e4 *";
    assert_eq!((bare(&annotated(text)), main_lines(&annotated(text))), (text.to_vec(), main_lines(text)));
}

#[test]
fn a_move_that_the_user_has_judged_gets_no_second_glyph() {
    let output = String::from_utf8(annotated(b"1. e4! e5 $5 2. Nf3 {a} $3 Nc6?? 3. Bb5$1 a6 ! *")).unwrap();
    assert!(output.contains("was best") && output.matches('$').count() == 3, "{output}");
}

fn verdict(before: Score, after: Score) -> Verdict {
    let (position, moves) = (Position::default(), Position::default().legal_moves());
    let best = PvLine { score: before, depth: 1, moves: vec![moves[1]] };
    Verdict::new(
        position,
        Some(moves[0]),
        Look { best, runner_up: None },
        PvLine { score: -after, depth: 1, moves: Vec::new() },
    )
}

#[test]
fn slips_go_by_lost_winning_chances_and_by_mates() {
    let (mate, mated) = (Score::mate_at(5), Score::mated_at(4));
    for (before, after, slip) in [
        (Score(0), Score(-54), None),
        (Score(0), Score(-55), Some(Slip::Inaccuracy)),
        (Score(0), Score(-111), Some(Slip::Mistake)),
        (Score(0), Score(-170), Some(Slip::Blunder)),
        (Score(900), Score(700), None),
        (mate, Score::mate_at(9), None),
        (mate, Score(1200), Some(Slip::Inaccuracy)),
        (mate, Score(800), Some(Slip::Mistake)),
        (mate, mated, Some(Slip::Blunder)),
        (Score(-1500), mated, Some(Slip::Inaccuracy)),
        (Score(-100), mated, Some(Slip::Blunder)),
    ] {
        assert_eq!(verdict(before, after).slip, slip, "{before:?} {after:?}");
    }
}

/// `moves` are in SAN, from `position`.
fn line(position: &Position, score: Score, moves: &str) -> PvLine {
    let game = Game::parse(&format!("{position} moves {moves}"), str::parse).unwrap();
    PvLine { score, depth: 9, moves: game.moves().to_vec() }
}

#[test]
fn what_a_later_position_shows_is_carried_back_even_through_the_engines_own_moves() {
    let moves = line(&Position::default(), Score(0), "e4 e5 Qh5 Nc6").moves;
    let at = |ply: usize| moves[..ply].iter().fold(Position::default(), |position, &mv| position.after(mv));
    let look = |ply, score, best, second: Option<(i32, &str)>| Look {
        best: line(&at(ply), Score(score), best),
        runner_up: second.map(|(score, mv)| line(&at(ply), Score(score), mv)),
    };
    // Only the last position shows that White wins. Black had one good way out, at the engine's own first choice.
    let looks = vec![
        look(0, 20, "e4", Some((10, "d4"))),
        look(1, -20, "e5", Some((-30, "c5"))),
        look(2, 20, "Nf3", Some((10, "Nc3"))),
        look(3, 50, "Nc6", Some((-900, "a6"))),
        look(4, 800, "Bc4", None),
    ];
    let verdicts = judge((0..4).map(|ply| (at(ply), Some(moves[ply]))).collect(), looks);
    assert_eq!(Vec::from_iter(verdicts.iter().map(|it| it.slip)), [None, Some(Slip::Blunder), None, None]);
    assert_eq!(verdicts[1].sentences(), ["Blunder.", "c5 was best."]);
    assert_eq!(verdicts[1].before.to_numbered_san(&verdicts[1].lines().unwrap()[1]), "1... e5 2. Qh5 Nc6 3. Bc4");
    assert_eq!(verdicts[2].remark, Some(Remark::OnlyMove));
}

#[test]
fn a_motif_is_named_only_if_its_line_wins_the_material() {
    let hanging = Motif::Hanging(PieceKind::Knight, Square::A5);
    for (fen, moves, owed, motif) in [
        ("4k3/7p/8/n7/8/8/8/R3K3 w", "Rxa5 h6", 0, Some(hanging)),
        ("4k3/7p/8/n7/8/8/8/R3K3 w", "Rxa5 h6", 3, None),
        ("r3k3/7p/8/3N4/8/8/7P/4K3 w", "Nc7+ Kd7 Nxa8 h6", 0, Some(Motif::Fork)),
        ("r3k3/7p/8/3N4/8/8/7P/4K3 w", "Nc7+ Kd7 h3 h6", 0, None),
        ("4k3/8/3p4/4n3/8/8/5P2/4RK2 w", "f4 Kd7 fxe5 dxe5", 0, Some(Motif::Pin)),
    ] {
        let position = fen.parse().unwrap();
        assert_eq!(motifs::find(&position, &line(&position, Score(300), moves), owed), motif, "{moves}");
    }
}

#[test]
fn every_sentence_of_ours_is_known_again() {
    let motifs = [Motif::Mate(12), Motif::Hanging(PieceKind::Rook, Square::A1), Motif::Fork, Motif::Pin];
    let slips = motifs.into_iter().flat_map(|motif| [Remark::Allows(motif), Remark::Misses(motif)]);
    let slips = slips.map(|remark| format!("Mistake. d4 was best. {}", remark.sentence()));
    for words in slips.chain([Remark::OnlyMove, Remark::Sacrifice].map(Remark::sentence)) {
        for eval in ["", "[%eval 0.10] "] {
            assert_eq!(
                bare(format!("1. e4 {{It is mine. {eval}{words} [%vaquita note]}} *").as_bytes()),
                b"1. e4 {It is mine. } *"
            );
        }
    }
}

#[test]
fn accuracy_and_average_loss_follow_the_moves() {
    let perfect = Summary::of(Color::White, &[verdict(Score(20), Score(30))]).unwrap();
    assert_eq!((perfect.accuracy, perfect.average_loss), (100.0, 0.0));
    // Losing 100 centipawns from level is 9.1 points of winning chances.
    let verdicts = [verdict(Score(0), Score(-100))];
    assert_eq!(
        Summary::of(Color::White, &verdicts).unwrap().to_string(),
        "accuracy 67.2%, average loss 100, inaccuracies 1, mistakes 0, blunders 0"
    );
    assert!(Summary::of(Color::Black, &verdicts).is_none());
}

#[test]
fn puzzles_are_read_from_any_layout() {
    for rows in [
        "a,FEN,h8g8 a1a8,1500,75,-3,9,mate short,https://lichess.org/a/black#1",
        "\tPuzzleId\tfen\tMOVES\tRating\tThemes\n0\ta\tFEN\tH8G8 A1A8\t1 500\tmate short",
        "My puzzles;;\n\"Themes\";Rating;Moves;Fen\n\"['mate', 'short']\";1.500,00;Kg8 Ra8#;\"FEN\"",
        "\"id\",\"Fen\",\"Moves\",\"Rating\",\"Themes\"\n\"1\",\"a\",\"FEN\",\"h8g8 a1a8\",1500.0,\"mate short\"",
        "a | FEN | h8g8 a1a8 | 1,500 | mate, short",
    ] {
        let (mut parser, rows) = (PuzzleParser::new(), rows.replace("FEN", "7k/8/6K1/8/8/8/8/R7 b - - 0 1"));
        let Some(Row::Puzzle(puzzle)) = rows.lines().map(|row| parser.parse(row.as_bytes())).last() else {
            panic!("{rows}")
        };
        let puzzle = puzzle.unwrap();
        assert_eq!(
            (puzzle.moves.len(), puzzle.rating, puzzle.themes.join(" ").as_str()),
            (2, Some(1500), "mate short")
        );
    }
}

#[test]
fn tests_are_read_from_any_layout() {
    for row in [
        "FEN bm c4 e4; am a3; id \"x; bm d4\"; c0 \"c4=10, e4=3\";",
        "FEN 0 1 BM c2c4, e2e4 AM a3 ID \"x; bm d4\" c7 \"c4 e4\" c8 \"10 3\"",
        "\"FEN bm c4 e4; am a3; id \"\"x; bm d4\"\"; c0 \"\"c4=10, e4=3\"\";\"",
        "FEN bm c4 e4, am a3,\" id \"\"x; bm d4\"\"\",\" c0 \"\"c4=10, e4=3\"\"\",,",
    ] {
        let row = row.replace("FEN", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
        let test = suite_file::parse(row.as_bytes(), &mut Splitter::new(b',')).unwrap();
        assert_eq!((test.best.len(), test.avoid.len(), test.id.as_str()), (2, 1, "x; bm d4"), "{row}");
        assert_eq!(test.points, [(test.best[0], 10), (test.best[1], 3)], "{row}");
    }
}
