//! Tunables, in a release build and in one with the `tune` feature.

use crate::support::{Scratch, Uci};

#[test]
fn the_list_is_openbenchs_spsa_input() {
    let list = Scratch::new().ok("tune --list");
    for line in list.lines() {
        let [_, "int", numbers @ ..] = &line.split(", ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let [value, min, max, step, rate] =
            numbers.iter().map(|number| number.parse().unwrap()).collect::<Vec<f64>>()[..]
        else {
            panic!("{line}")
        };
        assert!(min <= value && value <= max && step > 0.0 && rate > 0.0);
    }
    assert!(list.contains("\nfutility_base, int, "));
}

#[test]
fn a_parameter_that_only_an_earlier_release_had_is_left_out_with_a_warning() {
    let scratch = Scratch::new();
    let output = scratch.command("tune --list --params Late_Move_Base,razoring").output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("warning: the search no longer has `late_move_base`"));
    assert_eq!(String::from_utf8_lossy(&output.stdout), scratch.ok("tune --list --params razoring"));
    scratch.fails("tune --list --params razoring,never_there", "no parameter starts with `never_there`");
}

#[test]
fn options_and_variables_work_only_in_a_tuning_build() {
    let (scratch, is_tuning_build) = (Scratch::new(), cfg!(feature = "tune"));
    assert_eq!(Uci::start().exchange("uci").contains("option name futility_base type spin"), is_tuning_build);
    let plain = scratch.ok("bench 7");
    let changed = scratch.command("bench 7").env("VAQUITA_P_FUTILITY_BASE", "300").output().unwrap();
    let count = |output: &str| output.lines().last().unwrap().split(' ').next().unwrap().to_owned();
    assert_eq!(count(&plain) != count(&String::from_utf8_lossy(&changed.stdout)), is_tuning_build);
    assert_eq!(String::from_utf8_lossy(&changed.stderr).contains("--features tune"), !is_tuning_build);
}

#[cfg(not(feature = "tune"))]
#[test]
fn tune_names_the_build_to_use() {
    Scratch::new().fails("tune --nodes 100", "--features tune");
}

#[cfg(feature = "tune")]
#[test]
fn tune_moves_the_chosen_parameters_and_resumes() {
    let scratch = Scratch::new();
    let state = |games: u32| {
        assert!(
            scratch
                .ok(&format!("tune nodes=1000 games={games} params=futility_base,razoring"))
                .contains("futility_base = ")
        );
        serde_json::from_slice::<serde_json::Value>(&scratch.read("tune.json")).unwrap()
    };
    let [first, same, later] = [8, 8, 40].map(state);
    assert!(first == same && first["values"] != later["values"] && later["pairs_played"] == 20, "{later}");
    assert_eq!(later["values"].as_object().unwrap().len(), 3);
}
