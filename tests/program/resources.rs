//! Memory, stack and CPU time, as Linux accounts for them.

use std::{fs, process::Command, thread, time::Duration};

use crate::support::{PROGRAM, Scratch, Uci, after, succeeded};

fn resident_megabytes(engine: &Uci) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", engine.process.0.id())).unwrap();
    after(&status.replace('\t', " "), "VmRSS:").parse::<u64>().unwrap() / 1024
}

fn cpu_ticks(engine: &Uci) -> u64 {
    let stat = fs::read_to_string(format!("/proc/{}/stat", engine.process.0.id())).unwrap();
    stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
}

fn limited(limits: &str, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{limits} && exec \"$0\" {arguments}"), PROGRAM]);
    command
}

#[test]
fn the_hash_table_is_paid_for_before_readyok_and_survives_a_new_game() {
    let mut engine = Uci::start();
    for megabytes in [2048, 3, 256, 1] {
        assert_eq!(engine.exchange(&format!("setoption name Hash value {megabytes}")), "readyok\n");
        assert!((megabytes..megabytes + 48).contains(&resident_megabytes(&engine)), "{megabytes}");
        engine.search("ucinewgame / go wtime 200 btime 200");
        assert!((megabytes..megabytes + 48).contains(&resident_megabytes(&engine)), "{megabytes}");
    }
}

#[test]
fn a_finished_search_waits_for_stop_without_spinning() {
    let mut engine = Uci::start();
    for go in ["go infinite depth 3", "go ponder depth 3"] {
        engine.send(go);
        engine.read_until("info depth 3 ");
        let before = cpu_ticks(&engine);
        thread::sleep(Duration::from_secs(1));
        assert!(cpu_ticks(&engine) - before <= 2 && !engine.exchange("").contains("bestmove"), "{go}");
        engine.search("stop");
    }
}

#[test]
fn tight_limits_on_memory_and_stack_do_not_crash_it() {
    let mut engine = Uci::from(limited("ulimit -s 1024 && ulimit -v 2000000", ""));
    for megabytes in [4097, 1 << 20] {
        assert!(
            engine.exchange(&format!("setoption name Hash value {megabytes}")).contains("ERROR Hash: cannot allocate")
        );
    }
    let output = engine.search("position fen 4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1 / go depth 300 nodes 3000000");
    assert!(after(&output, "bestmove").starts_with("e1"));

    let scratch = Scratch::new();
    for (arguments, expected) in [("bench 8", " nps"), ("datagen games=4 softnodes=300", "4 games")] {
        let output = limited("ulimit -s 1024", arguments).current_dir(scratch.path("")).output().unwrap();
        assert!(succeeded(output).contains(expected));
    }
}
