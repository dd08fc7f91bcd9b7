//! One game of a PGN file as it was written, and its main line.

use std::{borrow::Cow, ops::Range};

use super::words::{TokenKind, result_named};
use crate::{
    chess::{Move, Position},
    notation::{FenError, MoveError, excerpt},
};

/// The longest annotated games have a few hundred kilobytes.
pub const MAX_GAME_BYTES: usize = 8 << 20;
pub const MAX_TAGS: usize = 1000;
pub const MAX_NESTING: u32 = 1000;
const NULL_MOVES: [&str; 4] = ["--", "Z0", "0000", "@@@@"];
/// In lower case, with nothing but letters and digits.
const CHESS_VARIANTS: &str = "chess standard standardchess normal normalchess classic classicchess classical \
    classicalchess fromposition customposition position setup chess960frc 960 chess960 chess960fromposition frc dfrc fischer fischerandom \
    fischerrandom fischerandomchess fischerrandomchess fischerrandom960 doublefischerrandom freestyle freestylechess";
/// The chess servers' names for ordinary rules from another start.
const VARIANTS_WITH_A_FEN: &str = "wildfr wild2 wild3 wild4 wild5 wild8 wild8a nocastle";
/// No legal game is longer, even if nobody claims a draw before 75 moves.
pub const MAX_PLIES: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    /// In the game's text.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Tag {
    pub name: String,
    pub value: Vec<u8>,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct PgnGame {
    /// Where the game starts, counted from 1.
    pub line: u64,
    /// Every byte since the end of the game before.
    pub text: Vec<u8>,
    pub tags: Vec<Tag>,
    pub tokens: Vec<Token>,
    /// The result that ends the moves. A game that was cut short has none.
    pub terminator: Option<&'static str>,
    /// Whether the first word could start a game; `None` without a word.
    pub(super) opens_with_move: Option<bool>,
    /// What the reader found wrong, with its line.
    pub(super) flaw: Option<(u64, Flaw)>,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("line {0}: {1}")]
pub struct GameError(pub(super) u64, pub(super) Flaw);

#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Flaw {
    #[error(transparent)]
    Start(FenError),
    #[error(transparent)]
    Move(MoveError),
    #[error("the game is of the variant `{0}`, which is neither chess nor Chess960")]
    Variant(String),
    #[error("the game is of the variant `{0}`, but has no FEN tag to start from")]
    NoStart(String),
    #[error("a comment is not closed")]
    OpenComment,
    #[error("a variation is not closed")]
    OpenVariation,
    #[error("a `[` stands among the moves; variations go in `( )` and comments in `{{ }}`")]
    Bracket,
    #[error("variations are nested more than {MAX_NESTING} deep")]
    TooDeep,
    #[error("the game has more than {MAX_GAME_BYTES} bytes or {MAX_TAGS} tags")]
    TooLarge,
    #[error("the game has more than {MAX_PLIES} plies")]
    TooLong,
}

#[derive(Clone)]
pub struct MainLine {
    pub start: Position,
    pub plies: Vec<Ply>,
    /// Why the last move is left out, if it is.
    pub illegal_end: Option<GameError>,
}

#[derive(Clone)]
pub struct Ply {
    /// Legal, or `None` for a null move.
    pub mv: Option<Move>,
    /// The move's token, and all that follow it up to the next ply.
    pub tokens: Range<usize>,
}

impl MainLine {
    /// The plies up to the first null move, after which it is no longer a game.
    pub fn real_moves(&self) -> impl Iterator<Item = (Move, &Ply)> {
        self.plies.iter().map_while(|ply| Some((ply.mv?, ply)))
    }
}

impl PgnGame {
    /// Names match in any letter case.
    pub fn tag_bytes(&self, name: &str) -> Option<&[u8]> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name)).map(|tag| &tag.value[..])
    }

    pub fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.tag_bytes(name).map(String::from_utf8_lossy)
    }

    /// `1-0`, `0-1`, `1/2-1/2` or `*`: from the end of the moves, or else from the tag.
    pub fn result(&self) -> &'static str {
        let by_tag = || result_named(self.tag_bytes("Result")?);
        self.terminator.filter(|&result| result != "*").or_else(by_tag).unwrap_or("*")
    }

    pub fn bytes_of(&self, token: &Token) -> &[u8] {
        &self.text[token.span.clone()]
    }

    /// The tokens in `range` that lie outside its variations, with their indices.
    pub fn outer_tokens(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &Token)> {
        let mut nesting = 0_u32;
        range.map(|index| (index, &self.tokens[index])).filter(move |(_, token)| {
            let step =
                i32::from(token.kind == TokenKind::VariationStart) - i32::from(token.kind == TokenKind::VariationEnd);
            nesting = nesting.saturating_add_signed(step);
            nesting == 0 && step == 0
        })
    }

    /// The comments among these tokens and outside their variations, without their braces.
    pub fn comments_in(&self, tokens: Range<usize>) -> Vec<u8> {
        let comments = self.outer_tokens(tokens).filter(|(_, token)| token.kind == TokenKind::Comment);
        comments.map(|(_, token)| &self.text[token.span.start + 1..token.span.end - 1]).collect::<Vec<_>>().join(&b' ')
    }

    /// The same for those before the first move.
    pub fn opening_comments(&self) -> Vec<u8> {
        let first_move =
            self.outer_tokens(0..self.tokens.len()).find(|(_, token)| matches!(token.kind, TokenKind::Move(..)));
        self.comments_in(0..first_move.map_or(self.tokens.len(), |(index, _)| index))
    }

    /// Whether this is only text between games, such as a title.
    pub fn is_stray_text(&self) -> bool {
        self.tags.is_empty() && self.opens_with_move != Some(true) && !matches!(self.flaw, Some((_, Flaw::TooLarge)))
    }

    fn start(&self) -> Result<Position, Flaw> {
        let (variant, fen) =
            (self.tag("Variant").unwrap_or_default(), self.tag("FEN").filter(|it| !it.trim().is_empty()));
        let name = variant.replace(|letter: char| !letter.is_alphanumeric(), "").to_lowercase();
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        match fen {
            _ if !name.is_empty() && !is_among(CHESS_VARIANTS) && !is_among(VARIANTS_WITH_A_FEN) => {
                Err(Flaw::Variant(excerpt(&variant.to_lowercase())))
            }
            None if is_among(VARIANTS_WITH_A_FEN) => Err(Flaw::NoStart(excerpt(&variant))),
            None => Ok(Position::default()),
            Some(fen) => fen.parse().map_err(Flaw::Start),
        }
    }

    /// The line ends early at a null move that leaves a king in check.
    pub fn main_line(&self) -> Result<MainLine, GameError> {
        let mut line = self.playable_line()?;
        line.illegal_end.take().map_or(Ok(line), Err)
    }

    /// The same, but it also ends before a last move that is illegal.
    pub fn playable_line(&self) -> Result<MainLine, GameError> {
        if let Some((line, flaw)) = &self.flaw {
            return Err(GameError(*line, flaw.clone()));
        }
        let mut position = self.start().map_err(|flaw| GameError(self.line, flaw))?;
        let mut main_line = MainLine { start: position.clone(), plies: Vec::new(), illegal_end: None };
        let mut words = self.outer_tokens(0..self.tokens.len()).filter_map(|(index, token)| match &token.kind {
            TokenKind::Move(text, line) => Some((index, text, *line)),
            _ => None,
        });
        while let Some((index, text, line)) = words.next() {
            main_line.plies.last_mut().into_iter().for_each(|previous| previous.tokens.end = index);
            let mv = match parse_ply(&position, text) {
                _ if main_line.plies.len() == MAX_PLIES => return Err(GameError(line, Flaw::TooLong)),
                Ok(None) if position.in_check() => break,
                Ok(mv) => mv,
                Err(error) => {
                    // An electronic board records the kings being placed in the centre to show the result.
                    let is_signal = |text: &str| ["Kd4", "Kd5", "Ke4", "Ke5"].contains(&text.trim_end_matches('+'));
                    let is_last =
                        words.next().is_none_or(|it| is_signal(text) && is_signal(it.1) && words.next().is_none());
                    let error = GameError(line, Flaw::Move(error));
                    if !is_last || main_line.plies.is_empty() || position.foreign_language(text).is_some() {
                        return Err(error);
                    }
                    main_line.illegal_end = Some(error);
                    break;
                }
            };
            position = position.after_move_or_pass(mv);
            main_line.plies.push(Ply { mv, tokens: index..self.tokens.len() });
        }
        Ok(main_line)
    }
}

/// `None` for a null move.
pub fn parse_ply(position: &Position, text: &str) -> Result<Option<Move>, MoveError> {
    (!NULL_MOVES.contains(&text)).then(|| position.parse_san(text)).transpose()
}
