use std::ops::ControlFlow::{Break, Continue};

use super::{
    checkpoint::Checkpoint,
    dataset::{self, Dataset},
    layout::Layout,
    matrix::Matrix,
    optimiser::{AdamW, LearningRate},
    parameters::Parameters,
    tasks::{EvaluationTask, LengthTask, PolicyTask, Task, evaluation},
    *,
};
use crate::{
    chess::{GameResult, Position},
    data::{GameRecord, Reader},
    eval::{
        AuxiliaryNets, Score,
        architecture::{ATTACK_WIDTH, CENTIPAWN_SCALE},
        attack_net::AttackNet,
        compact::CompactNet,
        nnue::check,
        policy::Policy,
    },
    sys::simd::{Tier, dispatch},
};

const BY_SCORE: Objective = Objective { lambda: 0.0, scale: 400.0, lookahead: 0 };

const BY_SCORE_TASK: EvaluationTask =
    EvaluationTask { objective: BY_SCORE, layout: plain(Head::Evaluation), is_nnue_frozen: false };

const fn plain(head: Head) -> Layout {
    Layout { head, king_buckets: KingBuckets::NONE, has_attack_net: false }
}

const LARGEST: Layout = Layout { head: Head::Evaluation, king_buckets: KingBuckets::FOUR, has_attack_net: true };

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
        head: Head::Evaluation,
        data: vec![data],
        max_positions: u64::MAX,
        width: Width::new(32).ok(),
        king_buckets: None,
        recipe: Recipe::Plain,
        choices: Choices { epochs: Some(3), batch: Some(500), learning_rate: Some(0.004), weight_decay: None },
        rehearse: None,
        learnt: None,
        objective: BY_SCORE,
        threads: 2,
        buffer_megabytes: 1,
        seed: 1,
        resume: None,
        out: folder.join("net.nnue"),
    }
}

fn examples<T: Task>(task: T, games: &[GameRecord]) -> Vec<T::Example> {
    let (bytes, mut examples) = (games.iter().flat_map(GameRecord::encode).collect::<Vec<_>>(), Vec::new());
    let mut reader = Reader::new(&bytes[..], 0);
    while let Some(game) = reader.next_game().unwrap() {
        task.for_each_example(&game, |example| examples.push(example)).unwrap();
    }
    examples
}

/// Random outputs too, and neurons that are off, on and saturated. None is near the corner at 1, where a finite
/// difference is not the derivative.
fn lively(layout: Layout, width: usize, random: &mut fastrand::Rng) -> Parameters {
    let mut parameters = Parameters::random(layout, Width::new(width).unwrap(), random);
    let matrix = &mut parameters.matrix;
    if layout.head == Head::Evaluation {
        matrix.row_mut(layout.bias_row()).fill_with(|| [-1.0, 0.1, 0.1, 0.1, 2.5][random.usize(..5)]);
    } else {
        matrix.values_mut().iter_mut().for_each(|weight| *weight /= 3.0);
        matrix.row_mut(layout.bias_row()).fill_with(|| [-0.9, 0.4, 0.4][random.usize(..3)]);
    }
    for row in layout.bias_row() + 1..layout.model_rows() {
        matrix.row_mut(row).fill_with(|| 0.3 * (random.f32() - 0.5));
    }
    if let Some((inputs, outputs)) = matrix.narrow_rows_mut().split_at_mut_checked(AttackNet::output_row(0)) {
        // The steps of the NNUE's score have no derivative.
        inputs[AttackNet::BIAS_ROW - 17..AttackNet::BIAS_ROW].as_flattened_mut().fill(0.0);
        outputs.as_flattened_mut().fill_with(|| 0.6 * (random.f32() - 0.5));
    }
    parameters
}

fn check_gradient<T: Task>(layout: Layout, task: T, examples: &[T::Example], tolerance: f64) {
    let mut random = fastrand::Rng::with_seed(1);
    // One whole tile and a remainder.
    let parameters = lively(layout, 80, &mut random);
    let head = layout.head;
    for tier in Tier::supported() {
        let mut gradient = Matrix::zeroed_like(&parameters.matrix);
        dispatch!(tier, |simd| task.assess(simd, &parameters.folded(), examples, Some(&mut gradient)));
        layout.share_gradient(&mut gradient);

        let bias = layout.bias_row();
        let mut ends = [0, bias, bias + 1, layout.model_rows(), layout.rows()].map(|row| row * 80).to_vec();
        if layout.has_attack_net {
            ends.extend([gradient.values().len() - 8 * ATTACK_WIDTH, gradient.values().len()]);
        }
        for weights in ends.windows(2).map(|ends| ends[0]..ends[1]) {
            let moving = weights.clone().filter(|&index| gradient.values()[index].abs() > 0.01);
            let chosen = [random.choose_multiple(moving, 20), random.choose_multiple(weights.clone(), 10)].concat();
            assert_eq!(chosen.len(), 30, "{head:?} {weights:?}");
            for index in chosen {
                let [above, below] = [2e-3, -2e-3].map(|nudge| {
                    let mut nudged = parameters.clone();
                    nudged.matrix.values_mut()[index] += nudge;
                    dispatch!(tier, |simd| task.assess(simd, &nudged.folded(), examples, None)).sum
                });
                let (measured, computed) = ((above - below) / 4e-3, f64::from(gradient.values()[index]));
                let is_close = (measured - computed).abs() < 0.01 * computed.abs() + tolerance;
                assert!(is_close, "{head:?} row {}: {measured} against {computed}", index / 80);
            }
        }
    }
}

#[test]
fn gradients_match_finite_differences() {
    let games = games(40);
    let objective = Objective { lambda: 0.3, scale: 270.0, lookahead: 0 };
    for layout in [plain(Head::Evaluation), LARGEST] {
        let task = EvaluationTask { objective, layout, ..BY_SCORE_TASK };
        check_gradient(task.layout, task, &examples(task, &games[..1]), 1e-3);
    }
    check_gradient(plain(Head::Policy), PolicyTask, &examples(PolicyTask, &games[..1]), 2e-3);
    // Far from the end, no error is near the corner of its absolute value. The losses are large, and so is their rounding.
    check_gradient(plain(Head::Length), LengthTask, &examples(LengthTask, &games)[..8], 2e-2);
}

#[test]
fn the_quantised_policy_and_length_are_close_to_the_float_nets_and_survive_a_round_trip() {
    let (games, mut random) = (games(40), fastrand::Rng::with_seed(1));
    let [policy, _] = [Head::Policy, Head::Length].map(|head| {
        let file = lively(plain(head), 80, &mut random).to_net_file();
        let rounded = Parameters::from_net_file(&file).unwrap();
        assert!(rounded.to_net_file() == file);
        (rounded.folded(), file)
    });

    let (net, mut surprise) = (Policy(CompactNet::from_file("", &policy.1, Head::Policy).unwrap()), 0.0);
    games[0].replay(|sample| {
        surprise -= net.chances(sample.position).iter().find(|(mv, _)| *mv == sample.played).unwrap().1.ln();
    });
    let float = dispatch!(|simd| PolicyTask.assess(simd, &policy.0, &examples(PolicyTask, &games[..1]), None));
    assert!(
        (surprise - float.sum).abs() < 0.1 * (float.sum - float.sum_if_blank).abs(),
        "{surprise} against {float:?}"
    );

    let countdowns = examples(LengthTask, &games);
    let embedded = Parameters::from_net_file(AuxiliaryNets::LENGTH_FILE).unwrap().folded();
    let float = dispatch!(|simd| LengthTask.assess(simd, &embedded, &countdowns, None)).mean();
    let appraisal = LengthTask.appraise(AuxiliaryNets::LENGTH_FILE, &countdowns, &countdowns).unwrap();
    assert!(
        matches!(appraisal, Some(Appraisal::Length { net, .. }) if (net - float).abs() < 1.0),
        "{appraisal:?} {float}"
    );
}

fn fools_mate() -> GameRecord {
    let mut game = crate::chess::Game::default();
    let mut play = |text| {
        let mv = game.position().parse_uci_move(text).unwrap();
        game.play(mv).unwrap();
        (mv, Score(0))
    };
    let moves = ["f2f3", "e7e5", "g2g4", "d8h4"].map(&mut play).to_vec();
    GameRecord { start: Position::default(), moves, result: GameResult::BlackWon }
}

#[test]
fn the_length_is_learnt_only_from_games_that_the_rules_ended() {
    let mated = fools_mate();
    let resigned = GameRecord { moves: mated.moves[..3].to_vec(), ..mated.clone() };
    let blank = Matrix::zeroed(plain(Head::Length).model_rows(), Width::new(16).unwrap());
    let loss = dispatch!(|simd| LengthTask.assess(
        simd,
        &blank,
        &examples(LengthTask, &[resigned.clone(), mated.clone()]),
        None
    ));
    assert_eq!((loss.examples, loss.sum), (4, 4.0 + 3.0 + 2.0 + 1.0));
}

#[test]
fn training_learns_and_the_quantised_net_is_close_to_the_float_net() {
    let folder = tempfile::tempdir().unwrap();
    let settings = Settings { king_buckets: Some(KingBuckets::FOUR), ..settings(folder.path(), 400) };
    assert!(run(&settings, &mut |_| Continue(())).unwrap().is_continue());
    let checkpoint = Checkpoint::read(&checkpoint_beside(&settings.out)).unwrap();
    let epochs = &checkpoint.finished_epochs;
    assert!(epochs[2].training_loss < epochs[0].training_loss / 2.0, "{epochs:?}");

    let (network, model) = (Network::load(&settings.out).unwrap(), checkpoint.parameters.folded());
    assert_eq!(network.input_weights(), 768 * model.width().get(), "only one bucket counts toward its memory");
    let (mut hidden, mut errors, mut sizes) = (Matrix::zeroed(2, model.width()), 0.0, 0.0);
    for game in games(20) {
        game.replay(|sample| {
            let example = tasks::Example::new(sample.position, 0.5);
            model.activate(&example.inputs(&KingBuckets::FOUR), &mut hidden);
            let float = dispatch!(|simd| evaluation::output(
                simd,
                checkpoint.parameters.layout,
                &model,
                example.bucket(),
                &hidden,
                0
            )) * f32::from(CENTIPAWN_SCALE);
            let Score(quantised) = check::evaluate_from_scratch(&network, sample.position);
            (errors, sizes) = (errors + (float - quantised as f32).abs(), sizes + float.abs());
        });
    }
    assert!(errors < 0.03 * sizes, "{errors} of {sizes}");
}

#[test]
fn only_the_own_rows_of_king_buckets_learn_at_a_fifth_of_the_rate() {
    let three = Layout { king_buckets: KingBuckets::new([2; 32]).unwrap(), ..LARGEST };
    for (layout, slow_rows) in [(plain(Head::Evaluation), 0), (plain(Head::Policy), 0), (three, 2304), (LARGEST, 3072)]
    {
        let mut parameters =
            Parameters { layout, matrix: layout.blank_parameters(Width::new(48).unwrap()), learnt: None };
        let mut gradients = [Matrix::zeroed_like(&parameters.matrix)];
        gradients[0].values_mut().fill(-1.0);
        let rate = LearningRate { rate: 0.5, weight_decay: 0.0, bucketed_weights: parameters.bucketed_weights() };
        AdamW::new(&parameters.matrix).step(&mut parameters.matrix, &mut gradients, 1, 0, rate);
        for (index, weight) in parameters.matrix.values().iter().enumerate() {
            let expected = if index < 48 * slow_rows { 0.1 } else { 0.5 };
            assert!((weight - expected).abs() < 1e-4, "{weight} at {index} of {layout:?}");
        }
    }
}

#[test]
fn an_attack_net_is_added_and_learns_while_the_nnue_stays_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let first = settings(folder.path(), 400);
    let (resume, out) = (Some(first.out.clone()), folder.path().join("attacks.nnue"));
    let second = Settings { recipe: Recipe::Attacks, resume, out, ..first.clone() };
    let [(before, loss_before), (after, loss_after)] = [&first, &second].map(|settings| {
        assert!(run(settings, &mut |_| Continue(())).unwrap().is_continue());
        let loss = Checkpoint::read(&checkpoint_beside(&settings.out)).unwrap().finished_epochs[2].training_loss;
        (Weights::from_file(&std::fs::read(&settings.out).unwrap()).unwrap(), loss)
    });
    assert!(before.attacks.is_empty() && Weights { attacks: Vec::new(), ..after } == before);
    assert!(loss_after < 0.9 * loss_before, "{loss_after} against {loss_before}");

    for changes_nnue in [
        Settings { width: Width::new(48).ok(), ..second.clone() },
        Settings { king_buckets: Some(KingBuckets::FOUR), ..second.clone() },
        Settings { choices: Choices { weight_decay: Some(0.5), ..second.choices }, ..second.clone() },
    ] {
        assert!(matches!(run(&changes_nnue, &mut |_| Continue(())), Err(TrainError::FrozenNnue)));
    }

    // The engine's integers make the same errors as the trainer's floats.
    let parameters = Checkpoint::read(&checkpoint_beside(&second.out)).unwrap().parameters;
    let (task, network) = (EvaluationTask { layout: parameters.layout, ..BY_SCORE_TASK }, Network::load(&second.out));
    let mut examples = examples(task, &games(20));
    let rehearsal = tasks::Rehearsal { network: &network.unwrap(), share: 1.0 };
    rehearsal.apply(BY_SCORE, &mut examples, &mut [], &mut fastrand::Rng::with_seed(1));
    let difference = dispatch!(|simd| task.assess(simd, &parameters.folded(), &examples, None)).mean();
    assert!(difference < 0.1 * (loss_before - loss_after), "{difference}");
}

#[test]
fn a_net_that_starts_out_poor_on_the_data_has_not_diverged() {
    let mut flipped = games(20);
    flipped.iter_mut().flat_map(|game| &mut game.moves).for_each(|(_, score)| *score = -*score);
    for (head, games) in [(Head::Evaluation, flipped), (Head::Length, vec![fools_mate(); 500])] {
        let folder = tempfile::tempdir().unwrap();
        let usual = settings(folder.path(), 0);
        std::fs::write(&usual.data[0], games.iter().flat_map(GameRecord::encode).collect::<Vec<_>>()).unwrap();
        let choices = Choices { learning_rate: Some(1e-6), ..usual.choices };
        let begun = Settings { head, width: None, choices, resume: Some("embedded".into()), ..usual };
        assert!(run(&begun, &mut |_| Break(())).unwrap().is_break());

        let checkpoint = checkpoint_beside(&begun.out);
        let loss = Checkpoint::from_file_or_net(&std::fs::read(&checkpoint).unwrap()).unwrap().cursor.loss;
        assert!(loss.sum > 1.5 * loss.sum_if_blank, "{head:?}: {loss:?}");
        assert!(run(&Settings { resume: Some(checkpoint), ..begun }, &mut |_| Continue(())).unwrap().is_continue());
    }
}

#[test]
fn an_interrupted_run_resumes_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let usual = settings(folder.path(), 700);
    let of = |head: Head| Settings { head, out: folder.path().join(head.name()), ..usual.clone() };
    resumes_exactly(Settings { choices: Choices { epochs: Some(2), ..usual.choices }, ..of(Head::Policy) });
    resumes_exactly(Settings { choices: Choices { batch: Some(50), ..usual.choices }, ..of(Head::Length) });
    resumes_exactly(usual.clone());
    resumes_exactly(Settings { recipe: Recipe::Continue, resume: Some(usual.out.clone()), ..of(Head::Evaluation) });
    let (resume, out) = (Some(usual.out.clone()), folder.path().join("attacks"));
    resumes_exactly(Settings { recipe: Recipe::Attacks, resume, out, ..usual });
}

fn resumes_exactly(whole: Settings) {
    assert!(run(&whole, &mut |_| Continue(())).unwrap().is_continue());

    let mut pieces = Settings { out: whole.out.with_extension("pieces"), ..whole.clone() };
    let (mut batches, mut interruptions) = (0, 0);
    let mut stop_often = |event: Event<'_>| {
        batches += u32::from(matches!(event, Event::Batch { .. }));
        if batches % 67 == 0 { Break(()) } else { Continue(()) }
    };
    while run(&pieces, &mut stop_often).unwrap().is_break() {
        pieces.resume = Some(checkpoint_beside(&pieces.out));
        interruptions += 1;
    }
    assert!(interruptions > 3);
    let [first, second] = [whole, pieces].map(|settings| std::fs::read(checkpoint_beside(&settings.out)).unwrap());
    assert!(first == second);
}

#[test]
fn a_missing_file_is_named_before_any_game_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["damaged.bin", "missing.bin"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], [0xff; 1000]).unwrap();
    let error = |paths| Dataset::index(paths, u64::MAX, BY_SCORE_TASK).err().unwrap().to_string();
    assert!(error(&paths[..1]).contains("damaged.bin"));
    assert!(error(&paths).contains("missing.bin"));
}

#[test]
fn an_epoch_larger_than_the_buffer_has_every_position_once() {
    let folder = tempfile::tempdir().unwrap();
    let dataset = Dataset::index(&settings(folder.path(), 500).data, u64::MAX, BY_SCORE_TASK).unwrap();
    let kept: u64 = games(500).iter().map(GameRecord::kept_positions).sum();
    assert_eq!((dataset.examples() + dataset.validation.len()) as u64, kept);
    assert!(!dataset.validation.is_empty());

    let [mut small, mut large] = [10_000, usize::MAX / 2].map(|capacity| {
        let (mut random, mut targets) = (fastrand::Rng::with_seed(1), Vec::new());
        for load in dataset.deal(capacity, &mut random) {
            let mut examples = bytemuck::zeroed_vec::<tasks::Example>(dataset::count(&load));
            assert!(examples.len() <= capacity + dataset.largest_run());
            dataset.load(&load, &mut examples, 0.0, random.fork()).unwrap();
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
fn a_quantised_net_can_grow_in_every_way_without_changing_its_scores() {
    let mut random = fastrand::Rng::with_seed(1);
    assert!(Parameters::from_net_file(Network::EMBEDDED_FILE).unwrap().to_net_file() == Network::EMBEDDED_FILE);
    for has_attack_net in [false, true] {
        let layout = Layout { has_attack_net, ..plain(Head::Evaluation) };
        let parameters = Parameters::from_net_file(&lively(layout, 32, &mut random).to_net_file()).unwrap();
        let networks = [(layout, 32), (layout, 80), (LARGEST, 32), (LARGEST, 80)].map(|(layout, width)| {
            let grown = parameters.grown(layout, Width::new(width).unwrap(), &mut random);
            Network::from_file("grown", &grown.to_net_file()).unwrap()
        });
        let original = Network::from_file("", &parameters.to_net_file()).unwrap();
        games(1)[0].replay(|sample| {
            let score = |network: &Network| check::evaluate_from_scratch(network, sample.position);
            assert_eq!(networks.each_ref().map(|network| score(network)), [score(&original); 4]);
        });
    }
}

#[test]
fn an_altered_position_is_a_real_one_less_a_piece() {
    let (network, mut random) = (Network::embedded().unwrap(), fastrand::Rng::with_seed(1));
    games(1)[0].replay(|sample| {
        let real = tasks::Example::new(sample.position, 0.5);
        let [ours, theirs] = real.inputs(network.king_buckets());
        let score = dispatch!(|simd| network.evaluate_rows(simd, [&ours, &theirs], &real.armies()));
        assert_eq!(score, check::evaluate_from_scratch(&network, sample.position));
        let [altered, _] = real.without_a_piece(&mut random).inputs(network.king_buckets());
        assert!(altered.iter().all(|row| ours.contains(row)) && ours.len() - altered.len() <= 1);
    });
}

/// The games say that every position is level, which the embedded net disputes.
#[test]
fn a_net_moves_toward_new_games_by_their_share_of_its_history() {
    let (folder, mut level) = (tempfile::tempdir().unwrap(), games(150));
    level.iter_mut().flat_map(|game| &mut game.moves).for_each(|(_, score)| *score = Score::DRAW);
    let usual = settings(folder.path(), 0);
    std::fs::write(&usual.data[0], level.iter().flat_map(GameRecord::encode).collect::<Vec<_>>()).unwrap();
    let spread = |network: &Network| {
        let mut sum = 0;
        let mut add = |position: &Position| sum += check::evaluate_from_scratch(network, position).0.abs().min(300);
        level[..20].iter().for_each(|game| game.replay(|sample| add(sample.position)));
        f64::from(sum)
    };
    let [young, old] = [1000, 100_000_000].map(|learnt| {
        let (resume, choices) = (Some("embedded".into()), Choices { batch: Some(500), ..Choices::default() });
        let settings =
            Settings { recipe: Recipe::Continue, resume, learnt: Some(learnt), width: None, choices, ..usual.clone() };
        assert!(run(&settings, &mut |_| Continue(())).unwrap().is_continue());
        let network = Network::load(&settings.out).unwrap();
        let positions = Dataset::index(&settings.data, u64::MAX, BY_SCORE_TASK).unwrap().positions();
        assert_eq!(network.learnt(), Some(learnt + positions as u64));
        spread(&network) / spread(&Network::embedded().unwrap())
    });
    assert!(young < 0.7 && (old - 1.0).abs() < 0.01, "{young} {old}");
}

#[test]
fn an_import_keeps_its_king_buckets_and_doubts_a_net_in_another_layout() {
    let (mut random, embedded) = (fastrand::Rng::with_seed(1), Weights::from_file(Network::EMBEDDED_FILE).unwrap());
    let bucketed = Weights::from_file(
        &lively(Layout { king_buckets: KingBuckets::FOUR, ..plain(Head::Evaluation) }, 16, &mut random).to_net_file(),
    )
    .unwrap();
    let biases = bucketed.output_biases.map(|bias| bias as i16);
    let file: Vec<u8> =
        [&bucketed.input[..], &bucketed.output, &biases].concat().iter().flat_map(|it| it.to_le_bytes()).collect();
    assert!(import::from_bullet(&file, KingBuckets::FOUR).unwrap() == bucketed.to_file());
    assert!(import::from_bullet(&file, KingBuckets::NONE).unwrap_err().to_string().contains("--buckets"));

    let doubt =
        |weights: &Weights| import::implausibility(&Network::from_file("", &weights.to_file()).unwrap(), weights);
    let (mut mirrored, mut unmirrored, width) = (embedded.clone(), embedded.clone(), embedded.width.get());
    for row in (5 * 64..6 * 64).filter(|row| row % 8 >= 4) {
        mirrored.input[row * width..][..width].fill_with(|| random.i16(-20..=20));
        unmirrored.input.copy_within((row ^ 7) * width..((row ^ 7) + 1) * width, row * width);
    }
    assert_eq!(doubt(&mirrored), None);
    assert!(doubt(&unmirrored).unwrap().contains("not to be mirrored"));
    assert!(doubt(&bucketed).unwrap().contains("it scores"));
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
    let network = Network::from_file("bullet", &import::from_bullet(&file, KingBuckets::NONE).unwrap()).unwrap();
    for (fen, score) in [("7k/8/8/8/8/8/8/K2Q4 w", 500), ("k3q2K/8/8/8/8/8/8/8 w", 100), ("4q2k/8/8/8/8/8/8/K7 b", 500)]
    {
        assert_eq!(check::evaluate_from_scratch(&network, &fen.parse().unwrap()), Score(score), "{fen}");
    }
    assert!(import::from_bullet(&file[1..], KingBuckets::NONE).is_err());
}
