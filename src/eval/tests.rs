use super::{
    Score,
    architecture::{ATTACK_ROWS, ATTACK_WIDTH, Head, KingBuckets, Shape},
    classical::{self, PawnTable},
    compact::{self, CompactNet},
    container::{self, Kind},
    length::Length,
    nnue::{Network, Weights, Width, check},
    policy::Policy,
};
use crate::{
    chess::{Bitboard, Piece, Position, Setup},
    sys::simd::{Tier, dispatch},
};

fn random_weights(width: usize, king_buckets: KingBuckets, input_limit: i16, random: &mut fastrand::Rng) -> Weights {
    Weights {
        width: Width::new(width).unwrap(),
        king_buckets,
        learnt: None,
        input: (0..(768 * king_buckets.count() + 1) * width).map(|_| random.i16(-input_limit..=input_limit)).collect(),
        output: (0..16 * width).map(|_| random.i16(-128..=128)).collect(),
        output_biases: std::array::from_fn(|_| random.i32(-9999..9999)),
        attacks: Vec::new(),
    }
}

fn with_attack_net(weights: Weights, weight: impl FnMut() -> i16) -> Weights {
    Weights { attacks: std::iter::repeat_with(weight).take(ATTACK_ROWS * ATTACK_WIDTH).collect(), ..weights }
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
fn incremental_updates_equal_full_recomputation_in_every_shape_and_tier() {
    let mut random = fastrand::Rng::with_seed(1);
    let (none, many) = (KingBuckets::NONE, KingBuckets::new(std::array::from_fn(|square| square as u8 / 2)).unwrap());
    for (width, buckets, input_limit) in [
        (16, none, 60),
        (48, many, 60),
        (256, none, 60),
        (160, KingBuckets::FOUR, 60),
        (96, none, 992),
        (2048, none, 60),
    ] {
        let mut weights = random_weights(width, buckets, input_limit, &mut random);
        if buckets != none {
            weights = with_attack_net(weights, || random.i16(-60..=60));
        }
        let network = Network::from_file("random", &weights.to_file()).unwrap();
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
    let mut weights = random_weights(Width::MAX, KingBuckets::NONE, 0, &mut random);
    weights.input.fill(992);
    weights.output.fill(128);
    weights = with_attack_net(weights, || 287);
    weights.attacks[(ATTACK_ROWS - 8) * ATTACK_WIDTH..].fill(128);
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
    let weights = random_weights(16, KingBuckets::NONE, 60, &mut fastrand::Rng::with_seed(1));
    let file = weights.to_file();
    assert_eq!(Weights::from_file(&file).unwrap(), weights);
    let changed = |offset: usize| [&file[..offset], &[file[offset] ^ 4], &file[offset + 1..]].concat();
    let (shape, payload) = (weights.width.applied_to(Head::Evaluation.shape()), &file[container::HEADER_BYTES..]);
    for (bytes, cause) in [
        (Vec::new(), "not a Vaquita net"),
        (changed(8), "format version 5"),
        (changed(16), "checksum"),
        (changed(999), "checksum"),
        (file[..20].to_vec(), "has 20 bytes"),
        (file[..999].to_vec(), "has 999 bytes"),
        (container::seal(Kind::Checkpoint, shape, None, payload), "is a training checkpoint"),
        (
            container::seal(Kind::Network, Shape { king_buckets: KingBuckets::FOUR, ..shape }, None, payload),
            "wrong number of weights",
        ),
        (container::seal(Kind::Network, Shape { outputs: 4, ..shape }, Some(9), payload), "4 outputs"),
        (container::seal(Kind::Network, Shape { width: 32, ..shape }, None, payload), "wrong number of weights"),
        (Weights { output: vec![129; 256], ..weights.clone() }.to_file(), "overflow"),
        (with_attack_net(weights.clone(), || 288).to_file(), "attack input weight beyond ±287"),
        (with_attack_net(weights.clone(), || 129).to_file(), "attack output weight beyond ±128"),
        (Weights { attacks: vec![0; ATTACK_WIDTH], ..weights.clone() }.to_file(), "wrong number of weights"),
        (
            container::seal(Kind::Network, Shape { has_attack_net: true, ..Head::Policy.shape() }, None, payload),
            "with an attack net, but only an evaluation can have one",
        ),
    ] {
        let message = Weights::from_file(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

fn random_compact_file(shape: Shape, largest_output: i8, random: &mut fastrand::Rng) -> Vec<u8> {
    let width = usize::from(shape.width);
    let weights = (0..compact::row_count(shape) * width).map(|index| {
        let largest = if index / width <= shape.inputs.into() { 40 } else { largest_output };
        random.i8(-largest..=largest) as u8
    });
    container::seal(Kind::Network, shape, None, &weights.collect::<Vec<_>>())
}

#[test]
fn every_tier_gives_the_same_policy_and_length() {
    let mut random = fastrand::Rng::with_seed(1);
    for width in [16, 80, 2048] {
        let [policy, length] = [Head::Policy.shape(), Head::Length.shape()].map(|shape| {
            let file = random_compact_file(Shape { width, ..shape }, compact::MAX_OUTPUT_WEIGHT, &mut random);
            CompactNet::from_file("random", &file, shape.head).unwrap()
        });
        let (policy, length, mut position) = (Policy(policy), Length(length), Position::default());
        for _ in 0..200 {
            let Some(mv) = random.choice(position.move_list()) else { break };
            let score = Score(random.i32(-9000..9000));
            let answer = |tier| {
                dispatch!(tier, |simd| (policy.logits(simd, &position), length.plies_left(simd, &position, score)))
            };
            let answers: Vec<_> = Tier::supported().map(answer).collect();
            assert!(answers.iter().all(|answer| *answer == answers[0]), "{position}");
            position.play_unchecked(mv);
        }
    }
}

#[test]
fn a_bad_compact_net_is_refused_with_its_cause() {
    let (shape, mut random) = (Head::Length.shape(), fastrand::Rng::with_seed(1));
    for (file, cause) in [
        (random_compact_file(shape, 43, &mut random), "beyond ±42"),
        (random_compact_file(Shape { inputs: 768, ..shape }, 1, &mut random), "has 768 inputs"),
        (random_compact_file(Shape { width: 20, ..shape }, 1, &mut random), "the width is 20"),
        (container::seal(Kind::Network, shape, None, &[0; 99]), "wrong number of weights"),
    ] {
        let message = CompactNet::from_file("bad", &file, shape.head).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
