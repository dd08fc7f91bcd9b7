//! `match`, with honest engines and with fakes.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::support::{Scratch, after, succeeded};

/// `on_go` is shell code. Each start adds its process id to `pids`.
pub fn install_fake(scratch: &Scratch, on_go: &str) {
    let answers = format!("uci) echo 'id name Fake'; echo uciok;; isready) echo readyok;; quit) exit;; go*) {on_go};;");
    scratch.write(
        "fake",
        format!("#!/bin/sh\necho $$ >> pids\nwhile read -r line; do case $line in {answers} esac; done\n"),
    );
    fs::set_permissions(scratch.path("fake"), fs::Permissions::from_mode(0o755)).unwrap();
}

#[cfg(target_os = "linux")]
fn any_fake_is_alive(scratch: &Scratch) -> bool {
    let is_alive = |pid| fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|status| !status.contains(") Z "));
    scratch.text("pids").lines().any(is_alive)
}

#[test]
fn the_report_has_fastchesss_layout_and_agrees_with_the_json() {
    let scratch = Scratch::new();
    let engines =
        "--engine cmd=SELF name=A nodes=1500 --engine cmd=SELF name=B depth=1 --each option.Hash=1 option.Threads=1";
    let report = scratch
        .ok(&format!("match {engines} games=10 concurrency=2 --sprt elo0=-1 elo1=5 --json out.json --resign --draw"));
    let starts = [
        "Results of A vs B (1500 nodes - 1 plies, 1t, 1MB, built-in book):",
        "Elo: ",
        "LOS: ",
        "Games: 10, Wins: ",
        "Ptnml(0-2): [",
        "LLR: ",
    ];
    assert!(
        report.lines().count() == 6 && report.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{report}"
    );
    assert!(report.ends_with("(-2.94, 2.94) [-1.00, 5.00]\n"));
    let json: serde_json::Value = serde_json::from_slice(&scratch.read("out.json")).unwrap();
    assert!(json["wins"].as_u64() == after(&report, "Wins:").parse().ok() && json["wins"].as_u64() > Some(6), "{json}");
}

#[test]
fn an_sprt_ends_the_match() {
    let report = Scratch::new().ok(
        "match --engine cmd=SELF depth=1 --engine cmd=SELF depth=5 --each option.Hash=1 --sprt 0,100 model=logistic",
    );
    assert!(report.contains("H0 was accepted") && after(&report, "Games:").parse::<u32>().unwrap() < 200, "{report}");
}

#[test]
fn without_a_clock_the_book_is_repeated_only_on_request_and_with_a_note() {
    let scratch = Scratch::new();
    scratch.write("book.pgn", "1. e4 e5\n1. d4 d5\n");
    let play = "match --engine cmd=SELF --engine cmd=SELF --each option.Hash=1 --depth 1 --openings book.pgn --sprt";
    for (option, games, note) in [("", "4", "ended with its book"), ("--games 6", "6", "lasts for 4 games")] {
        let output = scratch.command(&format!("{play} {option}")).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains(note), "{output:?}");
        assert_eq!(after(&succeeded(output), "Games:"), games);
    }
}

#[test]
fn engines_that_crash_hang_flag_or_cheat_forfeit_and_are_restarted() {
    for (on_go, limit, verdict) in [
        ("exit 1", "--nodes 100", "crashed"),
        ("sleep 600", "--nodes 100 --timeout 3", "stopped answering"),
        ("while :; do echo chatter; done", "--nodes 100 --timeout 3", "stopped answering"),
        ("sleep 0.2; echo bestmove a1a2", "tc=0.05", "lost on time"),
        ("echo bestmove a1h8", "--nodes 100", "played the illegal move `a1h8`"),
        ("echo 'bestmove }1-0'", "--nodes 100", "played the illegal move"),
    ] {
        let scratch = Scratch::new();
        install_fake(&scratch, on_go);
        scratch.write("book.epd", "4k3/r7/8/8/8/8/8/R3K3 w - -\n");
        let command = format!(
            "match --engine cmd=SELF depth=1 option.Hash=1 --engine cmd=fake {limit} --games 2 --openings book.epd --pgn out.pgn"
        );
        let output = scratch.command(&command).output().unwrap();
        let (report, warnings) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert!(report.contains("Wins: 2, Losses: 0") && report.contains("Forfeits by Fake: 2"), "{on_go}: {output:?}");
        assert!(warnings.contains(&format!("Game 2: Fake {verdict}")), "{warnings}");
        assert_eq!(scratch.text("pids").lines().count(), 3);
        assert_eq!(scratch.ok(&command), report);
        #[cfg(target_os = "linux")]
        assert!(!any_fake_is_alive(&scratch));
    }
}

#[test]
fn a_flag_that_falls_against_a_bare_king_is_a_draw() {
    let scratch = Scratch::new();
    install_fake(&scratch, "sleep 0.3; echo bestmove b1b2");
    scratch.write("book.epd", "8/8/8/4k3/8/8/8/KQ6 w - -\n");
    let command =
        "match --engine cmd=fake tc=0.05 --engine cmd=SELF depth=1 --games 2 --openings book.epd --pgn out.pgn";
    let report = scratch.ok(command);
    assert!(report.contains("Wins: 0, Losses: 1, Draws: 1") && report.contains("Forfeits by Fake: 1"), "{report}");
    assert!(scratch.text("out.pgn").contains("bare king cannot win} 1/2-1/2") && scratch.ok(command) == report);
}

#[test]
fn an_engine_gets_its_folder_arguments_and_move_time_and_its_last_exact_score_is_recorded() {
    let scratch = Scratch::new();
    let scores = "echo info depth 5 score cp 12; echo info depth 6 score cp 900 lowerbound";
    install_fake(&scratch, &format!("echo \"$1, $line\" >> seen; {scores}; echo bestmove a1a2"));
    fs::create_dir(scratch.path("home")).unwrap();
    fs::rename(scratch.path("fake"), scratch.path("home/fake")).unwrap();
    scratch.write("book.epd", "4k3/7r/8/8/8/8/8/R3K3 w - -\n");
    let engines = "--engine cmd=./fake dir=home 'arg=a b' --engine cmd=SELF depth=1 --openings book.epd";
    let report = scratch.ok(&format!("match {engines} --movetime 20 --games 2 --resign twosided=true --pgn out.pgn"));
    assert!(
        scratch.text("home/seen").starts_with("a b, go movetime 20\n") && report.contains(", 1t, ?MB - 64MB, "),
        "{report}"
    );
    assert!(scratch.text("out.pgn").contains("Ra2 {+0.12/5 ") && report.contains("Elo: -inf (at most "), "{report}");
    scratch.fails("match --engine cmd=SELF dir=nowhere --engine cmd=SELF --depth 1", "folder nowhere does not exist");
}

#[test]
fn in_a_gauntlet_only_the_first_engine_meets_all_others() {
    let engines = "--engine cmd=SELF ".repeat(3);
    let output =
        Scratch::new().ok(&format!("match {engines} --each option.Hash=1 --gauntlet --depth 1 --games 8 --json"));
    let result: serde_json::Value = serde_json::from_str(&output).unwrap();
    let games_of = |name: &serde_json::Value| {
        result["players"].as_array().unwrap().iter().find(|player| player["name"] == *name).unwrap()["games"].clone()
    };
    assert_eq!(Vec::from_iter(result["engines"].as_array().unwrap().iter().map(games_of)), [8, 4, 4]);
}

#[test]
fn for_two_players_ratings_agree_with_the_match() {
    let (scratch, engines) = (Scratch::new(), "--engine cmd=SELF name=A depth=3 --engine cmd=SELF name=B depth=2");
    let json = |command: &str| serde_json::from_str::<serde_json::Value>(&scratch.ok(command)).unwrap();
    let played =
        json(&format!("match {engines} --each option.Hash=1 --games 200 --concurrency 2 --pgn out.pgn --json"));
    let rated = &json("ratings out.pgn --anchor b=0 --json")["players"][0];
    let [elo, error] = [("elo", "elo"), ("error", "elo_error")]
        .map(|(ours, theirs)| rated[ours].as_f64().unwrap() / played[theirs].as_f64().unwrap());
    assert!(rated["games"] == 200 && (0.99..1.05).contains(&elo) && (0.9..1.1).contains(&error), "{rated} {played}");
    scratch.fails("ratings out.pgn --anchor C=0", "no player is `C`");
    scratch
        .write("won.pgn", "[White \"A\"]\n[Black \"B\"]\n[Result \"1-0\"]\n\n1-0\n\n[White \"A\"]\n[Black \"C\"]\n\n*");
    assert!(scratch.ok("ratings won.pgn").contains("not rated (a perfect score: won every game)"));
    scratch.fails("ratings won.pgn --anchor A=0", "cannot be the anchor");
}

#[cfg(target_os = "linux")]
#[test]
fn no_engine_outlives_a_killed_match() {
    use crate::support::{Running, wait_until};

    let scratch = Scratch::new();
    install_fake(&scratch, "touch thinking; exec sleep 600");
    let referee = Running(
        scratch
            .command("match --engine cmd=fake --engine cmd=fake --nodes 1")
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap(),
    );
    wait_until(|| scratch.path("thinking").exists());
    assert!(any_fake_is_alive(&scratch));
    drop(referee);
    wait_until(|| !any_fake_is_alive(&scratch));
}

#[test]
fn a_changed_engine_on_the_path_starts_a_new_match() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("bin")).unwrap();
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    for (on_go, games) in [("exit 1", 2), ("exit 1", 2), ("exit 2", 4)] {
        install_fake(&scratch, on_go);
        fs::rename(scratch.path("fake"), scratch.path("bin/fake")).unwrap();
        let output = scratch
            .command("match --engine fake --engine fake nodes=1 games=2 pgn=out.pgn json=1")
            .env("PATH", &path)
            .output();
        assert!(output.unwrap().stdout.starts_with(b"{"));
        assert_eq!(scratch.text("out.pgn").matches("[Event ").count(), games);
    }
}

#[test]
fn a_match_leaves_other_games_in_its_file_alone() {
    let scratch = Scratch::new();
    let other = "[Event \"Club\"]\n[Round \"1\"]\n\n1. e4 e5 1-0\n\n[Event \"Unfinished\"]\n\n1. d4 {cut off";
    scratch.write("out.pgn", other);
    for depth in [1, 2] {
        let report = scratch.ok(&format!(
            "match --engine cmd=SELF --engine cmd=SELF --depth {depth} --games 2 --restart --pgn out.pgn"
        ));
        assert_eq!(after(&report, "Games:"), "2");
        assert_eq!(
            scratch.ok(&format!("match --engine cmd=SELF --engine cmd=SELF --depth {depth} --games 2 --pgn out.pgn")),
            report
        );
    }
    let text = scratch.text("out.pgn");
    assert!(text.starts_with(other) && text.matches("\n\n[Event \"Vaquita match\"]").count() == 4, "{text}");
}
