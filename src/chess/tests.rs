use proptest::prelude::*;

use super::*;
use crate::notation::CastlingStyle;

fn position(fen: &str) -> Position {
    fen.parse().unwrap()
}

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(position(fen));
    for text in moves.split_whitespace() {
        game.play(game.position().parse_uci_move(text).unwrap()).unwrap();
    }
    game
}

fn sorted(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut texts: Vec<_> = texts.into_iter().collect();
    texts.sort();
    texts
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn random_games_agree_with_cozy_chess(white in 0..960_u16, black in 0..960_u16, choices in prop::collection::vec(any::<usize>(), 300)) {
        let mut ours = Position::chess960([white, black]);
        let mut theirs = cozy_chess::Board::double_chess960_startpos(white.into(), black.into());
        for choice in choices {
            let mut their_moves = Vec::new();
            theirs.generate_moves(|moves| {
                their_moves.extend(moves.into_iter().map(|mv| mv.to_string()));
                false
            });
            let moves = ours.legal_moves();
            prop_assert_eq!(sorted(moves.iter().map(|mv| mv.to_uci(CastlingStyle::Chess960))), sorted(their_moves));
            prop_assert_eq!(ours.count_moves(), moves.len() as u64);
            prop_assert_eq!(ours.in_check(), !theirs.checkers().is_empty());
            // This also compares the incremental keys, checks and pins with fresh ones.
            prop_assert_eq!(&position(&ours.to_string()), &ours);
            if moves.is_empty() || ours.halfmove_clock() >= 100 {
                break;
            }
            prop_assert_eq!(&position(&format!("{theirs:#}")), &ours);
            let mv = moves[choice % moves.len()];
            prop_assert_eq!(ours.parse_san(&ours.to_san(mv)), Ok(mv));
            theirs.play(mv.to_uci(CastlingStyle::Chess960).parse().unwrap());
            ours.play_unchecked(mv);
        }
    }
}

#[test]
fn exactly_the_generated_moves_are_legal_and_they_split_into_noisy_and_quiet() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..8 {
        let mut position = Position::chess960([random.u16(..960); 2]);
        for _ in 0..120 {
            let mut moves = position.legal_moves();
            moves.sort_by_key(|mv| mv.bits());
            let legal: Vec<Move> =
                (1..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv)).collect();
            assert_eq!(legal, moves, "{position}");

            let (mut noisy, mut quiet) = (Vec::new(), Vec::new());
            position.generate::<Noisy>(&mut |mv| noisy.push(mv));
            position.generate_quiets(position.threats().all, &mut |mv| quiet.push(mv));
            assert!(noisy.iter().all(|&mv| position.is_noisy(mv)) && !quiet.iter().any(|&mv| position.is_noisy(mv)));
            assert_eq!(noisy.len() + quiet.len(), moves.len());
            let Some(mv) = random.choice(moves) else { break };
            position.play_unchecked(mv);
        }
    }
}

#[test]
fn a_position_is_one_move_from_another_only_by_a_reversible_move_of_the_side_to_move() {
    let rook_on_a1 = position("4k3/8/8/8/8/N7/8/R3K3 w - - 0 1");
    for (fen, is_reached) in [
        ("4k3/8/8/8/8/N7/R7/4K3 b - - 0 1", true),
        ("4k3/8/8/1N6/8/8/8/R3K3 b - - 0 1", true),
        ("4k3/8/8/8/8/N7/R7/4K3 w - - 0 1", false),
        ("4k3/8/8/8/R7/N7/8/4K3 b - - 0 1", false),
        ("4k3/8/8/8/8/N7/Q7/4K3 b - - 0 1", false),
        ("3k4/8/8/8/8/N7/8/R3K3 b - - 0 1", false),
    ] {
        let other = position(fen);
        assert_eq!(rook_on_a1.is_one_move_from(other.occupied(), other.key()), is_reached, "{fen}");
    }
}

#[test]
fn a_promoted_pawn_checks_as_its_new_piece() {
    for (fen, checking) in [("8/2k1P3/8/8/8/8/8/K7 w", "e7e8n"), ("8/4P3/8/8/4k3/8/8/K7 w", "e7e8q e7e8r")] {
        let position = position(fen);
        let checks = position.legal_moves().into_iter().filter(|&mv| position.checks_directly(mv));
        assert_eq!(sorted(checks.map(|mv| mv.to_uci(CastlingStyle::Standard))).join(" "), checking);
    }
}

#[test]
fn chess960_castling_respects_attacks_along_the_back_rank() {
    for (fen, count, castling) in [
        ("4k3/8/8/8/8/8/8/rR2K3 w B - 0 1", 8, None),
        ("4k3/8/8/8/8/8/8/6KR w H - 0 1", 12, Some("g1h1")),
        ("4k3/8/8/8/8/8/8/5KR1 w G - 0 1", 13, Some("f1g1")),
        ("4k3/8/8/8/8/8/8/4K1RR w G - 0 1", 21, Some("e1g1")),
        ("4k3/8/8/8/8/8/8/4K1RR w K - 0 1", 20, None),
        ("4k3/8/8/8/8/8/8/R3K3 w KQkq - 0 1", 16, Some("e1a1")),
    ] {
        let moves = position(fen).legal_moves();
        let found =
            moves.iter().find(|mv| mv.kind() == MoveKind::Castling).map(|mv| mv.to_uci(CastlingStyle::Chess960));
        assert_eq!((moves.len(), found.as_deref()), (count, castling), "{fen}");
    }
}

#[test]
fn games_end_by_the_rules() {
    let start = Position::default().to_string();
    let mate = Some(Outcome::Checkmate { winner: Color::White });
    for (fen, moves, outcome) in [
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 120", "a1a8", mate),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 120", "a1a7", Some(Outcome::FiftyMoves)),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "", Some(Outcome::Stalemate)),
        (&start, "g1f3 g8f6 f3g1 f6g8", None),
        (&start, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8", Some(Outcome::Repetition)),
        // The pawn is pinned, so the en-passant square does not make the first position different.
        ("3k4/8/8/8/3pP3/8/8/3RK3 b - e3 0 1", "d8c8 e1f1 c8d8 f1e1 d8c8 e1f1 c8d8 f1e1", Some(Outcome::Repetition)),
        ("4k3/8/8/8/8/8/8/4KN2 w - - 0 1", "", Some(Outcome::InsufficientMaterial)),
        ("2b1k3/8/8/8/8/8/8/4KB2 w - - 0 1", "", Some(Outcome::InsufficientMaterial)),
        ("4kb2/8/8/8/8/8/8/4KB2 w - - 0 1", "", None),
        ("4k3/8/8/8/8/8/8/4KNN1 w - - 0 1", "", None),
    ] {
        assert_eq!(game(fen, moves).outcome(), outcome, "{fen} {moves}");
    }
}

#[test]
fn exchanges_have_their_exact_value() {
    let [pawn, knight, _, rook, queen, _] = PieceKind::ALL.map(PieceKind::see_value);
    for (fen, text, value) in [
        ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "d1d5", pawn),
        ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "d1d5", pawn - rook),
        ("3rk3/8/8/3n4/8/8/3R4/3RK3 w - -", "d2d5", knight),
        ("3rk3/3r4/8/3n4/8/8/3R4/3RK3 w - -", "d2d5", knight - rook),
        ("4k3/3p4/8/8/8/8/3R4/3RK3 w - -", "d2d7", pawn),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", pawn),
        ("7k/P7/8/8/8/8/8/4K3 w - -", "a7a8q", queen - pawn),
        ("1r5k/P7/8/8/8/8/8/4K3 w - -", "a7a8q", -pawn),
    ] {
        let position = position(fen);
        let mv = position.parse_uci_move(text).unwrap();
        assert!(position.see_reaches(mv, value) && !position.see_reaches(mv, value + 1), "{fen} {text}");
    }
}
