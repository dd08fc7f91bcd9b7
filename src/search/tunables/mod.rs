//! The search's numbers, one a line: `name = default, range`. Margins are in centipawns.

mod registry;

use registry::tunables;
pub use registry::{ADJUSTABLE, SELF_PLAY_PREFIX, TUNING_BUILD, Tunable, apply_environment};

/// Names that a release had. A script may still ask to tune them.
pub const RETIRED: [&str; 5] =
    ["history_pruning_per_depth", "late_move_base", "late_move_quadratic", "policy_reduction", "reduction_killer"];

tunables! {
    aspiration_window = 11, 5..=40;
    aspiration_growth_percent = 46, 15..=100;

    material_scale_base = 700, 400..=1000;
    material_scale_slope = 7, 0..=16;
    pawn_correction_weight = 48, 0..=150;
    piece_correction_weight = 53, 0..=150;
    move_correction_weight = 62, 0..=150;
    correction_rate = 52, 10..=120;

    reverse_futility_per_depth = 66, 30..=140;
    reverse_futility_improving = 66, 0..=140;
    reverse_futility_slip = 15, 0..=60;
    reverse_futility_danger = 50, 0..=100;
    razoring_base = 133, 0..=400;
    razoring_per_depth = 214, 100..=400;
    null_move_base = 125, 0..=300;
    null_move_per_depth = 15, 0..=40;
    null_move_eval_divisor = 198, 80..=400;
    probcut_margin = 206, 100..=350;
    probcut_improving = 39, 0..=120;
    table_probcut_margin = 350, 150..=600;
    hindsight_margin = 123, 20..=250;
    lead_half_way = 64, 20..=200;

    // Quiet moves are pruned by the logarithm of their odds, in 1/128.
    futility_base = 95, -100..=300;
    futility_per_depth = 80, 40..=180;
    futility_lead = 440, 200..=800;
    futility_history_divisor = 144, 60..=800;
    late_move_weight = 185, 75..=300;
    late_move_of_opponent = 38, 0..=100;

    noisy_futility_per_depth = 150, 40..=300;
    pruning_depth_history = 40, 0..=250;
    quiet_exchange_quadratic = 33, 5..=50;
    noisy_exchange_per_depth = 110, 40..=160;
    good_capture_history_divisor = 52, 16..=128;
    quiescence_futility = 80, 50..=350;
    quiescence_exchange = 42, 0..=150;

    singular_margin_sixteenths = 16, 6..=40;
    double_extension_margin = 11, 0..=50;
    pv_double_extension_margin = 200, 50..=400;
    triple_extension_margin = 72, 30..=200;
    surprise_extension_margin = 25, 0..=100;

    // Reductions are in 1/1024 ply.
    reduction_quiet_base = 560, 0..=1800;
    reduction_noisy_base = -480, -1500..=1000;
    reduction_log_scale = 405, 250..=650;
    reduction_off_pv = 792, 0..=2000;
    reduction_former_pv = 880, 0..=2000;
    reduction_failed_pv = 600, 0..=1600;
    reduction_deep_pv = 700, 0..=1600;
    reduction_table_fail_low = 400, 0..=1200;
    reduction_lead = 800, 0..=2000;
    reduction_per_move = 14, 0..=80;
    reduction_per_alpha_raise = 450, 0..=1200;
    reduction_cut_node = 1220, 0..=2800;
    reduction_not_improving = 500, 0..=1600;
    reduction_check = 934, 0..=2000;
    reduction_noisy_table_move = 930, 0..=2000;
    reduction_child_cutoffs = 500, 0..=2000;
    reduction_per_correction = 5, 0..=16;
    reduction_quiet_history = 58, 20..=250;
    reduction_noisy_history = 126, 30..=300;
    deeper_margin = 45, 10..=120;
    shallower_margin = 11, 0..=30;

    history_bonus_per_depth = 350, 80..=500;
    history_bonus_offset = 35, -100..=250;
    history_bonus_max = 2250, 800..=3500;
    history_penalty_per_depth = 265, 80..=450;
    history_penalty_offset = 65, -100..=250;
    history_penalty_max = 1680, 600..=3500;
    history_penalty_decay = 6, 0..=24;
    route_history_sixteenths = 19, 4..=32;
    fail_low_bonus_percent = 95, 0..=200;
    second_look_bonus_percent = 70, 0..=200;
    table_cutoff_penalty_percent = 68, 0..=150;
    eval_swing_weight = 9, 0..=20;
    eval_swing_bonus_max = 1200, 100..=1500;
    eval_swing_penalty_max = 800, 100..=1500;
    killer_merit = 16000, 0..=40000;
    futility_best_merit = 20000, 0..=50000;
    countermove_bonus = 6000, 0..=16000;
    check_bonus = 16000, 0..=32000;
    threat_bonus = 14000, 0..=32000;
    attack_bonus = 14000, 0..=32000;
    hanging_penalty = 20000, 0..=40000;

    policy_check_bonus = 7000, 0..=20000;
    policy_order_weight = 32, 0..=60;
    policy_usual_percent = 60, 0..=120;

    time_moves_base = 6, 4..=30;
    time_predicted_moves_percent = 24, 0..=80;
    time_increment_percent = 80, 40..=100;
    time_soft_percent = 72, 40..=120;
    time_hard_percent = 420, 200..=700;
    time_node_share_base = 220, 160..=300;
    time_node_share_slope = 150, 60..=155;
    time_unstable_percent = 135, 100..=200;
    time_stability_step = 7, 0..=12;
    time_falling_score_permille = 8, 0..=25;
}
