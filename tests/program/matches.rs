//! `match`, with honest engines and with fakes.

use std::{fs, os::unix::fs::PermissionsExt, process::Stdio};

use crate::support::{Running, Scratch, after, succeeded, wait_until};

/// `on_go` is shell code. Each start adds its process id to `pids`.
fn install_fake(scratch: &Scratch, on_go: &str) {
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

#[cfg(target_os = "linux")]
#[test]
fn no_engine_outlives_a_killed_match() {
    let scratch = Scratch::new();
    install_fake(&scratch, "touch thinking; exec sleep 600");
    let referee = Running(
        scratch.command("match --engine cmd=fake --engine cmd=fake --nodes 1").stdout(Stdio::null()).spawn().unwrap(),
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
