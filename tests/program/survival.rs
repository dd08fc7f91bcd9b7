//! Long runs that are killed at random moments, or whose disk fills, and then carry on.

use std::{
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::{
    data::read_games,
    public_data::run_tool,
    support::{PROGRAM, Running, Scratch, after, failed, succeeded, wait_until},
};

const DATAGEN: &str = "datagen games=100000 softnodes=100 seed=1 threads=2 out=games.bin";
const TRAIN: &str = "train data=games.bin hidden=32 epochs=400 batch=256 threads=2";
const MATCH: &str = "match --engine cmd=SELF name=A --engine cmd=SELF name=B option.UseNNUE=false --each option.Hash=1 --nodes 1000 --games 60 --concurrency 2";
const EVOLVE: &str = "evolve run --from-scratch --positions 3000 --softnodes 100 --games 4 --threads 2";

impl Scratch {
    pub fn spawn(&self, arguments: &str) -> Running {
        Running(self.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    /// Lets the command run until `has_begun`, and then for a random while more.
    fn kill(&self, arguments: &str, max_millis: u64, random: &mut fastrand::Rng, has_begun: impl Fn() -> bool) {
        let mut running = self.spawn(arguments);
        wait_until(|| has_begun() || running.0.try_wait().unwrap().is_some());
        thread::sleep(Duration::from_millis(random.u64(..max_millis)));
        assert!(running.0.try_wait().unwrap().is_none_or(|status| status.success()), "{arguments}");
    }

    /// Runs the command where no file can grow past `kilobytes`, so that a write fails half-way as on a full disk.
    fn fails_at_file_size(&self, arguments: &str, kilobytes: u64) {
        let command = self.command(arguments);
        let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" \"$@\"", 2 * kilobytes);
        let output = Command::new("sh")
            .args(["-c", &script, PROGRAM])
            .args(command.get_args())
            .current_dir(self.path(""))
            .output();
        failed(&output.unwrap(), "File too large");
    }
}

pub fn interrupt(running: &mut Running) -> std::process::ExitStatus {
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", running.0.id())]).status().unwrap().success());
    wait_until(|| running.0.try_wait().unwrap().is_some());
    running.0.wait().unwrap()
}

#[test]
fn datagen_keeps_every_finished_game() {
    let (scratch, mut random) = (Scratch::with_games(1), fastrand::Rng::with_seed(1));
    for _ in 0..5 {
        let before = scratch.read("games.bin");
        scratch.kill(DATAGEN, 100, &mut random, || scratch.size("games.bin") > before.len() as u64);
        scratch.ok("datagen games=1 softnodes=100 out=games.bin");
        assert!(scratch.read("games.bin").starts_with(&before));
    }
    let before = scratch.read("games.bin");
    scratch.fails_at_file_size(DATAGEN, before.len() as u64 / 1024 + 8);
    scratch.ok("data verify games.bin");

    let (size, mut running) = (scratch.size("games.bin"), scratch.spawn(DATAGEN));
    wait_until(|| scratch.size("games.bin") > size);
    scratch.fails(DATAGEN, "another process is writing");
    assert!(interrupt(&mut running).success());
    let bytes = scratch.read("games.bin");
    let games = read_games(&bytes);
    let starts: std::collections::HashSet<String> =
        games.iter().map(|game| game.initial_position().to_string()).collect();
    assert!(bytes.starts_with(&before) && starts.len() == games.len());
}

#[test]
fn train_ends_with_the_same_net_whatever_happens_to_it() {
    let (scratch, mut random) = (Scratch::with_games(60), fastrand::Rng::with_seed(1));
    scratch.ok(&format!("{TRAIN} out=whole.nnue"));
    scratch.kill(&format!("{TRAIN} out=a.nnue"), 20, &mut random, || scratch.path("a.nnue.f32").exists());
    let resume = format!("{TRAIN} out=a.nnue resume=a.nnue.f32");
    scratch.fails_at_file_size(&resume, 100);
    for _ in 0..4 {
        let before = scratch.read("a.nnue.f32");
        scratch.kill(&resume, 30, &mut random, || scratch.read("a.nnue.f32") != before);
    }
    let (before, mut running) = (scratch.read("a.nnue.f32"), scratch.spawn(&resume));
    wait_until(|| scratch.read("a.nnue.f32") != before);
    assert_eq!(interrupt(&mut running).code(), Some(1));
    scratch.fails(&format!("{TRAIN} out=a.nnue"), "carry on with resume=a.nnue.f32");
    assert!(scratch.ok(&resume).contains("Continuing the run"));
    assert!(
        scratch.read("a.nnue") == scratch.read("whole.nnue")
            && scratch.read("a.nnue.csv") == scratch.read("whole.nnue.csv")
    );
}

#[test]
fn a_match_ends_with_the_same_score_whatever_happens_to_it() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let (whole, resumable) = (scratch.ok(MATCH), format!("{MATCH} --pgn out.pgn"));
    scratch.fails_at_file_size(&resumable, 12);
    for _ in 0..4 {
        let before = scratch.size("out.pgn");
        scratch.kill(&resumable, 100, &mut random, || scratch.size("out.pgn") > before);
    }
    let bytes = scratch.read("out.pgn");
    scratch.write("out.pgn", &bytes[..bytes.len() - 100]);
    assert_eq!(scratch.ok(&resumable), whole);
    assert_eq!(scratch.text("out.pgn").matches("[Event ").count(), 60);
}

#[test]
#[ignore = "needs python-chess"]
fn a_round_robin_that_is_killed_half_way_ends_even_and_python_chess_agrees() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let engines: String = (1..=4).map(|depth| format!("--engine cmd=SELF name=D{depth} depth={depth} ")).collect();
    let command = format!("match {engines} --each option.Hash=1 --games 120 --concurrency 2 --pgn out.pgn");
    let games = || String::from_utf8_lossy(&scratch.read("out.pgn")).matches("[Event ").count();
    scratch.kill(&command, 10, &mut random, || scratch.size("out.pgn") > 0 && games() >= 60);
    let (table, text) = (scratch.ok(&command), scratch.text("out.pgn"));
    for (white, black) in (1..=4).flat_map(|white| (1..=4).map(move |black| (white, black))) {
        let count = text.matches(&format!("[White \"D{white}\"]\n[Black \"D{black}\"]")).count();
        assert_eq!(count, if white == black { 0 } else { 10 });
    }
    assert_eq!(table.split_once('\n').unwrap().1, scratch.ok("ratings out.pgn"));
    for row in table.lines().skip(2).take(4) {
        let cells = Vec::from_iter(row.split_whitespace());
        let totals = succeeded(run_tool("replay_pgn.py", &["out.pgn", cells[1]], &scratch));
        let replayed = ["Games:", "Wins:", "Draws:", "Losses:"].map(|label| after(&totals, label));
        assert_eq!(replayed, [4, 6, 7, 8].map(|column| cells[column]), "{table}");
    }
}

#[test]
fn evolve_carries_on_from_any_moment() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(1));
    for kilobytes in [8, 100, 600] {
        scratch.fails_at_file_size(EVOLVE, kilobytes);
    }
    let mut table = String::new();
    let mut data = Vec::new();
    for attempt in 1..=60 {
        // Each try lasts longer, so that even a slow machine gets through a game or an epoch.
        scratch.kill(EVOLVE, 100 * attempt, &mut random, || true);
        let (new_table, new_data) = (scratch.text("run/generations.csv"), scratch.read("run/data/gen001.bin"));
        assert!(new_table.starts_with(&table) && new_data.starts_with(&data));
        (table, data) = (new_table, new_data);
        if table.lines().count() > 3 {
            break;
        }
    }
    assert!(table.lines().count() > 3, "{table}");
    scratch.ok(&format!("{EVOLVE} --hours 0.0001"));
    scratch.ok("data verify run/data/gen001.bin run/data/gen002.bin run/data/gen003.bin");
    assert!(
        table
            .lines()
            .skip(1)
            .zip(1..)
            .all(|(row, number)| row.starts_with(&format!("{number},")) && row.contains(",128,4,")),
        "{table}"
    );
    assert!(scratch.text("run/elo.svg").starts_with("<svg"));
}

#[test]
fn evolve_trains_the_policy_and_the_length_after_a_promotion() {
    let scratch = Scratch::with_games(20);
    scratch.ok("evolve run --hours 0.00001");
    scratch.write("run/data/gen001.bin", scratch.read("games.bin"));
    let promoted = r#"{"positions": 2000, "width": 256, "games": 4, "gain": 9, "gain_error": 1, "promoted": true, "cpu_hours": 1}"#;
    let record =
        r#""format": "vaquita-evolve-1", "from_scratch": false, "seed": 1, "cpu_seconds": 1, "stage": "policy""#;
    scratch.write("run/state.json", format!("{{{record}, \"generations\": [{promoted}]}}"));
    scratch.write("run/nets/gen001.nnue", scratch.read("run/best.nnue"));
    wait_until(|| {
        scratch.ok("evolve run --hours 0.0002");
        scratch.text("run/state.json").contains("self_play")
    });
    for head in ["policy", "length"] {
        assert!(scratch.read(&format!("run/{head}.nnue")) == scratch.read(&format!("run/nets/gen001-{head}.nnue")));
        assert_eq!(scratch.text(&format!("run/nets/gen001-{head}.nnue.csv")).lines().count(), 2);
    }
    scratch.ok("eval policy=run/policy.nnue length=run/length.nnue");
}

#[test]
fn evolve_starts_from_the_embedded_net() {
    let scratch = Scratch::new();
    scratch.ok("evolve run --hours 0.0001");
    assert_eq!(after(&scratch.ok("eval net=run/best.nnue"), "checksum"), after(&scratch.ok("eval"), "checksum"));
    scratch.fails("evolve run --from-scratch", "started from a net");
    scratch.ok("evolve run --net since-deleted.nnue --hours 0.00001");
    std::fs::remove_file(scratch.path("run/state.json")).unwrap();
    scratch.fails("evolve run", "has games but no state.json");
}

#[test]
fn evolve_counts_each_game_once_though_it_deletes_them_and_rates_against_the_first_net() {
    let scratch = Scratch::with_games(20);
    scratch.ok("train data=games.bin hidden=16 epochs=1 out=first.nnue");
    let evolve = "evolve run --net first.nnue --learnt 5M --positions 3000 --softnodes 100 --games 2 --threads 1";
    let evolve = format!("{evolve} --width 32 --buckets 4 --max-size 1 --data games.bin --hours 0.0005");
    let mut output = String::new();
    let promoted = |row: &&str| row.contains(",true,");
    wait_until(|| {
        output += &scratch.ok(&evolve);
        scratch.text("run/generations.csv").lines().filter(promoted).count() >= 3
    });
    assert!(
        output.contains("The net has learnt from 5.0M, so expect") && output.contains("no measurable gain"),
        "{output}"
    );
    assert!(!scratch.path("run/data/gen001.bin").exists() && scratch.path("games.bin").exists());

    let table = scratch.text("run/generations.csv");
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split(',').collect()).collect();
    let best = rows.iter().rposition(|row| row[7] == "true").unwrap();
    let played: f64 = rows[..=best].iter().map(|row| row[2].parse::<f64>().unwrap()).sum();
    let given: f64 =
        after(&scratch.ok("train data=games.bin hidden=16 epochs=1 out=x.nnue"), "Width 16:").parse().unwrap();
    let net = scratch.ok("eval net=run/best.nnue");
    let new = after(&net, "Learnt from:").parse::<f64>().unwrap() - 5e6;
    assert!(net.contains("width 32, 4 king buckets") && new > 0.6 * played && new <= played + given, "{net}{table}");
    let record: serde_json::Value = serde_json::from_slice(&scratch.read("run/state.json")).unwrap();
    assert_eq!(format!("{:.1}", record["generations"][best]["rating"]["elo"].as_f64().unwrap()), rows[best][8]);
    scratch.fails("evolve run --width 16", "smaller width");
}

#[test]
fn evolve_warns_of_given_games_that_it_would_leave_out() {
    let scratch = Scratch::with_games(10);
    let warns = |data: &str| {
        let output = scratch.command(&format!("evolve run --hours 0.00001 {data}")).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8_lossy(&output.stderr).contains("--data lacks 1 of the files")
    };
    assert!(!warns("--data games.bin"));
    assert!(warns(""));
    scratch.write("moved.bin", scratch.read("games.bin"));
    assert!(!warns("--data moved.bin"));

    let mut record: serde_json::Value = serde_json::from_slice(&scratch.read("run/state.json")).unwrap();
    record["generations"] = serde_json::json!([
        {"positions": 2000, "width": 384, "games": 4, "gain": 9, "gain_error": 1, "promoted": true, "cpu_hours": 1}
    ]);
    scratch.write("run/state.json", record.to_string());
    scratch.write("run/nets/gen001.nnue", scratch.read("run/best.nnue"));
    assert!(!warns(""), "the best net has learnt them");
}

#[test]
fn ctrl_c_leaves_no_draft_of_a_relabelled_file() {
    let scratch = Scratch::with_games(600);
    let files = || std::fs::read_dir(scratch.path("")).unwrap().count();
    let mut running = scratch.spawn("data relabel games.bin --out new.bin --nodes 300 --threads 1");
    wait_until(|| scratch.size("new.bin.vaquita-draft") > 0);
    assert_eq!((interrupt(&mut running).code(), files()), (Some(1), 1));
}

#[test]
#[ignore = "needs `unshare` and the right to mount a small tmpfs"]
fn every_long_run_stops_cleanly_on_a_really_full_disk_and_then_carries_on() {
    let scratch = Scratch::with_games(60);
    let script = format!(
        "set -e; mkdir disk; mount -t tmpfs -o size=3g none disk; cp games.bin disk; cd disk
        v() {{ \"$0\" \"$@\"; }}
        stops() {{ if v \"$@\" 2> ../error; then exit 1; fi; tail -n 1 ../error; }}
        play='{}'
        v {TRAIN} out=a.nnue; v $play --games 2 --pgn out.pgn; v {EVOLVE} --hours 0.0001
        mount -o remount,size=8m .; cat /dev/zero > filler || true
        stops {DATAGEN}; stops {TRAIN} out=a.nnue; stops $play --games 20 --pgn out.pgn; stops {EVOLVE}
        mount -o remount,size=3g .; v export a.nnue.f32 b.nnue; cmp a.nnue b.nnue; cmp games.bin ../games.bin
        v $play --games 20 --pgn out.pgn; v {EVOLVE} --hours 0.0001; v data verify run/data/gen001.bin",
        MATCH.replace("SELF", PROGRAM).replace("--games 60", "")
    );
    let output = succeeded(
        Command::new("unshare")
            .args(["--map-root-user", "--mount", "sh", "-c", &script, PROGRAM])
            .current_dir(scratch.path(""))
            .output()
            .unwrap(),
    );
    assert!(
        output.contains("less than 2 GB")
            && output.matches("No space left").count() == 3
            && output.contains("Games: 20,"),
        "{output}"
    );
}
