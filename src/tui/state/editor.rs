//! Setting up a position.

use super::{App, Input, Menu, Screen, hand::Hand};
use crate::chess::{Bitboard, Color, Piece, PieceKind, Position, Setup, Square};

pub struct Editor {
    pub setup: Setup,
    /// What a click puts down. Without one, clicks move pieces.
    pub brush: Option<Piece>,
}

impl Editor {
    /// The keys 1 to 4: each side, and whether it is the king's wing.
    pub const CASTLINGS: [(Color, bool); 4] =
        [(Color::White, true), (Color::White, false), (Color::Black, true), (Color::Black, false)];

    pub fn new(setup: Setup) -> Self {
        Self { setup, brush: None }
    }

    pub fn position(&self) -> Result<Position, String> {
        Position::from_setup(&self.setup).map_err(|cause| format!("This cannot be played: {cause}."))
    }

    fn rooks(&self, (side, is_king_side): (Color, bool)) -> Bitboard {
        self.setup.rooks_beside_king(side)[usize::from(is_king_side)]
    }

    pub fn may_castle(&self, castling: (Color, bool)) -> bool {
        (self.rooks(castling) & self.setup.castling_rooks).any()
    }

    fn toggle_castling(&mut self, castling: (Color, bool)) -> Result<(), String> {
        let rooks = self.rooks(castling);
        if rooks.is_empty() {
            return Err(format!("{} needs its king, and a rook on that side of it, on the back rank.", castling.0));
        } else if self.may_castle(castling) {
            self.setup.castling_rooks &= !rooks;
        } else {
            self.setup.castling_rooks |= if castling.1 { rooks.highest() } else { rooks.lowest() };
        }
        Ok(())
    }

    /// As in a game, a king or rook that leaves its square loses the right to castle.
    fn put(&mut self, square: Square, piece: Option<Piece>) -> Option<Piece> {
        let replaced = std::mem::replace(&mut self.setup.board[square], piece);
        let king = replaced.filter(|piece| piece.kind() == PieceKind::King);
        let lost = king.map_or(Bitboard::of(square), |king| Bitboard::relative_rank(king.color(), 0));
        self.setup.castling_rooks &= !lost;
        (self.setup.en_passant, self.setup.halfmove_clock) = (None, 0);
        replaced
    }

    fn touch(&mut self, square: Square, hand: &mut Hand) {
        match (self.brush, hand.held.take()) {
            (Some(piece), _) => drop(self.put(square, Some(piece).filter(|_| self.setup.board[square] != Some(piece)))),
            (None, None) => hand.held = self.setup.board[square].map(|_| square),
            (None, Some(from)) if from == square => {}
            (None, Some(from)) => {
                let piece = self.put(from, None);
                self.put(square, piece);
            }
        }
    }
}

impl App {
    pub(super) fn take_in_editor(&mut self, input: Input) -> Result<(), String> {
        let (Screen::Editor(editor), hand) = (&mut self.screen, &mut self.hand) else { return Ok(()) };
        match input {
            Input::Letter(letter) if let Some(piece) = Piece::from_letter(letter) => match hand.cursor {
                Some(square) => drop(editor.put(square, Some(piece))),
                None => editor.brush = Some(piece),
            },
            Input::Letter(digit @ '1'..='4') => {
                editor.toggle_castling(Editor::CASTLINGS[digit as usize - '1' as usize])?
            }
            Input::Letter('t') => editor.setup.side_to_move = !editor.setup.side_to_move,
            Input::Letter('c') => editor.setup = Setup::empty(),
            Input::Letter('i') => editor.setup = Position::default().to_setup(),
            Input::Letter(' ') => hand.cursor.into_iter().for_each(|square| editor.touch(square, hand)),
            Input::Letter(letter) => self.type_text(&letter.to_string())?,
            Input::Erase => hand.cursor.into_iter().for_each(|square| _ = editor.put(square, None)),
            Input::Arrow(direction) => self.move_cursor(direction),
            Input::Brush(piece) => (editor.brush, hand.held) = (piece, None),
            Input::Press(square) => {
                hand.cursor = None;
                editor.touch(square, hand);
            }
            Input::Drag(square) => hand.dragged_to = hand.held.map(|_| square),
            Input::Release(square) => {
                hand.dragged_to = None;
                if let Some(to) = square.filter(|_| hand.held.is_some() && hand.held != square) {
                    editor.touch(to, hand);
                }
            }
            Input::RightPress(square) => drop(editor.put(square, None)),
            Input::Enter | Input::Escape => {
                let position = (input == Input::Enter).then(|| editor.position()).transpose()?;
                let mut menu = Menu::new(self);
                position.into_iter().for_each(|position| menu.start_from(position));
                (self.screen, self.hand) = (Screen::Menu(menu), Hand::default());
            }
            _ => {}
        }
        Ok(())
    }
}
