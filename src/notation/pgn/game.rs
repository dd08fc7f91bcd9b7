//! One game of a PGN file, and its main line.

use std::borrow::Cow;

use crate::{
    chess::{Move, Position},
    notation::{FenError, MoveError},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// A move, with the line that it stands on.
    Move(String, u64),
    Comment(Vec<u8>),
    VariationStart,
    VariationEnd,
}

#[derive(Clone, Debug, Default)]
pub struct PgnGame {
    /// Where the game starts, counted from 1.
    pub line: u64,
    pub(super) tags: Vec<(String, Vec<u8>)>,
    pub(super) tokens: Vec<Token>,
    /// The result that ends the moves. A game that was cut short has none.
    pub terminator: Option<&'static str>,
}

#[derive(Debug, thiserror::Error)]
pub enum GameError {
    #[error("line {0}: {1}")]
    Start(u64, FenError),
    #[error("line {0}: {1}")]
    Move(u64, MoveError),
    #[error("line {0}: the game is of the variant `{1}`, which is neither chess nor Chess960")]
    Variant(u64, String),
}

pub struct MainLine {
    pub start: Position,
    /// Legal moves, each with the comments that follow it.
    pub moves: Vec<(Move, Vec<u8>)>,
}

impl PgnGame {
    /// Names match in any letter case.
    pub fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.tags
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| String::from_utf8_lossy(value))
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`: from the end of the moves, or else from the tag.
    pub fn result(&self) -> &'static str {
        let by_tag = || super::reader::result_named(self.tag("Result")?.as_bytes());
        self.terminator.filter(|&result| result != "*").or_else(by_tag).unwrap_or("*")
    }

    /// Whether this is only text between games, such as a title.
    pub(super) fn is_stray_text(&self) -> bool {
        let opens_a_game =
            |token: &Token| matches!(token, Token::Move(text, _) if Position::default().parse_san(text).is_ok());
        self.tags.is_empty()
            && !self.tokens.iter().find(|token| matches!(token, Token::Move(..))).is_some_and(opens_a_game)
    }

    /// The line ends at a null move, since what follows is no longer a game.
    pub fn main_line(&self) -> Result<MainLine, GameError> {
        const KNOWN_VARIANTS: [&str; 7] = ["standard", "normal", "classic", "position", "960", "fischer", "frc"];
        if let Some(variant) = self.tag("Variant").map(|name| name.to_ascii_lowercase())
            && !["", "chess"].contains(&variant.as_str())
            && !KNOWN_VARIANTS.iter().any(|known| variant.contains(known))
        {
            return Err(GameError::Variant(self.line, crate::notation::excerpt(&variant)));
        }
        let start = self.tag("FEN").map_or(Ok(Position::default()), |fen| fen.parse());
        let mut position = start.map_err(|error| GameError::Start(self.line, error))?;
        let mut main_line = MainLine { start: position.clone(), moves: Vec::new() };
        let mut nesting = 0_u32;
        for token in &self.tokens {
            match token {
                Token::VariationStart => nesting += 1,
                Token::VariationEnd => nesting = nesting.saturating_sub(1),
                _ if nesting > 0 => {}
                Token::Comment(text) => {
                    main_line.moves.last_mut().into_iter().for_each(|(_, comment)| comment.extend(text))
                }
                Token::Move(text, _) if ["--", "Z0", "0000"].contains(&text.as_str()) => break,
                Token::Move(text, line) => {
                    let mv = position.parse_san(text).map_err(|error| GameError::Move(*line, error))?;
                    position.play_unchecked(mv);
                    main_line.moves.push((mv, Vec::new()));
                }
            }
        }
        Ok(main_line)
    }
}
