//! Writes one game in PGN's export format.

use std::fmt::{Display, Write};

use crate::chess::{Color, Move, Position};

const LINE_WIDTH: usize = 80;
const REQUIRED_TAGS: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];

pub fn tag_pair(name: &str, value: impl Display) -> String {
    let value = value.to_string().replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\"");
    format!("[{name} \"{value}\"]")
}

/// For the `Date` tag, in UTC.
pub fn today() -> String {
    humantime::format_rfc3339(std::time::SystemTime::now()).to_string()[..10].replace('-', ".")
}

pub struct PgnWriter {
    start: Position,
    position: Position,
    tags: String,
    words: Vec<String>,
}

impl PgnWriter {
    /// Begins with the seven required tags, which are unknown unless given here, and then has the others.
    pub fn new(start: &Position, known_tags: &[(&str, &str)]) -> Self {
        let mut writer = Self { start: start.clone(), position: start.clone(), tags: String::new(), words: Vec::new() };
        for name in REQUIRED_TAGS {
            let unknown = if name == "Date" { "????.??.??" } else { "?" };
            writer.tag(name, known_tags.iter().find(|(known, _)| *known == name).map_or(unknown, |(_, value)| value));
        }
        for (name, value) in known_tags.iter().filter(|(name, _)| !REQUIRED_TAGS.contains(name)) {
            writer.tag(name, value);
        }
        writer
    }

    pub fn tag(&mut self, name: &str, value: impl Display) {
        let _ = writeln!(self.tags, "{}", tag_pair(name, value));
    }

    /// Adds a legal move. An empty comment is left out.
    pub fn play(&mut self, mv: Move, comment: &str) {
        let number = match self.position.side_to_move() {
            Color::White => format!("{}. ", self.position.fullmove_number()),
            Color::Black if self.words.last().is_none_or(|word| word.ends_with('}')) => {
                format!("{}... ", self.position.fullmove_number())
            }
            Color::Black => String::new(),
        };
        self.words.push(number + &self.position.to_san(mv));
        self.position.play_unchecked(mv);
        self.comment(comment);
    }

    pub fn comment(&mut self, text: &str) {
        if !text.is_empty() {
            // PGN has no way to escape a brace.
            self.words.push(format!("{{{}}}", text.replace(char::is_control, " ").replace('{', "(").replace('}', ")")));
        }
    }

    /// The game's text, with the empty line that follows it.
    pub fn finish(mut self, result: &str) -> String {
        if self.start.needs_chess960() {
            self.tag("Variant", "Chess960");
        }
        if self.start != Position::default() {
            self.tag("SetUp", 1);
            self.tag("FEN", self.start.to_string());
        }
        let mut text = self.tags;
        let mut column = LINE_WIDTH;
        for word in self.words.iter().map(String::as_str).chain([result]) {
            let fits = column + 1 + word.len() < LINE_WIDTH;
            text.push(if fits { ' ' } else { '\n' });
            text.push_str(word);
            column = if fits { column + 1 } else { 0 } + word.len();
        }
        text + "\n\n"
    }
}
