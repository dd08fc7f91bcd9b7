//! Analysis of public files as people have saved them, checked by other programs.

use std::{fs, path::PathBuf, process::Command};

use crate::{
    public_data::data_path,
    support::{Scratch, after, succeeded},
};

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(data_path(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn with_line_ends(bytes: &[u8], line_end: &[u8]) -> Vec<u8> {
    let lines = bytes.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    lines.collect::<Vec<_>>().join(line_end)
}

/// As Notepad, Excel's "Unicode text" and an old Mac save it, and with a title.
fn saved_again(bytes: &[u8]) -> Vec<Vec<u8>> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let windows = with_line_ends(bytes, b"\r\n");
    let utf16 =
        format!("\u{feff}{}", String::from_utf8_lossy(&windows)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![
        ["\u{feff}".as_bytes(), &windows].concat(),
        utf16,
        with_line_ends(bytes, b"\r"),
        [b"My file, 2024\n\n", bytes].concat(),
    ]
}

#[test]
#[ignore = "needs the public test data and python-chess"]
fn every_public_pgn_keeps_its_main_lines_however_it_was_saved() {
    let script = "
import chess.pgn, sys
def games(path):
    source = open(path, encoding='latin-1')
    return list(iter(lambda: chess.pgn.read_game(source), None))
for before, after in zip(*map(games, sys.argv[1:]), strict=True):
    assert list(before.mainline_moves()) == list(after.mainline_moves()) and not after.errors
    assert before.headers.items() <= after.headers.items()
    for old, new in zip(before.mainline(), after.mainline()):
        assert new.eval() is not None and old.comment in new.comment and old.nags <= new.nags
        assert [line.move for line in old.parent.variations] == [line.move for line in new.parent.variations][:len(old.parent.variations)]
";
    for path in files_in("pgn") {
        let (scratch, bytes) = (Scratch::new(), fs::read(&path).unwrap());
        scratch.write("in.pgn", bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes));
        let figures = |name: &str| {
            let output = scratch.ok(&format!("analyse '{name}' --out out.pgn --depth 1"));
            output.lines().filter_map(|line| Some(line.rsplit_once(": ")?.1.to_owned())).collect::<Vec<_>>()
        };
        let expected = figures(path.to_str().unwrap());
        succeeded(
            Command::new("python3")
                .args(["-c", script, "in.pgn", "out.pgn"])
                .current_dir(scratch.path(""))
                .output()
                .unwrap(),
        );
        scratch.ok("analyse out.pgn --out again.pgn --depth 1");
        assert!(scratch.read("again.pgn") == scratch.read("out.pgn"), "{path:?}");
        for variant in saved_again(&bytes) {
            scratch.write("variant.pgn", variant);
            assert_eq!(figures("variant.pgn"), expected, "{path:?}");
        }
    }
}

#[test]
#[ignore = "needs the public test data"]
fn every_public_puzzle_and_test_is_read_however_it_was_saved() {
    for (command, folder, rows) in [("puzzles", "puzzles", 7400), ("suite", "epd", 4307)] {
        let mut total = 0;
        for path in files_in(folder) {
            let (scratch, text) = (Scratch::new(), fs::read_to_string(&path).unwrap());
            let expected = scratch.ok(&format!("{command} '{}' --depth 1 --json", path.display()));
            total += expected.split([':', ',']).nth(1).unwrap().parse::<u32>().unwrap();
            let quoted = |cell: &str| format!("\"{}\"", cell.replace('"', "\"\""));
            let spreadsheet = |separator: &str| {
                let cells =
                    |row: &str| row.split(if command == "suite" { '\0' } else { ',' }).map(quoted).collect::<Vec<_>>();
                text.lines()
                    .map(|row| format!("{}{separator}\r\n{separator}\r\n", cells(row).join(separator)))
                    .collect::<String>()
            };
            for variant in saved_again(text.as_bytes())
                .into_iter()
                .chain([";", "\t"].map(|separator| spreadsheet(separator).into()))
            {
                scratch.write("variant", variant);
                assert_eq!(scratch.ok(&format!("{command} variant --depth 1 --json")), expected, "{path:?}");
            }
        }
        assert_eq!(total, rows);
    }
}

#[test]
#[ignore = "needs the public test data and Debian's stockfish"]
fn stockfish_can_do_the_same_work_chess960_included() {
    let (scratch, engine) = (Scratch::new(), "--engine /usr/games/stockfish --depth 6");
    let games = scratch.ok(&format!("analyse '{}' {engine}", data_path("pgn/chess960-rapid-wch.pgn").display()));
    assert_eq!(games.matches("[VaquitaAnalysis \"Stockfish").count(), 20);
    let report = scratch.ok(&format!("puzzles '{}' {engine}", data_path("puzzles/variant-8col.csv").display()));
    assert!(after(&report, "Solved").parse::<u32>().unwrap() > 150, "{report}");
}
