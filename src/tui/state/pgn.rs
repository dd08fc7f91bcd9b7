//! A record to PGN and back.

use std::fmt::Write;

use super::{Drawing, Record, ending::Ending, record::Step};
use crate::{
    chess::GameResult,
    notation::pgn::{GameError, PgnGame, PgnWriter, Tree, comments},
};

/// The writer makes these from the game itself.
const DERIVED_TAGS: [&str; 5] = ["Result", "FEN", "SetUp", "Variant", "PlyCount"];

impl Record {
    /// The main line with its comments, up to any null move.
    pub fn from_pgn(game: &PgnGame) -> Result<Self, GameError> {
        let main_line = game.main_line()?;
        let mut record = Self::new(main_line.start.clone());
        record.steps[0].read_comment(&game.opening_comments());
        for (mv, ply) in main_line.real_moves() {
            record.push(mv).read_comment(&game.comments_in(ply.tokens.clone()));
        }
        let tree = Tree::new(game, &main_line);
        record.steps.iter_mut().zip(&tree.0).skip(1).for_each(|(step, node)| step.marks.clone_from(&node.marks));
        for first in tree.side_lines() {
            let step = record.steps.get_mut(tree.0[first].parent + 1);
            step.into_iter().for_each(|step| step.side_lines.push(tree.to_numbered_san(first)));
        }
        let is_word = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        let is_own = |name: &str| is_word(name) && !DERIVED_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name));
        let tags = game.tags.iter().filter(|tag| is_own(&tag.name));
        record.tags = tags.map(|tag| (tag.name.clone(), String::from_utf8_lossy(&tag.value).into_owned())).collect();
        record.tags.entry("Date".to_owned()).or_insert_with(|| "????.??.??".to_owned());
        let declared = GameResult::from_pgn(game.result()).filter(|_| record.last().outcome.is_none());
        record.declared = declared.map(Ending::Recorded);
        Ok(record)
    }

    pub fn to_pgn(&self) -> String {
        let result = self.ending().map_or("*", Ending::result);
        let tags = self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let ends_as_opened = matches!(self.declared, Some(Ending::Recorded(_)));
        let tags = tags.filter(|(name, _)| ends_as_opened || !name.eq_ignore_ascii_case("Termination"));
        let mut writer = PgnWriter::new(&self.steps[0].position, &Vec::from_iter(tags.chain([("Result", result)])));
        for step in &self.steps {
            match step.mv {
                Some(mv) => writer.play(mv, &step.to_comment()),
                None => writer.comment(&step.to_comment()),
            }
        }
        if let Some(ending) = self.declared.filter(|ending| !matches!(ending, Ending::Recorded(_))) {
            writer.comment(&ending.to_string());
        }
        writer.finish(result)
    }
}

impl Step {
    /// Commands that mean nothing here stay in the comment.
    fn read_comment(&mut self, bytes: &[u8]) {
        let kept = comments::without_commands(&String::from_utf8_lossy(bytes), |name, operand| {
            self.read_command(name, operand).is_some()
        });
        self.comment = kept.split_whitespace().collect::<Vec<_>>().join(" ");
    }

    fn read_command(&mut self, name: &str, operand: &str) -> Option<()> {
        match (name, operand) {
            ("cal" | "csl", list) => {
                self.drawings.extend(list.split(',').map(Drawing::parse).collect::<Option<Vec<_>>>()?);
            }
            ("clk", time) => self.clock = Some(comments::parse_clock(time)?),
            _ => return None,
        }
        Some(())
    }

    /// The comment's words, and the lines that the file has in place of the move.
    pub fn note(&self) -> String {
        let lines = self.side_lines.iter().map(|line| format!(" ({line})"));
        (comments::paragraphs(&self.comment) + &String::from_iter(lines)).trim().to_owned()
    }

    fn to_comment(&self) -> String {
        let mut text = String::new();
        if let Some(tenths) = self.clock.map(|clock| clock.as_millis() / 100) {
            let (hours, minutes, seconds) = (tenths / 36_000, tenths / 600 % 60, tenths / 10 % 60);
            let _ = write!(text, "[%clk {hours}:{minutes:02}:{seconds:02}.{}] ", tenths % 10);
        }
        for (command, is_mark) in [("csl", true), ("cal", false)] {
            let chosen = self.drawings.iter().filter(|drawing| drawing.is_mark() == is_mark);
            let list = chosen.map(|drawing| drawing.to_pgn()).collect::<Vec<_>>().join(",");
            if !list.is_empty() {
                let _ = write!(text, "[%{command} {list}] ");
            }
        }
        (text + &self.comment).trim_end().to_owned()
    }
}
