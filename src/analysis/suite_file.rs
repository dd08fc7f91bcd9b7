//! The operations of an EPD test: `bm`, `am`, `dm`, `id`, and the points of the Strategic Test Suite.

use super::rows::{Splitter, unwrapped};
use crate::{
    chess::{Move, Position},
    notation::{epd, excerpt},
    sys::output::Kind,
};

pub struct Test {
    pub position: Position,
    pub id: String,
    pub best: Vec<Move>,
    pub avoid: Vec<Move>,
    /// Moves to mate, negative for being mated.
    pub mate: Option<i32>,
    pub points: Vec<(Move, u32)>,
}

/// Each opcode in lower case, with its operands.
struct Operations(Vec<(String, Vec<String>)>);

impl Operations {
    /// A semicolon may be missing before a known opcode. `c4` is also a move, so there it is an opcode only before a string.
    fn parse(text: &str) -> Self {
        let mut words: Vec<(&str, bool)> = Vec::new();
        for (index, part) in text.split(['"', '“', '”']).enumerate() {
            if index % 2 == 1 {
                words.push((part, true));
                continue;
            }
            for operation in part.split_inclusive(';') {
                words.extend(
                    operation
                        .split([' ', '\t', '\u{a0}', ',', ';'])
                        .filter(|word| !word.is_empty())
                        .map(|word| (word, false)),
                );
                words.extend(operation.ends_with(';').then_some((";", false)));
            }
        }
        let (mut operations, mut is_open) = (Vec::<(String, Vec<String>)>::new(), false);
        for (index, &(word, is_quoted)) in words.iter().enumerate() {
            let name = word.to_ascii_lowercase();
            let before_string = words.get(index + 1).is_some_and(|&(_, is_quoted)| is_quoted);
            let is_opcode = !is_quoted && (["bm", "am", "dm", "id"].contains(&name.as_str()) || before_string);
            match operations.last_mut() {
                _ if word == ";" && !is_quoted => is_open = false,
                Some((_, operands)) if is_open && !is_opcode => operands.push(word.to_owned()),
                _ => {
                    operations.push((name, Vec::new()));
                    is_open = true;
                }
            }
        }
        Self(operations)
    }

    fn text(&self, opcode: &str) -> String {
        self.0
            .iter()
            .filter(|(name, _)| name == opcode)
            .flat_map(|(_, operands)| operands)
            .cloned()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// From the lists `c9` or `c7` and `c8`, or else from a comment such as `f5=10, Bf2=3`.
    fn points(&self) -> Vec<(String, u32)> {
        let pair = |(mv, points): (&str, &str)| Some((mv.trim().to_owned(), points.trim().parse::<u16>().ok()?.into()));
        let (points, comment) = (self.text("c8"), self.text("c0"));
        let lists = ["c9", "c7"]
            .map(|moves| self.text(moves).split_whitespace().zip(points.split_whitespace()).map(pair).collect());
        let by_comment: Option<Vec<_>> = comment.split(',').map(|entry| pair(entry.rsplit_once('=')?)).collect();
        lists.into_iter().chain([by_comment]).flatten().find(|points| !points.is_empty()).unwrap_or_default()
    }
}

pub const TESTS: Kind = Kind {
    misleading: &["pgn"],
    ..Kind::new("the rows of a test suite", |start| {
        let has_answer =
            |row: &str| row.split([' ', ';', '\t']).any(|word| ["bm", "am", "dm", "c0", "c8"].contains(&word));
        let is_test = |row: &str| epd::looks_like_fen(row) && has_answer(&row.to_ascii_lowercase());
        String::from_utf8_lossy(start).lines().any(is_test)
    })
};

pub fn parse(row: &[u8], splitter: &mut Splitter) -> Result<Test, String> {
    let row = String::from_utf8_lossy(&unwrapped(row, splitter)).into_owned();
    let (position, rest) = epd::split_position(&row).map_err(|error| error.to_string())?;
    let operations = Operations::parse(rest);
    let legal = |text: &str| position.parse_san(text).map_err(|error| error.to_string());
    let (best, direct_mate) = (operations.text("bm"), operations.text("dm"));
    let (mates, best): (Vec<&str>, Vec<&str>) = best.split_whitespace().partition(|word| word.starts_with('#'));
    let mate = mates.into_iter().chain(direct_mate.split_whitespace()).next().map(|text| {
        text.trim_start_matches('#')
            .parse()
            .ok()
            .filter(|&moves: &i16| moves != 0)
            .ok_or_else(|| format!("`{}` is no distance to mate", excerpt(text)))
    });
    let points = operations.points().into_iter().filter_map(|(text, points)| match legal(&text) {
        // What names no square is a remark, such as `depth=20`.
        Err(_) if !text.contains(|letter: char| letter.is_ascii_digit()) => None,
        parsed => Some(parsed.map(|mv| (mv, points))),
    });
    let test = Test {
        id: excerpt(&operations.text("id")),
        best: best.into_iter().map(legal).collect::<Result<_, _>>()?,
        avoid: operations.text("am").split_whitespace().map(legal).collect::<Result<_, _>>()?,
        mate: mate.transpose()?.map(i32::from),
        points: points.collect::<Result<_, _>>()?,
        position,
    };
    let has_answer = !test.best.is_empty() || !test.avoid.is_empty() || test.mate.is_some() || !test.points.is_empty();
    if has_answer { Ok(test) } else { Err("the position has no `bm`, `am` or `dm` to score".to_owned()) }
}
