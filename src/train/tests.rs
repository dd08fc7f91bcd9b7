use std::ops::ControlFlow::{Break, Continue};

use super::{
    checkpoint::Checkpoint,
    dataset::{self, Dataset},
    example::Example,
    model::{self, MODEL_ROWS, Matrix},
    parameters::{self, PARAMETER_ROWS, Parameters},
    *,
};
use crate::{
    chess::Position,
    data::{GameRecord, GameResult},
    eval::{
        Score,
        nnue::{CENTIPAWN_SCALE, Network, check},
    },
    sys::simd::{Tier, dispatch},
};

const BY_SCORE: Objective = Objective { lambda: 0.0, scale: 400.0, lookahead: 0 };

/// Random moves, scored by the embedded net.
fn games(count: usize) -> Vec<GameRecord> {
    let (network, mut random) = (Network::embedded().unwrap(), fastrand::Rng::with_seed(1));
    let mut play = || {
        let (mut position, mut moves) = (Position::default(), Vec::new());
        while let Some(mv) = random.choice(position.move_list()).filter(|_| moves.len() < 150) {
            moves.push((mv, check::evaluate_from_scratch(&network, &position).flipped_for(position.side_to_move())));
            position.play_unchecked(mv);
        }
        GameRecord { start: Position::default(), moves, result: GameResult::ALL[random.usize(..3)] }
    };
    (0..count).map(|_| play()).collect()
}

fn settings(folder: &Path, game_count: usize) -> Settings {
    let data = folder.join("games.bin");
    std::fs::write(&data, games(game_count).iter().flat_map(GameRecord::encode).collect::<Vec<_>>()).unwrap();
    Settings {
        data: vec![data],
        max_positions: u64::MAX,
        width: Width::new(32).ok(),
        epochs: 3,
        batch: 500,
        learning_rate: 0.004,
        weight_decay: 0.1,
        objective: BY_SCORE,
        threads: 2,
        buffer_megabytes: 1,
        seed: 1,
        resume: None,
        out: folder.join("net.nnue"),
    }
}

fn folded(parameters: &Parameters) -> Matrix {
    let mut model = Matrix::zeroed(MODEL_ROWS, parameters.0.width());
    parameters.clone().clip_and_fold(&mut model);
    model
}

#[test]
fn gradients_match_finite_differences() {
    let mut examples = Vec::new();
    games(1)[0].replay(|sample| examples.push(Example::new(sample.position, 0.3)));
    let mut random = fastrand::Rng::with_seed(1);
    // One whole tile and a remainder.
    let mut parameters = Parameters::random(Width::new(80).unwrap(), &mut random);
    // Off, on and saturated, but away from the corner at 1, where a finite difference is not the derivative.
    parameters.0.row_mut(model::BIAS_ROW).fill_with(|| [-1.0, 0.1, 0.1, 0.1, 2.5][random.usize(..5)]);
    for tier in Tier::supported() {
        let mut gradient = Matrix::zeroed(PARAMETER_ROWS, parameters.0.width());
        dispatch!(tier, |simd| model::assess(simd, &folded(&parameters), 1.5, &examples, Some(&mut gradient)));
        parameters::share_gradient(&mut gradient);

        let mut nonzero = 0;
        for row in 0..PARAMETER_ROWS {
            let column = if row == model::OUTPUT_BIAS_ROW { 7 } else { random.usize(..80) };
            let [above, below] = [1e-3, -1e-3].map(|nudge| {
                let mut nudged = parameters.clone();
                nudged.0.row_mut(row)[column] += nudge;
                dispatch!(tier, |simd| model::assess(simd, &folded(&nudged), 1.5, &examples, None)).sum
            });
            let (measured, computed) = ((above - below) / 2e-3, f64::from(gradient.row(row)[column]));
            assert!(
                (measured - computed).abs() < 0.01 * computed.abs() + 1e-3,
                "row {row}: {measured} against {computed}"
            );
            nonzero += usize::from(computed.abs() > 0.01);
        }
        assert!(nonzero > 20, "{nonzero}");
    }
}

#[test]
fn training_learns_and_the_quantised_net_is_close_to_the_float_net() {
    let folder = tempfile::tempdir().unwrap();
    let settings = settings(folder.path(), 400);
    assert!(run(&settings, &mut |_| Continue(())).unwrap().is_continue());
    let checkpoint = Checkpoint::read(&Outputs::beside(&settings.out).checkpoint).unwrap();
    let epochs = &checkpoint.finished_epochs;
    assert!(epochs[2].training_loss < epochs[0].training_loss / 2.0, "{epochs:?}");

    let (network, model) = (Network::load(&settings.out).unwrap(), folded(&checkpoint.parameters));
    let (mut hidden, mut errors, mut sizes) = (Matrix::zeroed(2, model.width()), 0.0, 0.0);
    for game in games(20) {
        game.replay(|sample| {
            let features = Example::new(sample.position, 0.5).features();
            model::activate(&model, std::slice::from_ref(&features), &mut hidden);
            let float =
                dispatch!(|simd| model::output(simd, &model, features.bucket, &hidden, 0)) * f32::from(CENTIPAWN_SCALE);
            let Score(quantised) = check::evaluate_from_scratch(&network, sample.position);
            (errors, sizes) = (errors + (float - quantised as f32).abs(), sizes + float.abs());
        });
    }
    assert!(errors < 0.03 * sizes, "{errors} of {sizes}");
}

#[test]
fn an_interrupted_run_resumes_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let whole = settings(folder.path(), 700);
    assert!(run(&whole, &mut |_| Continue(())).unwrap().is_continue());

    let mut pieces = Settings { out: folder.path().join("pieces.nnue"), ..whole.clone() };
    let (mut batches, mut interruptions) = (0, 0);
    let mut stop_often = |event: Event<'_>| {
        batches += u32::from(matches!(event, Event::Batch { .. }));
        if batches % 67 == 0 { Break(()) } else { Continue(()) }
    };
    while run(&pieces, &mut stop_often).unwrap().is_break() {
        pieces.resume = Some(Outputs::beside(&pieces.out).checkpoint);
        interruptions += 1;
    }
    assert!(interruptions > 3);
    let [first, second] =
        [whole, pieces].map(|settings| std::fs::read(Outputs::beside(&settings.out).checkpoint).unwrap());
    assert!(first == second);
}

#[test]
fn an_epoch_larger_than_the_buffer_has_every_position_once() {
    let folder = tempfile::tempdir().unwrap();
    let dataset = Dataset::index(&settings(folder.path(), 500).data, u64::MAX, BY_SCORE).unwrap();
    let kept: u64 = games(500).iter().map(GameRecord::kept_positions).sum();
    assert_eq!((dataset.examples() + dataset.validation.len()) as u64, kept);
    assert!(!dataset.validation.is_empty());

    let [mut small, mut large] = [10_000, usize::MAX / 2].map(|capacity| {
        let (mut random, mut targets) = (fastrand::Rng::with_seed(1), Vec::new());
        for load in dataset.deal(capacity, &mut random) {
            let mut examples = bytemuck::zeroed_vec::<Example>(dataset::count(&load));
            assert!(examples.len() <= capacity + dataset.largest_run());
            dataset.load(&load, &mut examples).unwrap();
            let size = examples.len();
            let piles = piles::Piles::shuffled(&mut examples, 3, &mut random);
            for start in (0..size).step_by(1000) {
                targets
                    .extend(piles.batch(start..size.min(start + 1000)).concat().iter().map(|it| it.target.to_bits()));
            }
        }
        targets
    });
    assert_ne!(small, large);
    small.sort_unstable();
    large.sort_unstable();
    assert!(small == large && small.len() == dataset.examples() && small[0] != 0);
}

#[test]
fn a_quantised_net_can_be_widened_without_changing_its_scores() {
    let (weights, _) = crate::eval::nnue::Weights::from_file(Network::EMBEDDED_FILE).unwrap();
    let parameters = Parameters::dequantised(&weights);
    assert!(parameters.quantised() == weights);
    let wider = parameters.widened(Width::new(weights.width.get() + 48).unwrap(), &mut fastrand::Rng::with_seed(1));
    let wider = Network::from_file("wider", &wider.quantised().to_file()).unwrap();
    games(1)[0].replay(|sample| {
        let score = check::evaluate_from_scratch(&wider, sample.position);
        assert_eq!(score.flipped_for(sample.position.side_to_move()), sample.white_score);
    });
}

#[test]
fn a_net_in_bullets_layout_is_imported() {
    // Width 16. Neuron 3 sees an own queen on d1, and bucket 0 reads it for the side to move.
    let mut values = vec![0_i16; 785 * 16 + 8];
    values[(4 * 64 + 3) * 16 + 3] = 255;
    values[769 * 16 + 3] = 64;
    values[785 * 16] = 255 * 16;
    let mut file: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    file.extend(b"bullet".iter().cycle().take(file.len().next_multiple_of(64) - file.len()));
    let network = Network::from_file("bullet", &import::from_bullet(&file).unwrap()).unwrap();
    for (fen, score) in [("7k/8/8/8/8/8/8/K2Q4 w", 500), ("k3q2K/8/8/8/8/8/8/8 w", 100), ("4q2k/8/8/8/8/8/8/K7 b", 500)]
    {
        assert_eq!(check::evaluate_from_scratch(&network, &fen.parse().unwrap()), Score(score), "{fen}");
    }
    assert!(import::from_bullet(&file[1..]).is_err());
}
