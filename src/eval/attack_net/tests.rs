use super::{inputs::*, *};
use crate::chess::{
    Color::{self, Black, White},
    Piece,
    PieceKind::*,
    Position, Setup,
};

fn inputs_of(position: &Position) -> Vec<usize> {
    let mut inputs = Vec::new();
    for_each_input(&Armies::of(position), 0, |input| inputs.push(input));
    inputs.sort_unstable();
    inputs
}

/// Checks all of one group's inputs for an attacker, in a FEN or on a board with White to move.
#[track_caller]
fn assert_inputs<const N: usize>(board: &str, attacker: Color, group: Group<N>, expected: &[[usize; N]]) {
    let input = |counts| attacker as usize * INPUTS_A_SIDE + group.input(counts);
    let fen = if board.contains(' ') { board.to_owned() } else { format!("{board} w") };
    let mut found = inputs_of(&fen.parse().unwrap());
    found.retain(|found| (input([0; N])..=input([usize::MAX; N])).contains(found));
    assert_eq!(found, Vec::from_iter(expected.iter().copied().map(input)));
}

#[test]
fn a_threat_names_its_victim_and_cheapest_attacker() {
    // A pawn and a rook attack the knight, which a pawn defends.
    let board = "7k/8/2p5/3n4/4P3/8/8/K2R4";
    assert_inputs(board, White, THREATS, &[[Knight as usize, 4, 3, 1]]);
    assert_inputs(board, White, ESCAPES, &[[0, 3, 1]]);
    assert_inputs(board, Black, THREATS, &[]);
    // The bishop is trapped.
    assert_inputs("k7/8/8/8/8/6P1/5PKb/8", White, ESCAPES, &[[1, 0, 1]]);
}

#[test]
fn a_pinned_piece_defends_nothing() {
    let board = "4k3/4n3/8/3p4/8/1B6/8/K3R3";
    assert_inputs(board, White, KING_SHIELDS, &[[0, Knight as usize, 1, 0, 0]]);
    assert_inputs(board, White, THREATS, &[[Pawn as usize, 3, 0, 0], [Knight as usize, 2, 1, 0]]);
    assert_inputs(board, White, ESCAPES, &[[0, 0, 0]]);
    // Our knight can discover an attack by a loose bishop.
    assert_inputs("k6q/8/8/8/3N4/8/1B6/4K3", White, QUEEN_SHIELDS, &[[1, Knight as usize, 0, 1, 0]]);
}

#[test]
fn a_battery_makes_a_contact_check_safe() {
    let (alone, backed) = ("5rk1/5ppp/8/8/8/3Q4/8/K7", "5rk1/5ppp/8/8/8/3Q4/2B5/K7");
    assert_inputs(alone, White, CHECKS, &[[0, 0, 0, 1]]);
    assert_inputs(backed, White, CHECKS, &[[0, 0, 0, 2]]);
    assert_inputs(backed, White, MATING_CHANCES, &[[1, 0, 1, 1]]);
    assert_inputs(backed, White, KING_RING, &[[1, 1, 1, 1]]);
}

#[test]
fn doubled_rooks_attack_twice() {
    assert_inputs("3r3k/8/8/3p4/8/8/3R4/K2R4", White, THREATS, &[[Pawn as usize, 2, 1, 1]]);
}

#[test]
fn forks_and_passers_are_seen() {
    assert_inputs("r3k3/8/8/3N4/8/8/8/K7", White, COMING_THREATS, &[[0, 1, 0]]);
    assert_inputs("7k/8/8/2n1n3/8/2P5/3P4/K7", White, COMING_THREATS, &[[2, 0, 0]]);
    // Only the pawn on a6 is passed. Its way is free, and both kings are far.
    assert_inputs("7k/6p1/P7/7P/8/8/8/7K", White, PASSERS, &[[4, 3, 4, 2]]);
    // The rear pawn is not passed, and our own rook stops the other.
    assert_inputs("7k/R7/P7/P7/8/8/8/7K", White, PASSERS, &[[4, 0, 4, 2]]);
}

#[test]
fn a_pawn_is_stuck_behind_a_man_or_before_a_square_that_a_pawn_guards() {
    // The pawn on a4 is blocked, and g5 guards h4. Those on c2 and h3 are unopposed.
    let pawns = "4k3/8/8/p5p1/P7/7P/2P5";
    assert_inputs(&format!("{pawns}/4K3"), White, PAWN_PLAY, &[[1, 2, 2, 0]]);
    assert_inputs(&format!("{pawns}/4K3"), Black, PAWN_PLAY, &[[0, 2, 1, 0]]);
    assert_inputs("2b1k3/8/8/8/8/8/8/2B1K3", White, PAWN_PLAY, &[[0, 0, 0, 1]]);
    assert_inputs("2b1k3/8/8/8/8/8/8/4KB2", White, PAWN_PLAY, &[[0, 0, 0, 0]]);
    assert_inputs("4k3/8/8/8/8/8/8/2B1KB2", White, PAWN_PLAY, &[[0, 0, 0, 0]]);
}

#[test]
fn mobility_leaves_out_what_cheaper_pieces_attack() {
    // The pawn keeps the knight from b5. The bishop keeps the rook from h4.
    assert_inputs("1k6/8/p7/8/3N4/8/8/K3b2R", White, MOBILITY, &[[0, 0, 7, 1], [2, 0, 9, 2]]);
    assert_inputs(
        "rnbqkbnr/pppppppp/8/8/8/8/8/4K3",
        Black,
        MOBILITY,
        &[[0, 1, 4, 0], [1, 1, 0, 0], [2, 1, 0, 0], [3, 0, 0, 0]],
    );
}

#[test]
fn each_wing_has_its_right_to_castle() {
    let board = "r3k2r/8/8/8/8/8/8/R3K2R w";
    assert_inputs(&format!("{board} Kq"), White, CASTLING, &[[1, 0]]);
    assert_inputs(&format!("{board} Kq"), Black, CASTLING, &[[0, 1]]);
    assert_inputs(&format!("{board} KQ"), White, CASTLING, &[[1, 1]]);
    assert_inputs(&format!("{board} KQ"), Black, CASTLING, &[]);
}

#[test]
fn the_inputs_are_the_same_for_either_colour_and_wing() {
    let mut random = fastrand::Rng::with_seed(1);
    let crowded = "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w".parse().unwrap();
    // Castling alone differs between the wings.
    let usual: Position = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -".parse().unwrap();
    for mut position in [usual, crowded].into_iter().cycle().take(40) {
        for _ in 0..200 {
            let mut turned = Setup { side_to_move: !position.side_to_move(), ..Setup::empty() };
            for (piece, square) in position.placements() {
                turned.board[63 - square.index()] = Some(Piece::new(!piece.color(), piece.kind()));
            }
            let inputs = inputs_of(&position);
            assert!(inputs.len() <= MAX_ACTIVE);
            assert_eq!(inputs, inputs_of(&Position::from_setup(&turned).unwrap()), "{position}");
            let Some(mv) = random.choice(position.move_list()) else { break };
            position.play_unchecked(mv);
        }
    }
}

#[test]
fn the_nnue_score_has_seventeen_steps() {
    let steps = [i32::MIN, -400, -49, 49, 50, i32::MAX].map(|score| of_nnue_score(score) - 2 * INPUTS_A_SIDE);
    assert_eq!(steps, [0, 4, 8, 8, 9, 16]);
}
