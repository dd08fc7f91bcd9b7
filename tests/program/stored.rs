//! Files in every version of each format, spelt out without the program's own code.
//!
//! Users keep such files, so every later build must open them. A new version adds cases here and changes none.

use std::cmp::Ordering;

use crate::support::{Scratch, after};

const WIDTH: usize = 16;
const NET: u16 = 1;
const CHECKPOINT: u16 = 2;
/// What version 2 adds to the header.
const HISTORY_BYTES: u64 = 40;

fn with_header(fields: [u16; 8], rest: &[u8]) -> Vec<u8> {
    let length = (rest.len() as u32).to_le_bytes();
    let header = [b"VAQUITA\0", fields.map(u16::to_le_bytes).as_flattened(), &length].concat();
    [&header, &crc32fast::hash(&[&header, rest].concat()).to_le_bytes()[..], rest].concat()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Head {
    Evaluation,
    Policy,
    Length,
}

impl Head {
    fn inputs(self) -> usize {
        [768, 3072, 932][self as usize]
    }

    fn outputs(self) -> usize {
        [8, 1112, 1][self as usize]
    }

    fn rows(self) -> usize {
        self.inputs() + 1 + if self == Self::Evaluation { 2 * self.outputs() + 1 } else { self.outputs() }
    }

    /// Varied, with outputs so small that training can go on from them.
    fn weight(self, row: usize, neuron: usize) -> i32 {
        let hash = (crc32fast::hash(&((row * WIDTH + neuron) as u32).to_le_bytes()) >> 8) as i32;
        match row.cmp(&self.inputs()) {
            Ordering::Less => hash % 61 - 30,
            Ordering::Equal => hash % 41 + 80,
            Ordering::Greater => hash % 9 - 3,
        }
    }

    fn scale(self, row: usize) -> f32 {
        match (self, row) {
            (Self::Evaluation, ..=768) => 255.0,
            (Self::Evaluation, ..=784) => 64.0,
            (Self::Evaluation, _) => 255.0 * 64.0,
            _ if row <= self.inputs() => 127.0,
            _ => 32.0,
        }
    }

    fn shared_row(self, row: usize) -> Option<usize> {
        match (self, row) {
            (Self::Policy, ..=3071) => Some(row % 768),
            (Self::Evaluation | Self::Length, ..=767) => Some(row / 64),
            (Self::Evaluation, 769..=784) => Some(12 + (row - 769) % 2),
            _ => None,
        }
    }

    fn sealed(self, kind: u16, payload: &[u8]) -> Vec<u8> {
        let fields = [1, kind, self.inputs() as u16, 1, WIDTH as u16, self.outputs() as u16, self as u16, 0];
        with_header(fields, payload)
    }

    fn net(self) -> Vec<u8> {
        let row_bytes = |row| {
            let (count, bytes) = match (self, row) {
                (Self::Evaluation, ..=784) => (WIDTH, 2),
                (Self::Evaluation, _) => (self.outputs(), 4),
                _ => (WIDTH, 1),
            };
            (0..count).flat_map(move |neuron| self.weight(row, neuron).to_le_bytes().into_iter().take(bytes))
        };
        self.sealed(NET, &(0..self.rows()).flat_map(row_bytes).collect::<Vec<_>>())
    }

    /// The weights of [`Self::net`], split between own and shared rows, after one epoch.
    fn checkpoint(self) -> Vec<u8> {
        let shared = |row: usize| (row % 17) as f32 / 100.0;
        let own =
            |row, neuron| self.weight(row, neuron) as f32 / self.scale(row) - self.shared_row(row).map_or(0.0, shared);
        let mut values: Vec<f32> = (0..self.rows() * WIDTH).map(|index| own(index / WIDTH, index % WIDTH)).collect();
        values.extend((0..[14, 768, 12][self as usize]).flat_map(|row| [shared(row); WIDTH]));
        values.resize(3 * values.len(), 0.001);
        let mut payload: Vec<u8> = values.into_iter().flat_map(f32::to_le_bytes).collect();
        payload.extend([7, 100, 0, 0, 0].map(u64::to_le_bytes).as_flattened());
        payload.extend([0.5, 0.25, 0.125].map(f64::to_le_bytes).as_flattened());
        self.sealed(CHECKPOINT, &payload)
    }
}

#[test]
fn nets_keep_their_meaning() {
    let scratch = Scratch::new();
    for head in [Head::Evaluation, Head::Policy, Head::Length] {
        scratch.write(&format!("{head:?}.nnue"), head.net());
    }
    let output = scratch
        .ok("eval net=Evaluation.nnue policy=Policy.nnue length=Length.nnue '1k4r1/8/8/8/3q4/2N5/5P2/6K1 w - -'");

    // White's view is mirrored, and Black's is only flipped. Six pieces make bucket 1.
    let white = [5 * 64 + 1, 10, 64 + 21, 384 + 4 * 64 + 28, 384 + 3 * 64 + 57, 384 + 5 * 64 + 62];
    let black = [5 * 64 + 1, 3 * 64 + 6, 4 * 64 + 35, 384 + 64 + 42, 384 + 53, 384 + 5 * 64 + 62];
    let weight = |row, neuron| Head::Evaluation.weight(row, neuron);
    let side = |inputs: [usize; 6], output_row| {
        let sum = |neuron| weight(768, neuron) + inputs.iter().map(|&row| weight(row, neuron)).sum::<i32>();
        (0..WIDTH).map(|neuron| sum(neuron).clamp(0, 255).pow(2) * weight(output_row, neuron)).sum::<i32>()
    };
    let centipawns = ((side(white, 771) + side(black, 772)) / 255 + weight(785, 1)) * 400 / (255 * 64);
    assert_eq!(after(&output, "NNUE evaluation:"), format!("{centipawns:+}"));
    // The policy and the length have too many kinds of input to repeat here, so these are the answers of version 0.1.0.
    assert!(output.ends_with("Likeliest moves: Kh2 37.2%, Kh1 34.8%, Kf1 28.0%\nMoves left: 2\n"), "{output}");
}

#[test]
fn a_version_2_net_has_a_history_and_king_buckets() {
    // The king's bucket is 1 on the back rank and 0 elsewhere. Bucket 1 is the version 1 net, and bucket 0 is empty.
    let map: [u8; 32] = std::array::from_fn(|square| u8::from(square < 4));
    let rest = [&123_456_u64.to_le_bytes()[..], &map, &[0; 768 * WIDTH * 2], &Head::Evaluation.net()[32..]].concat();
    let scratch = Scratch::new();
    scratch.write("new.nnue", with_header([2, NET, 768, 2, WIDTH as u16, 8, 0, 0], &rest));
    scratch.write("old.nnue", Head::Evaluation.net());
    for (fen, is_same) in [("1k4r1/8/8/8/3q4/2N5/5P2/6K1 w", true), ("1k4r1/8/8/8/3q4/2N5/5P1K/8 w", false)] {
        let [new, old] = ["new", "old"].map(|net| scratch.ok(&format!("eval net={net}.nnue '{fen}'")));
        assert_eq!(after(&new, "NNUE evaluation:") == after(&old, "NNUE evaluation:"), is_same);
        assert!(new.contains("2 king buckets") && after(&new, "Learnt from:") == "123456" && !old.contains("Learnt"));
    }
}

#[test]
fn a_version_3_net_and_checkpoint_have_an_attack_net() {
    const INPUTS: usize = 3567;
    let weights = (0..(INPUTS + 9) * 64).map(|index| (crc32fast::hash(&(index as u32).to_le_bytes()) % 81) as i16 - 30);
    let sealed = |kind: u16, payload: &[u8]| {
        let rest = [&[0; HISTORY_BYTES as usize], payload].concat();
        with_header([3, kind, 768, 1, WIDTH as u16, 8, 0, INPUTS as u16], &rest)
    };
    let shorts: Vec<u8> = weights.clone().flat_map(i16::to_le_bytes).collect();
    let net = sealed(NET, &[&Head::Evaluation.net()[32..], &shorts].concat());
    let scale = |index: usize| if index / 64 <= INPUTS { 255.0 } else { 64.0 };
    let floats = weights.enumerate().flat_map(|(index, weight)| (f32::from(weight) / scale(index)).to_le_bytes());
    let matrix: Vec<u8> =
        Head::Evaluation.checkpoint()[32..][..800 * WIDTH * 4].iter().copied().chain(floats).collect();
    let scratch = Scratch::new();
    scratch.write("old.f32", sealed(CHECKPOINT, &[&matrix[..], &vec![0; 2 * matrix.len() + 48]].concat()));
    scratch.ok("export old.f32 old.nnue");
    assert!(scratch.read("old.nnue") == net);

    assert_eq!(after(&scratch.ok("eval net=old.nnue"), "Attack net:"), "yes");

    // The inputs are too many to repeat here, so these are the answers of the first build that had them.
    let scores = [
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq",
        "r1b1k2r/ppq2ppp/2n1pn2/1B1p4/1b1P1B2/2N2N2/PP3PPP/2RQK2R b Kq",
        "3q1rk1/5ppp/P2n4/6N1/8/3Q4/1pB5/3R2K1 w",
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 b",
    ]
    .map(|fen| after(&scratch.ok(&format!("eval net=old.nnue '{fen}'")), "NNUE evaluation:").to_owned());
    assert_eq!(scores, ["+2878", "-3305", "+1699", "+36"]);
}

#[test]
fn checkpoints_hold_their_nets_and_train_on() {
    let scratch = Scratch::with_games(10);
    for (head, name) in [(Head::Evaluation, "eval"), (Head::Policy, "policy"), (Head::Length, "length")] {
        scratch.write("old.f32", head.checkpoint());
        scratch.ok(&format!("export old.f32 {name}.nnue"));
        assert!(scratch.read(&format!("{name}.nnue")) == head.net(), "{name}");
        scratch.ok(&format!("train head={name} data=games.bin epochs=1 threads=1 resume=old.f32 out=new-{name}.nnue"));
        assert_eq!(scratch.size(&format!("new-{name}.nnue")), head.net().len() as u64 + HISTORY_BYTES);
    }
}

#[test]
fn an_evolve_folder_opens_at_every_stage() {
    let scratch = Scratch::with_games(10);
    let stages = [
        r#""self_play""#,
        r#"{"training": {"positions": 800}}"#,
        r#"{"gating": {"positions": 800, "challenger_nodes": 4000}}"#,
        r#""policy""#,
        r#""length""#,
    ];
    for (run, stage) in stages.into_iter().enumerate() {
        let write = |name: &str, contents: &[u8]| {
            let path = scratch.path(&format!("{run}/{name}"));
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, contents).unwrap();
        };
        let record = format!(
            r#"{{"format": "vaquita-evolve-1", "from_scratch": true, "seed": 5, "cpu_seconds": 7200.0, "stage": {stage},
            "generations": [{{"positions": 800, "width": 16, "games": 600, "gain": 40.0, "gain_error": 25.0,
            "promoted": true, "cpu_hours": 1.5}}]}}"#
        );
        write("state.json", record.as_bytes());
        for generation in ["gen001", "gen002"] {
            write(&format!("data/{generation}.bin"), &scratch.read("games.bin"));
            write(&format!("nets/{generation}.nnue"), &Head::Evaluation.net());
        }

        scratch.ok(&format!("evolve {run} --hours 0.00001 --threads 1"));
        let read = |name: &str| scratch.read(&format!("{run}/{name}"));
        assert!(read("best.nnue") == Head::Evaluation.net(), "{stage}");
        assert!(read("data/gen002.bin").starts_with(&scratch.read("games.bin")), "{stage}");
        let table = scratch.text(&format!("{run}/generations.csv"));
        assert_eq!(table.lines().nth(1), Some("1,1.500,800,16,600,40.0,25.0,true,40.0,25.0"), "{stage}");
    }
}

#[cfg(unix)]
#[test]
fn a_match_keeps_its_id_and_so_resumes() {
    for (settings, id) in [
        ("--nodes 1", "f0b2a073"),
        ("'arg=é \" x' tc=40/1:00+0.5 name=Old --depth 3 --seed 7 --timemargin 20", "fe380522"),
        ("--tc 8+0.08 --resign --draw movecount=5 --maxmoves 90 --timemargin 1000", "74298e53"),
    ] {
        let scratch = Scratch::new();
        crate::matches::install_fake(&scratch, "exit");
        scratch.ok(&format!("match --engine cmd=./fake --engine cmd=./fake {settings} --games 2 --pgn out.pgn"));
        assert!(scratch.text("out.pgn").contains(&format!("[MatchId \"{id}\"]")), "{settings}");
    }
}

#[cfg(feature = "tune")]
#[test]
fn a_tuning_run_keeps_its_values() {
    let scratch = Scratch::new();
    scratch
        .write("tune.json", r#"{"format": "vaquita-tune-1", "pairs_played": 4, "values": {"futility_base": 123.0}}"#);
    assert_eq!(after(&scratch.ok("tune nodes=1000 games=8 params=futility_base"), "futility_base ="), "123");
}
