//! What keys and the mouse do on each screen.

use super::{App, Drawing, Ink, Menu, Mode, Row, Screen, Verb, hand::Hand};
use crate::chess::{Color, Piece, PieceKind, Setup, Square};

/// In bytes. The longest path and FEN fit.
const MAX_PROMPT: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Letter(char),
    Paste(String),
    Line(String),
    Erase,
    Enter,
    Escape,
    Arrow(Direction),
    Verb(Verb),
    /// A click on a move in the list.
    View(usize),
    /// A click on a row of the menu.
    Choose(Row, Direction),
    /// A click on the editor's palette.
    Brush(Option<Piece>),
    Press(Square),
    Drag(Square),
    /// `None` off the board.
    Release(Option<Square>),
    RightPress(Square),
    RightDrag(Square),
    RightRelease(Option<Square>, Ink),
}

impl App {
    pub(super) fn take(&mut self, input: Input) -> Result<(), String> {
        if !matches!(input, Input::Drag(_) | Input::Release(_) | Input::RightDrag(_) | Input::RightRelease(..)) {
            self.notices.clear();
            if std::mem::take(&mut self.shows.help) && input != Input::Verb(Verb::Quit) {
                return Ok(());
            }
        }
        let is_typing = !self.prompt.is_empty();
        match input {
            Input::Line(line) => self.read_line(&line)?,
            Input::Verb(verb) => self.obey(verb, "")?,
            Input::Paste(text) => self.type_text(&text)?,
            Input::Letter(letter) if is_typing => self.type_text(&letter.to_string())?,
            Input::Letter(letter) if let Some(verb) = Verb::of_key(&letter.to_string()) => self.obey(verb, "")?,
            Input::Erase if is_typing => _ = self.prompt.pop(),
            Input::Escape if is_typing => self.prompt.clear(),
            Input::Enter if is_typing => {
                let line = std::mem::take(&mut self.prompt);
                self.read_line(&line)?;
            }
            _ => match self.screen {
                Screen::Board => self.take_at_board(input)?,
                Screen::Menu(_) => self.take_in_menu(input)?,
                Screen::Editor(_) => self.take_in_editor(input)?,
            },
        }
        Ok(())
    }

    pub(super) fn type_text(&mut self, text: &str) -> Result<(), String> {
        if self.prompt.len() + text.len() > MAX_PROMPT {
            return Err(format!("A line may have {MAX_PROMPT} bytes. A whole game is read by `open FILE`."));
        }
        self.prompt.push_str(&text.replace(char::is_control, " "));
        Ok(())
    }

    pub(super) fn take_at_board(&mut self, input: Input) -> Result<(), String> {
        let hand = self.hand;
        match input {
            Input::Letter(letter) if hand.promotion.is_some() && "qnrbQNRB".contains(letter) => {
                self.promote(PieceKind::from_letter(letter))?;
            }
            Input::Enter if self.play.settings.mode == Mode::Puzzles && self.solver.is_finished => {
                self.solver.go_on()?
            }
            Input::Enter | Input::Letter(' ') => hand.cursor.map_or(Ok(()), |square| self.touch(square))?,
            Input::Letter(letter) => self.type_text(&letter.to_string())?,
            Input::Escape if hand.held.is_none() && hand.promotion.is_none() => {
                self.screen = Screen::Menu(Menu::new(self))
            }
            Input::Escape => self.hand = Hand { cursor: hand.cursor, ..Hand::default() },
            Input::Arrow(direction) => self.move_cursor(direction),
            Input::View(ply) => self.view(ply),
            Input::Press(square) => {
                (self.hand.cursor, self.hand.pressed) = (None, Some(square));
                self.touch(square)?;
            }
            Input::Drag(square) => {
                // The press may have put down a piece that was already held.
                if let Some(from) = hand.pressed.filter(|&from| from != square || hand.dragged_to.is_some()) {
                    self.hand.dragged_to = self.pick_up(from).ok().map(|()| square);
                }
            }
            Input::Release(square) => {
                (self.hand.pressed, self.hand.dragged_to) = (None, None);
                if let Some(from) = hand.pressed.filter(|&from| hand.held == Some(from) && square != Some(from)) {
                    self.hand.held = None;
                    square.map_or(Ok(()), |to| self.move_between(from, to))?;
                }
            }
            Input::RightPress(square) => self.hand = Hand { pressed: Some(square), ..Hand::default() },
            Input::RightDrag(square) => self.hand.sketched_to = Some(square),
            Input::RightRelease(square, ink) => {
                self.hand = Hand::default();
                hand.pressed.zip(square).into_iter().for_each(|(from, to)| self.play.draw(Drawing { ink, from, to }));
            }
            _ => {}
        }
        Ok(())
    }

    /// The first key only shows the cursor, on the king's pawn.
    pub(super) fn move_cursor(&mut self, direction: Direction) {
        let (files, ranks) = [(0, 1), (0, -1), (-1, 0), (1, 0)][direction as usize];
        let sign = if self.bottom == Color::White { 1 } else { -1 };
        let shift = |line: u8, step: i8| line.saturating_add_signed(sign * step).min(7);
        let moved = self.hand.cursor.map(|at| Square::new(shift(at.file(), files), shift(at.rank(), ranks)));
        self.hand.cursor = moved.or(self.hand.held).or(Some(Square::E2.relative_to(self.bottom)));
    }

    /// What stands on the board on this screen.
    pub fn shown_setup(&self) -> Setup {
        match &self.screen {
            Screen::Board => self.play.position().to_setup(),
            Screen::Menu(menu) => menu.preview(self).to_setup(),
            Screen::Editor(editor) => editor.setup.clone(),
        }
    }
}
