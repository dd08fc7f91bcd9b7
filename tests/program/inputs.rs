//! The one way in: every reader, with its file as people pack and save it.

use std::io::{Cursor, Write};

use crate::{
    analysis::{GAME, PUZZLES, SUITE},
    support::{Scratch, after},
};

const SCORED: &str = "[White \"A\"]\n[Black \"B\"]\n\n1. e4 {+0.30/9} e5 {-0.20/9} 2. Nf3 {+199.99/12} 1/2-1/2\n";
const LABELLED: &str = "4k3/8/8/8/8/8/4P3/4K3 w - - 3 9 | -12 | 0.5\n4k3/8/8/8/8/8/3P4/4K3 b - - 3 9 | 30 | 1.0\n";

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each with its file's name. Parallel packers write several streams into one file.
fn packings(name: &str, bytes: &[u8]) -> [(String, Vec<u8>); 5] {
    let in_two = |pack: fn(&[u8]) -> Vec<u8>| bytes.chunks(bytes.len() / 2 + 1).flat_map(pack).collect();
    let gzip = |part: &[u8]| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packer.write_all(part).and_then(|()| packer.finish()).unwrap()
    };
    let bzip2 = |part: &[u8]| {
        let mut packer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
        packer.write_all(part).and_then(|()| packer.finish()).unwrap()
    };
    let hidden = format!("__MACOSX/._{name}");
    [
        (name.to_owned(), bytes.to_vec()),
        (format!("{name}.gz"), in_two(gzip)),
        (format!("{name}.BZ2"), in_two(bzip2)),
        (format!("{name}.zst"), in_two(|part| zstd::encode_all(part, 1).unwrap())),
        ("download.zip".to_owned(), zipped(&[("README.txt", b"Enjoy."), (&hidden, b"\0\x05"), (name, bytes)])),
    ]
}

#[test]
fn every_reader_takes_every_packing_of_every_ordinary_form() {
    for (command, name, text) in [
        ("analyse FILE --depth 1 --json", "in.pgn", GAME),
        ("puzzles FILE --depth 1", "in.csv", PUZZLES),
        ("suite FILE --depth 1 --json", "in.epd", SUITE),
        ("ratings FILE", "in.pgn", SCORED),
        ("genfens 3 verify=0 --book FILE", "in.pgn", SCORED),
        ("genfens 3 verify=0 --book FILE", "in.epd", LABELLED),
        ("data convert FILE --out out.txt --all", "in.pgn", SCORED),
        ("data convert FILE --out out.txt", "in.csv", LABELLED),
        ("play --plain --pgn FILE --mode analysis --depth 1", "in.pgn", GAME),
        ("play --plain --puzzles FILE", "in.csv", PUZZLES),
    ] {
        let result = |file: &str, bytes: &[u8]| {
            let scratch = Scratch::new();
            scratch.write(file, bytes);
            scratch.write("out.txt", "");
            scratch.ok(&command.replace("FILE", file)) + &scratch.text("out.txt")
        };
        let (expected, windows) =
            (result(name, text.as_bytes()), format!("\u{feff}My file\n\n{text}").replace('\n', "\r\n"));
        let separated = text.replace(',', ";").replace(" | ", "\t").replace("[White", "[WHITE").replace(" bm ", " BM ");
        let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
        let separated = if name == "in.epd" { text.replace(" bm ", " BM ") } else { separated };
        for form in [text.as_bytes(), windows.as_bytes(), &utf16, separated.replace('\n', "\r").as_bytes()] {
            for (file, bytes) in packings(name, form) {
                assert_eq!(result(&file, &bytes), expected, "{command}: {file}");
            }
        }
    }
}

#[test]
fn what_cannot_be_unpacked_is_named() {
    let scratch = Scratch::with_games(1);
    let mut damaged = zipped(&[("a.pgn", GAME.as_bytes())]);
    damaged[60] ^= 1;
    let tar = [&b"a.pgn"[..], &[0; 252], b"ustar\x0000", &[0; 247]].concat();
    for (name, bytes, cause) in [
        ("a.xz", &b"\xfd7zXZ\0\0\x04"[..], "type xz"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c\0\x04", "type 7z"),
        ("a.tar.gz", &packings("a.tar", &tar)[1].1, "holds a file of the type tar"),
        ("two.zip", &zipped(&[("a.doc", b"a"), ("b.doc", b"b")]), "2 files, none of them PGN"),
        ("damaged.zip", &damaged, "damaged.zip: "),
        ("data.bin", &scratch.read("games.bin"), "binary data"),
    ] {
        scratch.write(name, bytes);
        scratch.fails(&format!("ratings {name}"), cause);
        scratch.fails(&format!("genfens 1 --book {name}"), cause);
    }
    scratch.write("games.bin.zst", &packings("games.bin", &scratch.read("games.bin"))[3].1);
    scratch.fails("train data=games.bin.zst", "type zst");
    scratch.write("both.zip", zipped(&[("a.pgn", GAME.trim().as_bytes()), ("b.PGN", SCORED.as_bytes())]));
    assert_eq!(scratch.ok("ratings both.zip --json").matches("\"name\"").count(), 4);
}

#[test]
fn a_long_book_is_parsed_as_far_as_it_is_drawn() {
    let (scratch, good) = (Scratch::new(), "4k3/r7/8/8/8/8/8/R3K3 w - - hmvc 6; fmvn 120;\n".repeat(10_000));
    scratch.write("book.epd", good + &"4k3/8/8/8/8/8/8/8 w - -\n".repeat(10_000));
    scratch.ok("match --engine cmd=SELF --engine cmd=SELF --depth 1 --games 2 --maxmoves 1 --openings book.epd");
    let output = scratch.command("genfens 100 plies=0 verify=0 --book book.epd").output().unwrap();
    crate::support::failed(&output, "White has no king");
    assert!(
        after(&String::from_utf8_lossy(&output.stderr), "line ").trim_end_matches(':').parse::<u32>().unwrap() > 10_000
    );
}

#[test]
fn results_need_no_moves_and_no_event() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", b"[White \"R\xe9ti\"]\n[Black \"B\"]\n[Result \"1/2-1/2\"]\n\n".repeat(6));
    let list = scratch.ok("ratings a.pgn --json --encoding latin1 --anchor Réti=2500");
    assert!(list.contains(r#"{"name":"Réti","elo":2500.0,"error":0.0,"games":6,"#), "{list}");
}

#[test]
fn a_table_win_is_filtered_like_a_mate() {
    let scratch = Scratch::new();
    scratch.write("a.pgn", SCORED.replace("\n\n", "\n[FEN \"4k3/4p3/8/8/8/8/4P3/4K1N1 w - - 0 50\"]\n\n"));
    assert!(scratch.ok("data convert a.pgn a.txt").contains("Wrote 2 positions"));
}

#[test]
fn a_numbered_table_keeps_its_header_and_rows() {
    let (scratch, puzzle) = (Scratch::new(), "7k/8/6K1/8/8/8/8/RR6 b - - 0 1,h8g8 a1a8");
    scratch
        .write("a.csv", format!("# a note\n#,FEN,Moves,NbPlays,Rating,Themes\n#1,{puzzle},77,1500,mate\n# {puzzle}\n"));
    assert!(
        scratch.ok("puzzles a.csv --depth 3 --json").starts_with(r#"{"total":1,"solved":1,"by_rating":{"1400-1599""#)
    );
}

#[test]
fn a_missed_test_cannot_become_a_formula() {
    let (scratch, test) = (Scratch::new(), "7k/8/6K1/8/8/8/8/R7 w - - am Ra8;");
    scratch.write("a.csv", format!("=1+1,{test}\n{test}@SUM(1)\n{test} id \"plain\";\n"));
    scratch.ok("suite a.csv --depth 3 --failures f.csv");
    assert_eq!(scratch.text("f.csv"), format!("\"'=1+1,{test}\"\n\"{test}@SUM(1)\"\n{test} id \"plain\";\n"));
    assert!(scratch.ok("suite f.csv --depth 3").ends_with("Solved 0 of 3 (0.0%)\n"));
}
