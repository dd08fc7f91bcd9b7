use super::{
    classical::{self, PawnTable},
    container::{self, Kind},
    nnue::{Network, Weights, Width, check},
};
use crate::{
    chess::{Bitboard, Piece, Position, Setup},
    sys::simd::{Tier, dispatch},
};

fn random_weights(width: usize, input_limit: i16, random: &mut fastrand::Rng) -> Weights {
    Weights {
        width: Width::new(width).unwrap(),
        input: (0..769 * width).map(|_| random.i16(-input_limit..=input_limit)).collect(),
        output: (0..16 * width).map(|_| random.i16(-128..=128)).collect(),
        output_biases: std::array::from_fn(|_| random.i32(-9999..9999)),
    }
}

fn with_colours_swapped(position: &Position) -> Position {
    let mut setup = Setup { side_to_move: !position.side_to_move(), ..Setup::empty() };
    for (piece, square) in position.placements() {
        setup.board[square.index() ^ 56] = Some(Piece::new(!piece.color(), piece.kind()));
    }
    setup.castling_rooks = Bitboard(position.castling_rooks().0.swap_bytes());
    Position::from_setup(&setup).unwrap()
}

#[test]
fn incremental_updates_equal_full_recomputation_at_every_width_and_tier() {
    let mut random = fastrand::Rng::with_seed(1);
    for (width, input_limit) in [(16, 60), (48, 60), (256, 60), (96, 992), (2048, 60)] {
        let network = Network::from_file("random", &random_weights(width, input_limit, &mut random).to_file()).unwrap();
        for tier in Tier::supported() {
            let starts = [
                "r3k2r/1P4p1/8/3pP3/8/8/1p4P1/R3K2R w KQkq d6",
                "rk5r/8/8/8/8/8/8/5RKR w FHah -",
                &Position::default().to_string(),
            ];
            for fen in starts.iter().cycle().take(if width > 256 { 3 } else { 30 }) {
                assert!(check::random_game(tier, &network, &fen.parse().unwrap(), &mut random).unwrap() > 0);
            }
        }
    }
}

#[test]
fn the_largest_allowed_weights_do_not_overflow_the_kernels() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut weights = random_weights(Width::MAX, 0, &mut random);
    weights.input.fill(992);
    weights.output.fill(128);
    let network = Network::from_file("largest", &weights.to_file()).unwrap();
    for tier in Tier::supported() {
        assert!(check::random_game(tier, &network, &Position::default(), &mut random).unwrap() > 0);
    }
}

#[test]
fn both_evaluations_treat_the_colours_alike() {
    let network = Network::embedded().unwrap();
    let classical =
        |position: &Position| dispatch!(|simd| classical::evaluate(simd, position, &mut PawnTable::default()));
    for fen in include_str!("../bench.epd").lines() {
        let position: Position = fen.parse().unwrap();
        let swapped = with_colours_swapped(&position);
        assert_eq!(classical(&position), classical(&swapped), "{fen}");
        assert_eq!(check::evaluate_from_scratch(&network, &position), check::evaluate_from_scratch(&network, &swapped));
    }
}

#[test]
fn a_bad_net_is_refused_with_its_cause() {
    let weights = random_weights(16, 60, &mut fastrand::Rng::with_seed(1));
    let file = weights.to_file();
    assert_eq!(Weights::from_file(&file).unwrap().0, weights);
    let changed = |offset: usize| [&file[..offset], &[file[offset] ^ 4], &file[offset + 1..]].concat();
    let (shape, payload) = (weights.width.shape(), &file[container::HEADER_BYTES..]);
    for (bytes, cause) in [
        (Vec::new(), "not a Vaquita net"),
        (changed(8), "format version 5"),
        (changed(16), "checksum"),
        (changed(999), "checksum"),
        (file[..20].to_vec(), "has 20 bytes"),
        (file[..999].to_vec(), "has 999 bytes"),
        (container::seal(Kind::Checkpoint, shape, payload), "is a training checkpoint"),
        (container::seal(Kind::Network, container::Shape { king_buckets: 4, ..shape }, payload), "4 king buckets"),
        (container::seal(Kind::Network, container::Shape { width: 32, ..shape }, payload), "wrong number of weights"),
        (Weights { output: vec![129; 256], ..weights.clone() }.to_file(), "overflow"),
    ] {
        let message = Weights::from_file(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
