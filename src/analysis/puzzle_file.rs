//! Lichess's puzzle CSV, with or without its header, and with columns added, dropped or moved.

use std::{collections::HashSet, io::BufRead, ops::RangeInclusive, path::Path};

use super::rows::{self, Splitter};
use crate::{
    chess::{Key, Move, Position},
    notation::{
        epd::{is_comment, looks_like_fen},
        excerpt,
        lines::Line,
    },
    sys::output::Kind,
};

pub const PUZZLES: Kind = Kind {
    misleading: &["pgn"],
    ..Kind::new("puzzles", |start| {
        let mut parser = PuzzleParser::new();
        start.split(|&byte| byte == b'\n').any(|row| matches!(parser.parse(row), Row::Header | Row::Puzzle(Ok(_))))
    })
};

pub struct Puzzle {
    /// Before the opponent's move.
    pub start: Position,
    /// The opponent's move, the solution's first, and so on in turn.
    pub moves: Vec<Move>,
    pub rating: Option<u32>,
    pub themes: Vec<String>,
}

impl Puzzle {
    /// Of the position to solve.
    pub fn key(&self) -> Key {
        self.start.after(self.moves[0]).key()
    }
}

#[derive(Clone)]
pub struct Filter {
    /// With a range, puzzles without a rating are left out.
    pub ratings: Option<RangeInclusive<u32>>,
    /// A puzzle needs one of them, in any letter case, unless there is none.
    pub themes: Vec<String>,
    pub max_puzzles: u64,
    /// The keys of those to leave out.
    pub solved: HashSet<Key>,
}

impl Filter {
    fn admits(&self, puzzle: &Puzzle) -> bool {
        let has = |wanted: &String| puzzle.themes.iter().any(|theme| theme.eq_ignore_ascii_case(wanted));
        self.ratings.as_ref().is_none_or(|range| puzzle.rating.is_some_and(|rating| range.contains(&rating)))
            && (self.themes.is_empty() || self.themes.iter().any(has))
            && (self.solved.is_empty() || !self.solved.contains(&puzzle.key()))
    }
}

/// The rows of a file, without the puzzles that the filter leaves out.
pub fn read_rows(
    source: impl BufRead + Send,
    path: &Path,
    filter: &Filter,
) -> impl Iterator<Item = rows::Read<(Row, Line)>> + Send {
    let (mut rows, mut parser, mut left) = (rows::read(source, path), PuzzleParser::new(), filter.max_puzzles);
    std::iter::from_fn(move || {
        while left > 0 {
            let read = rows.next()?.map(|(line, end)| (line.map(|line| (parser.parse(&line.bytes), line)), end));
            match &read {
                Ok((Ok((Row::Puzzle(Ok(puzzle)), _)), _)) if !filter.admits(puzzle) => continue,
                Ok((Ok((Row::Puzzle(Ok(_)), _)), _)) => left -= 1,
                Ok(_) => {}
                Err(_) => left = 0,
            }
            return Some(read);
        }
        None
    })
}

/// The puzzles that pass the filter, and what is wrong with each broken row. It ends where the file cannot be read.
pub fn read_puzzles(
    source: impl BufRead + Send,
    path: &Path,
    filter: &Filter,
) -> impl Iterator<Item = Result<Box<Puzzle>, String>> {
    read_rows(source, path, filter).filter_map(|read| match read {
        Ok((Ok((Row::Puzzle(puzzle), line)), _)) => {
            Some(puzzle.map_err(|cause| format!("line {}: {cause}", line.number)))
        }
        Ok((Ok((Row::Title | Row::Header, _)), _)) => None,
        Ok((Err(long), _)) => Some(Err(long.to_string())),
        Err(error) => Some(Err(error.to_string())),
    })
}

pub enum Row {
    /// Text above the table, or a comment.
    Title,
    Header,
    Puzzle(Result<Box<Puzzle>, String>),
}

#[derive(Clone, Copy)]
struct Columns {
    fen: usize,
    moves: usize,
    rating: Option<usize>,
    themes: Option<usize>,
}

pub struct PuzzleParser {
    splitter: Splitter,
    header: Option<Columns>,
    has_begun: bool,
}

impl Columns {
    fn of_header(cells: &[String]) -> Option<Self> {
        let bare = |cell: &String| cell.replace(|letter: char| !letter.is_alphanumeric(), "").to_lowercase();
        let find = |names: &[&str]| cells.iter().position(|cell| names.contains(&bare(cell).as_str()));
        Some(Self {
            fen: find(&["fen", "position"])?,
            moves: find(&["moves", "solution"])?,
            rating: find(&["rating", "elo"]),
            themes: find(&["themes", "theme"]),
        })
    }

    /// Lichess's order: the position, the moves, the rating, further numbers, and the themes.
    fn of_row(cells: &[String]) -> Option<Self> {
        let fen = cells.iter().position(|cell| looks_like_fen(cell))?;
        let first_words = (fen + 2..cells.len()).find(|&column| cells[column].contains(char::is_alphabetic));
        let (rating, themes) = (Some(fen + 2), first_words.filter(|&column| !cells[column].contains('/')));
        Some(Self { fen, moves: fen + 1, rating: rating.filter(|_| rating != first_words), themes })
    }

    fn read(self, cells: &[String]) -> Result<Puzzle, String> {
        let cell = |column: Option<usize>| column.and_then(|column| cells.get(column)).map_or("", String::as_str);
        let start: Position = cell(Some(self.fen)).parse().map_err(|error| format!("{error}"))?;
        let mut position = start.clone();
        let play = |text| position.parse_san(text).inspect(|&mv| position.play_unchecked(mv));
        let moves: Vec<Move> =
            words(cell(Some(self.moves))).map(play).collect::<Result<_, _>>().map_err(|error| format!("{error}"))?;
        if moves.is_empty() || !moves.len().is_multiple_of(2) {
            return Err(format!(
                "the puzzle has {} moves, but needs the opponent's first and the solver's last",
                moves.len()
            ));
        }
        let rating = Some(cell(self.rating)).filter(|text| text.contains(char::is_numeric));
        let rating = rating.map(|text| parse_rating(text).ok_or_else(|| format!("`{}` is no rating", excerpt(text))));
        Ok(Puzzle {
            start,
            moves,
            rating: rating.transpose()?,
            themes: words(cell(self.themes)).map(excerpt).collect(),
        })
    }
}

/// Also those of a list that a script has written as `['fork', 'pin']`.
fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(|letter: char| letter.is_whitespace() || ",;[]'\"".contains(letter)).filter(|word| !word.is_empty())
}

/// No rating is below 10, so a mark after the first digit can only group thousands.
fn parse_rating(text: &str) -> Option<u32> {
    let mut letters: Vec<char> = text.chars().collect();
    if letters.len() >= 5
        && !letters[1].is_alphanumeric()
        && letters[2..5].iter().all(char::is_ascii_digit)
        && !text.contains(['e', 'E'])
    {
        letters.remove(1);
    }
    let rating: f64 = String::from_iter(letters).replace(',', ".").parse().ok()?;
    (0.0..10_000.0).contains(&rating).then_some(rating.round() as u32)
}

impl PuzzleParser {
    pub fn new() -> Self {
        Self { splitter: Splitter::new(b','), header: None, has_begun: false }
    }

    pub fn parse(&mut self, row: &[u8]) -> Row {
        let cells = self.splitter.cells(row);
        let cells: Vec<String> =
            cells.iter().map(|cell| String::from_utf8_lossy(cell).trim().trim_matches('"').to_owned()).collect();
        if let Some(header) = Columns::of_header(&cells) {
            (self.header, self.has_begun) = (Some(header), true);
            return Row::Header;
        } else if is_comment(row) {
            return Row::Title;
        }
        let Some(guessed) = Columns::of_row(&cells) else {
            return if self.has_begun { Row::Puzzle(Err("the row has no FEN".to_owned())) } else { Row::Title };
        };
        self.has_begun = true;
        // R writes row names without giving them a heading, which shifts every column.
        let fits = |header: &Columns| cells.get(header.fen).is_some_and(|cell| looks_like_fen(cell));
        Row::Puzzle(self.header.filter(fits).unwrap_or(guessed).read(&cells).map(Box::new))
    }
}
