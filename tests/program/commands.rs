//! The commands from the shell, and their errors.

use crate::support::{Scratch, after, failed, project_path, succeeded};

#[test]
fn every_command_has_help_with_an_example() {
    let listed_by = |parent: &str| -> Vec<String> {
        let help = Scratch::new().ok(&format!("{parent} --help"));
        let names = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .map_while(|line| line.split_whitespace().next());
        names.filter(|&name| name != "help").map(|name| format!("{parent} {name}")).collect()
    };
    let commands = [listed_by(""), listed_by("data")].concat();
    assert!([" play", "data merge"].iter().all(|name| commands.contains(&name.to_string())), "{commands:?}");
    for command in commands {
        assert!(Scratch::new().ok(&format!("{command} --help")).contains("Example:\n"), "{command}");
    }
}

#[test]
fn bench_ends_with_the_same_count_on_a_forced_tier() {
    let scratch = Scratch::new();
    let outputs = [
        scratch.ok("bench 7"),
        scratch.ok("bench depth=7"),
        succeeded(scratch.command("bench --depth 7").env("VAQUITA_SIMD", "scalar").output().unwrap()),
    ];
    let counts =
        outputs.each_ref().map(|output| match output.lines().last().unwrap().split(' ').collect::<Vec<_>>()[..] {
            [nodes, "nodes", speed, "nps"] if speed.parse::<u64>().is_ok() => nodes.parse::<u64>().unwrap(),
            _ => panic!("{output}"),
        });
    assert!(counts == [counts[0]; 3] && outputs[2].contains("scalar"));
    failed(&scratch.command("bench").env("VAQUITA_SIMD", "mmx").output().unwrap(), "mmx");
}

#[test]
fn bench_gives_the_counts_that_the_manual_states() {
    let manual = std::fs::read_to_string(project_path("docs/performance.md")).unwrap().replace(',', "");
    for command in ["bench", "bench selfplay=1"] {
        let stated = after(&manual, &format!("`vaquita {command}` searches"));
        assert!(Scratch::new().ok(command).contains(&format!("\n{stated} nodes ")), "{command} is not {stated}");
    }
}

#[test]
fn perft_takes_its_position_in_any_form() {
    let fen = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
    for arguments in [
        format!("3 '{fen}'"),
        format!("3 {fen} 0 1"),
        format!("3 --fen '{fen}' --threads 2"),
        format!("depth=3 fen='{fen}'"),
        format!("--depth 3 {fen}"),
    ] {
        let output = Scratch::new().ok(&format!("perft {arguments}"));
        assert!(output.contains("e1g1: 2059\n") && output.ends_with("\nNodes searched: 97862\n"), "{output}");
    }
    assert!(Scratch::new().ok("perft 3 startpos moves e2e4 quit").ends_with("Nodes searched: 13160\n"));
    assert!(Scratch::new().ok("perft 0").ends_with("Nodes searched: 1\n"));
}

#[test]
fn bad_input_is_one_line_and_damages_nothing() {
    let scratch = Scratch::with_games(3);
    let (games, notes) = (scratch.read("games.bin"), "Notes that must not be cut short or written over.\n");
    scratch.write("notes.txt", notes);
    scratch.write("copy.bin", &games);
    scratch.write("side.f32", &games);
    scratch.write("short.txt", "hi");
    scratch.write("empty.bin", "");
    scratch.write("bad.epd", "4k3/8/8/8/8/8/8/4K3 w - -\n\n4k3/8/8/8/8/8/8/4K2 w - -\n");
    scratch.write("over.pgn", "1. f3 e5 2. g4 Qh4# 0-1");
    scratch.write("book.pgn", "1. e4 e5 *");
    scratch.ok("train data=games.bin hidden=16 epochs=1 out=net.nnue");
    let trained = || ["net.nnue", "net.nnue.f32"].map(|name| scratch.read(name));
    let net = trained();
    for (arguments, cause) in [
        ("fly", "unrecognized subcommand 'fly'"),
        ("bench 0", "0"),
        ("perft 65", "0 to 64"),
        ("perft 2 8/8/8/8/8/8/8/8 w", "no king"),
        ("datagen gmes=3", "gmes=3"),
        ("datagen threads=0", "--threads"),
        ("datagen out=notes.txt", "notes.txt: holds something other than training games"),
        ("datagen out=short.txt", "would be lost"),
        ("datagen out=.", "not a regular file"),
        ("datagen book=bad.epd out=games.bin", "bad.epd: line 3: bad FEN: rank 1 has 7 squares"),
        ("datagen book=notes.txt out=games.bin", "holds no opening"),
        ("datagen eval=notes.txt", "not a Vaquita net"),
        ("train", "--data"),
        ("train data=missing.bin out=notes.txt", "missing.bin"),
        ("train data=empty.bin out=notes.txt", "no position"),
        ("train data=games.bin,notes.txt", "notes.txt: is not valid"),
        ("train data=games.bin hidden=100", "multiple of 16"),
        ("train data=games.bin lambda=2", "0 to 1"),
        ("train data=games.bin out=games.bin", "also an input"),
        ("train data=games.bin out=notes.txt/net.nnue", "notes.txt"),
        ("train data=games.bin lr=1000 decay=1 batch=8 out=net.nnue", "diverged"),
        ("train data=copy.bin out=games.bin", "games.bin: holds something other than an evaluation net"),
        ("train data=games.bin out=notes.txt", "would be lost"),
        ("train data=games.bin head=policy out=net.nnue", "other than a policy net"),
        ("train data=games.bin out=side", "side.f32: holds something other than a training checkpoint"),
        ("train data=games.bin out=folder/", "not a regular file"),
        ("export net.nnue.f32 net.nnue.f32", "would be lost"),
        ("data relabel games.bin --eval net.nnue --out net.nnue", "would be lost"),
        ("data merge games.bin --out all.pgn", "cannot be named .pgn"),
        ("data convert notes.txt --out all.bin", "notes.txt: is a file with no position"),
        ("match --engine cmd=SELF --engine cmd=SELF --nodes 1 --json net.nnue", "other than a result"),
        ("match --engine cmd=SELF --engine cmd=SELF --nodes 1 --openings book.pgn --pgn book.pgn", "also an input"),
        ("match --engine cmd=SELF --engine cmd=SELF --nodes 1 --openings over.pgn", "opening 1 ends in mate"),
        ("export notes.txt out.nnue", "not a Vaquita net"),
        ("'train data=missing.bin' quit", "missing.bin"),
        ("'bnech 3'", "no command"),
        ("match --engine cmd=SELF --engine cmd=SELF --nodes 1 --pgn a.pgn --json a.pgn", "would be lost"),
        ("export --from bullet games.bin notes.txt", "from bullet"),
        ("data merge games.bin notes.txt", "name it with --out"),
        ("data merge games.bin short.txt --out copy.bin", "short.txt"),
        ("data wdl empty.bin", "no position"),
        ("data convert bad.epd --out games.bin", "line 1"),
        ("data convert notes.txt --from bullet --out games.bin", "at byte 0"),
        ("match --engine cmd=SELF --nodes 1", "twice"),
        ("match --engine cmd=SELF --engine cmd=SELF", "give a limit"),
        ("match --engine cmd=SELF --engine cmd=SELF --nodes 1 --games 3", "even"),
        ("match --engine cmd=SELF --engine cmd=./missing --nodes 1", "missing: cannot start"),
        ("match --engine cmd=SELF --engine cmd=SELF option.Hush=1 --nodes 1", "no option `Hush`"),
        ("match --engine cmd=SELF --engine cmd=SELF option.EvalFile=x --nodes 1", "refused an option"),
        ("match --engine cmd=SELF --engine cmd=SELF --nodes 1 --pgn notes.txt", "other than PGN games"),
        ("match --engine cmd=SELF --engine cmd=SELF --nodes 1 --sprt elo0=5 elo1=0", "below elo1"),
        ("match --engine cmd=SELF --engine cmd=SELF --engine cmd=SELF --nodes 1 --sprt", "exactly two"),
        ("ratings notes.txt", "no game with a result"),
        ("evolve .", "not an evolve folder"),
    ] {
        scratch.fails(arguments, cause);
    }
    assert!(trained() == net && scratch.read("copy.bin") == games);
    assert!(
        scratch.read("games.bin") == games && scratch.text("notes.txt") == notes && scratch.text("short.txt") == "hi"
    );
}

#[test]
fn self_play_trains_a_net_that_the_engine_loads() {
    let scratch = Scratch::new();
    let book = project_path("tools/openings8.epd");
    scratch.ok(&format!("datagen threads=2 nodes=200 games=20 out=data/gen1.bin book='{}' weighted=1", book.display()));
    scratch.ok("datagen --eval classical --softnodes 100 --games 20 --out data/gen2.bin");
    assert!(scratch.ok("data wdl data/gen1.bin").contains("even_chance: ["));
    let output = scratch
        .command("train data=data/gen1.bin,data/gen2.bin hidden=48 epochs=2 max=1000 mirror=0 out=a.nnue")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("always mirrors"));
    assert!(succeeded(output).contains("Width 48: 1000 training positions"));
    assert!(scratch.text("a.nnue.csv").lines().count() == 3 && scratch.text("a.nnue.svg").starts_with("<svg"));

    scratch.ok("export a.nnue.f32 b.nnue");
    assert!(scratch.read("a.nnue") == scratch.read("b.nnue"));
    scratch.fails("train data=data/gen1.bin resume=b.nnue hidden=32", "smaller width");
    scratch.ok("train data=data/gen1.bin resume=b.nnue hidden=64 epochs=1 out=c.nnue");
    let output = scratch.ok("'setoption name EvalFile value c.nnue' 'go depth 5'");
    assert!(output.contains("c.nnue (width 64, checksum ") && after(&output, "bestmove") != "0000");
}

#[test]
fn completions_and_man_pages_know_every_command() {
    let scratch = Scratch::new();
    for shell in ["bash", "ZSH", "fish", "powershell"] {
        assert!(scratch.ok(&format!("completions {shell}")).contains("softnodes"), "{shell}");
    }
    assert!(scratch.ok("man").contains("datagen"));
    scratch.ok("man --out man1");
    assert!(
        scratch.text("man1/vaquita.1").contains(".TH") && scratch.text("man1/vaquita-data-merge.1").contains("Example")
    );
}

#[test]
fn genfens_answers_openbench() {
    let scratch = Scratch::new();
    let output = scratch.ok("'genfens 5 seed 18446744073709551615 book None' quit");
    let fens: Vec<&str> = output.lines().map(|line| line.strip_prefix("info string genfens ").unwrap()).collect();
    assert!(fens.len() == 5 && fens.iter().all(|fen| fen.parse::<vaquita::Position>().unwrap().to_string() == *fen));
    assert_eq!(scratch.ok("genfens 5 seed=18446744073709551615"), output);
    assert_ne!(scratch.ok("'genfens 5 seed 2 book None' quit"), output);
}
