//! The search's numbers, one a line: `name = default, range`. Margins are in centipawns.

mod registry;

use registry::tunables;
pub use registry::{ADJUSTABLE, TUNING_BUILD, Tunable, apply_environment};

tunables! {
    aspiration_window = 14, 5..=40;
    aspiration_growth_percent = 45, 15..=100;

    material_scale_base = 760, 500..=1000;
    pawn_correction_weight = 60, 0..=150;
    piece_correction_weight = 45, 0..=150;
    move_correction_weight = 45, 0..=150;
    correction_rate = 40, 10..=120;

    reverse_futility_per_depth = 70, 30..=140;
    reverse_futility_improving = 65, 0..=140;
    razoring_base = 120, 0..=400;
    razoring_per_depth = 220, 100..=400;
    null_move_base = 130, 0..=300;
    null_move_per_depth = 18, 0..=40;
    null_move_eval_divisor = 190, 80..=400;
    probcut_margin = 210, 100..=350;
    probcut_improving = 55, 0..=120;
    hindsight_margin = 110, 20..=250;

    late_move_base = 300, 100..=700;
    late_move_quadratic = 100, 50..=160;
    futility_base = 130, 30..=300;
    futility_per_depth = 95, 40..=180;
    futility_history_divisor = 250, 100..=800;
    history_pruning_per_depth = 3600, 1000..=8000;
    quiet_exchange_quadratic = 22, 5..=50;
    noisy_exchange_per_depth = 95, 40..=160;
    good_capture_history_divisor = 48, 16..=128;
    quiescence_futility = 150, 50..=350;
    quiescence_exchange = 40, 0..=150;

    singular_margin_sixteenths = 16, 6..=40;
    double_extension_margin = 14, 0..=50;
    triple_extension_margin = 85, 30..=200;

    // Reductions are in 1/1024 ply.
    reduction_quiet_base = 900, 0..=1800;
    reduction_noisy_base = 100, -1000..=1000;
    reduction_log_scale = 420, 250..=650;
    reduction_off_pv = 700, 0..=2000;
    reduction_former_pv = 700, 0..=2000;
    reduction_cut_node = 1400, 0..=2800;
    reduction_not_improving = 600, 0..=1600;
    reduction_check = 900, 0..=2000;
    reduction_noisy_table_move = 800, 0..=2000;
    reduction_child_cutoffs = 800, 0..=2000;
    reduction_killer = 700, 0..=2000;
    reduction_per_correction = 5, 0..=16;
    reduction_quiet_history = 110, 30..=250;
    reduction_noisy_history = 130, 30..=300;
    deeper_margin = 45, 10..=120;
    shallower_margin = 9, 0..=30;

    history_bonus_per_depth = 190, 80..=400;
    history_bonus_offset = 80, -100..=250;
    history_bonus_max = 1800, 800..=3500;
    history_penalty_per_depth = 210, 80..=450;
    history_penalty_offset = 70, -100..=250;
    history_penalty_max = 1500, 600..=3500;
    fail_low_bonus_percent = 70, 0..=200;
    eval_swing_weight = 6, 0..=20;
    countermove_bonus = 3000, 0..=12000;
    check_bonus = 6000, 0..=16000;
    threat_bonus = 8000, 0..=20000;

    time_moves_left = 22, 12..=40;
    time_increment_percent = 80, 40..=100;
    time_soft_percent = 72, 40..=120;
    time_hard_percent = 420, 200..=700;
    time_node_share_base = 220, 160..=300;
    time_node_share_slope = 150, 60..=155;
    time_unstable_percent = 135, 100..=200;
    time_stability_step = 7, 0..=12;
    time_falling_score_permille = 8, 0..=25;
}
