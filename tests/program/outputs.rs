//! The one rule for outputs: every command that writes, against every kind of target.

use std::{
    collections::BTreeMap,
    fs::{self, File, OpenOptions},
    io::Write,
    os::unix::fs::{PermissionsExt, symlink},
    path::PathBuf,
    process::Stdio,
};

use crate::{
    analysis::{GAME, PUZZLES, SUITE},
    support::{Scratch, failed, wait_until},
    survival::interrupt,
};

/// A file of its kind, and the command with `OUT` for its output.
const WRITERS: [(&str, &str); 18] = [
    ("done.pgn", "analyse mine.pgn --depth 1 --out OUT"),
    ("page.html", "analyse mine.pgn --depth 1 --html OUT"),
    ("missed.csv", "puzzles puzzles.csv --depth 1 --failures OUT"),
    ("missed.epd", "suite suite.epd --depth 1 --failures OUT"),
    ("more.bin", "datagen games=1 softnodes=20 out=OUT"),
    ("more.bin", "data merge games.bin --out OUT"),
    ("more.bin", "data relabel games.bin --softnodes 1 --out OUT"),
    ("scored.pgn", "data convert games.bin --to pgn --out OUT"),
    ("scored.txt", "data convert games.bin --to text --out OUT"),
    ("scored.data", "data convert games.bin --to bullet --out OUT"),
    ("net.nnue", "train data=games.bin hidden=16 epochs=1 threads=1 out=OUT"),
    ("net.nnue", "export first.nnue.f32 OUT"),
    ("result.json", "match --engine cmd=SELF --engine cmd=SELF --each option.Hash=1 depth=1 --games 2 --json OUT"),
    ("match.pgn", "match --engine cmd=SELF --engine cmd=SELF --each option.Hash=1 depth=1 --games 2 --pgn OUT"),
    ("uci.log", "'setoption name Debug Log File value OUT' isready"),
    ("saved.pgn", "play --plain --mode humans --out OUT"),
    ("policy.nnue", "train head=policy data=games.bin hidden=16 epochs=1 threads=1 out=OUT"),
    ("mistakes.csv", "analyse mine.pgn --depth 4 --mistakes OUT"),
];

fn with_a_file_of_every_kind() -> Scratch {
    let scratch = Scratch::with_games(2);
    for (name, text) in [("mine.pgn", GAME), ("puzzles.csv", PUZZLES), ("suite.epd", SUITE), ("typed", "e4\nsave\n")] {
        scratch.write(name, text);
    }
    scratch.write("notes.txt", "Notes that must not be lost.\n");
    scratch.ok("train data=games.bin hidden=16 epochs=1 out=first.nnue");
    WRITERS.iter().for_each(|(name, command)| assert_eq!(refusal(&scratch, command, name), None, "{command}"));
    scratch
}

/// What the command said if it did not write. The board says that on standard output, and goes on.
fn refusal(scratch: &Scratch, command: &str, out: &str) -> Option<String> {
    let typed = File::open(scratch.path("typed")).unwrap();
    let output = scratch.command(&command.replace("OUT", out)).stdin(typed).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{command}: {said}");
    (!output.status.success() || command.starts_with("play") && !said.to_lowercase().contains("saved ")).then_some(said)
}

fn contents(scratch: &Scratch) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(scratch.path("")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[track_caller]
fn assert_refused(scratch: &Scratch, command: &str, out: &str, cause: &str) {
    let before = contents(scratch);
    let said = refusal(scratch, command, out).unwrap_or_else(|| panic!("`{command}` wrote to {out}"));
    assert!(said.contains(cause) && contents(scratch) == before, "`{command}` to {out}: {said}");
}

#[test]
fn no_output_takes_the_place_of_another_kind_of_file() {
    let scratch = with_a_file_of_every_kind();
    let others = ["mine.pgn", "notes.txt", "first.nnue.f32", "games.bin", "puzzles.csv", "suite.epd"];
    for (own, command) in WRITERS {
        for target in WRITERS.map(|(name, _)| name).into_iter().chain(others).filter(|&target| target != own) {
            let adds_to_it = ["match.pgn", "saved.pgn"].contains(&own) && target.ends_with(".pgn")
                || own == "uci.log" && target == "notes.txt"
                || command.starts_with("datagen") && target == "games.bin";
            let is_own_kind = [("done.pgn", "mine.pgn"), ("missed.csv", "mistakes.csv")].contains(&(own, target));
            if !adds_to_it && !is_own_kind {
                assert_refused(&scratch, command, target, "would be lost");
            }
        }
    }
}

#[test]
fn no_output_takes_a_file_that_is_held_or_read_only_and_a_link_is_written_through() {
    let scratch = with_a_file_of_every_kind();
    for (number, (own, command)) in WRITERS.into_iter().enumerate() {
        for held in [own.to_owned(), format!("{own}.vaquita-draft")] {
            let file = OpenOptions::new().create(true).append(true).open(scratch.path(&held)).unwrap();
            file.lock().unwrap();
            assert_refused(&scratch, command, own, "another process is writing");
            // A child that another test has just forked would keep a lock that is only closed.
            file.unlock().unwrap();
        }
        fs::set_permissions(scratch.path(own), fs::Permissions::from_mode(0o444)).unwrap();
        assert_refused(&scratch, command, own, "is read-only");
        fs::set_permissions(scratch.path(own), fs::Permissions::from_mode(0o644)).unwrap();
        assert_refused(&scratch, command, "/dev/null", "not a regular file");
        assert_refused(&scratch, command, "packed.gz", "cannot be named .gz");
        assert_eq!(refusal(&scratch, command, own), None, "{command}");

        let (link, target) = (format!("link{number}"), format!("target{number}"));
        symlink(&target, scratch.path(&link)).unwrap();
        assert_eq!(refusal(&scratch, command, &link), None, "{command}");
        assert!(scratch.path(&link).is_symlink() && scratch.size(&target) > 0, "{command}");
    }
}

#[test]
fn runs_that_are_under_way_keep_their_files() {
    let scratch = Scratch::with_games(20);
    let train = "train data=games.bin hidden=16 epochs=100000 threads=1 out=net.nnue";
    for (first, file, second) in [
        ("datagen hours=1 threads=1 out=live.bin", "live.bin", "data merge games.bin --out live.bin"),
        (
            "match --engine SELF --engine SELF --depth 3 --games 2000 --pgn live.pgn",
            "live.pgn",
            "analyse live.pgn --out live.pgn",
        ),
        (train, "net.nnue", "train data=games.bin hidden=32 out=net.nnue"),
    ] {
        let _running = scratch.spawn(first);
        wait_until(|| scratch.size(file) > 0);
        scratch.fails(second, "another process is writing");
    }
}

#[test]
fn an_unfinished_result_never_replaces_a_finished_one() {
    let scratch = with_a_file_of_every_kind();
    scratch.write("many.pgn", GAME.repeat(20_000));
    scratch.write("many.epd", SUITE.repeat(20_000));
    let names = ["done.pgn", "page.html", "missed.epd", "result.json", "net.nnue"];
    let (finished, checkpoint) = (names.map(|name| scratch.read(name)), scratch.read("net.nnue.f32"));
    let games = "match --engine SELF --engine SELF --depth 3 --games 2000 --pgn long.pgn --json result.json";
    for (command, sign_of_life, kept) in [
        ("analyse many.pgn --depth 2 --out done.pgn --html page.html", "done.pgn.vaquita-draft", "page.html.partial"),
        ("suite many.epd --depth 2 --failures missed.epd", "missed.epd.vaquita-draft", "missed.epd.partial"),
        (games, "long.pgn", "result.json.partial"),
        ("train data=games.bin hidden=32 epochs=100000 out=net.nnue", "net.nnue.f32.previous", "net.nnue.f32.previous"),
    ] {
        let mut running = scratch.spawn(command);
        wait_until(|| scratch.size(sign_of_life) > 0);
        assert!(interrupt(&mut running).code() == Some(1) && scratch.size(kept) > 0, "{command}");
    }
    assert!(names.map(|name| scratch.read(name)) == finished && scratch.read("net.nnue.f32.previous") == checkpoint);
    scratch.ok("train data=games.bin hidden=32 epochs=1 resume=net.nnue.f32 out=net.nnue");
    assert!(scratch.read("net.nnue") != finished[4] && !scratch.path("net.nnue.f32.previous").exists());
}

#[test]
fn games_of_the_users_own_are_safe_among_analysed_ones_and_during_a_run() {
    let scratch = Scratch::new();
    scratch.write("mine.pgn", GAME);
    let analysed = scratch.ok("analyse mine.pgn --depth 1");
    for own in [
        analysed + GAME,
        "[Event \"A\"]\n\n1. e4 e5 2. Sf3 Sc6 *".to_owned(),
        "[Event \"A\"]\n\n{A study} *".to_owned(),
    ] {
        scratch.write("season.pgn", own);
        scratch.fails("analyse mine.pgn --out season.pgn", "would be lost");
    }

    let command =
        scratch.command("analyse - --depth 1 --out new.pgn").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut running = command.unwrap();
    // It reads its input only once it has claimed its output, and the pipe holds less than this.
    running.stdin.as_mut().unwrap().write_all((GAME.to_owned() + &" ".repeat(1 << 20)).as_bytes()).unwrap();
    scratch.write("new.pgn", GAME);
    failed(&running.wait_with_output().unwrap(), "was changed during the run");
    assert!(scratch.text("new.pgn") == GAME && scratch.text("new.pgn.partial").contains("[%eval"));
}

#[test]
fn no_command_feeds_on_its_own_output() {
    let scratch = Scratch::new();
    scratch.write("s.pgn", GAME);
    let appended = OpenOptions::new().append(true).open(scratch.path("s.pgn")).unwrap();
    failed(&scratch.command("analyse s.pgn").stdout(appended).output().unwrap(), "also the standard output");
    assert_eq!(scratch.text("s.pgn"), GAME);
}

#[test]
fn a_table_that_cannot_be_replaced_does_not_end_evolve() {
    let scratch = Scratch::new();
    scratch.ok("evolve run --hours 0.00001");
    let spreadsheet = File::open(scratch.path("run/generations.csv")).unwrap();
    spreadsheet.lock().unwrap();
    let output = scratch.command("evolve run --hours 0.00001").output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("generations.csv"),
        "{output:?}"
    );
}
