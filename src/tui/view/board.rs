//! The squares, the pieces and the arrows.

use ratatui::{
    layout::{Position as Point, Rect},
    style::{Style, Stylize},
};

use super::{Canvas, Colors, sprites, theme::Light};
use crate::{
    chess::{Bitboard, Color, MoveKind, Piece, Square},
    tui::state::{App, Drawing, Ink, Screen, hanging_pieces, targets},
};

/// Where the squares lie on the screen.
#[derive(Clone, Copy)]
pub struct Grid {
    pub area: Rect,
    pub bottom: Color,
}

impl Grid {
    /// Turns a square's index into its place in reading order, and back.
    fn turn(self, index: u8) -> u8 {
        index ^ if self.bottom == Color::White { 56 } else { 7 }
    }

    fn area_of(self, square: Square) -> Rect {
        let (place, width, height) = (u16::from(self.turn(square as u8)), self.area.width / 8, self.area.height / 8);
        Rect::new(self.area.x + place % 8 * width, self.area.y + place / 8 * height, width, height)
    }

    fn centre(self, square: Square) -> Point {
        let area = self.area_of(square);
        Point::new(area.x + area.width / 2, area.y + area.height / 2)
    }

    pub fn square_at(self, point: Point) -> Option<Square> {
        Bitboard::FULL.into_iter().find(|&square| self.area_of(square).contains(point))
    }
}

struct Picture {
    pieces: [Option<Piece>; 64],
    lights: [Light; 64],
    drawings: Vec<Drawing>,
}

impl Picture {
    fn of(app: &App) -> Self {
        let mut picture = Self { pieces: app.shown_setup().board, lights: [Light::Plain; 64], drawings: Vec::new() };
        if matches!(app.screen, Screen::Board) {
            picture.show_game(app);
        }
        if let Some(from) = app.hand.held {
            picture.lights[from] = Light::Held;
            if let Some(to) = app.hand.dragged_to {
                picture.pieces[to] = picture.pieces[from].take();
            }
        }
        picture
    }

    /// Later lights cover earlier ones.
    fn show_game(&mut self, app: &App) {
        let (step, position, hand) = (app.play.step(), app.play.position(), app.hand);
        let mut light = |squares: Bitboard, light| squares.into_iter().for_each(|square| self.lights[square] = light);
        if let Some(mv) = step.mv {
            let to = if mv.kind() == MoveKind::Castling { mv.castling_targets().0 } else { mv.to() };
            light(Bitboard::of(mv.from()) | to, Light::LastMove);
        }
        if app.shows.hanging {
            light(hanging_pieces(position), Light::Hanging);
        }
        let sketch = hand.pressed.zip(hand.sketched_to).map(|(from, to)| Drawing { ink: Ink::Green, from, to });
        self.drawings = step.drawings.iter().copied().chain(app.hint).chain(sketch).collect();
        for mark in self.drawings.iter().filter(|drawing| drawing.is_mark()) {
            light(mark.to.into(), Light::Mark(mark.ink));
        }
        if let Some(hint) = app.hint {
            light(Bitboard::of(hint.from) | hint.to, Light::Mark(hint.ink));
        }
        if position.in_check() {
            light(position.king(position.side_to_move()).into(), Light::Check);
        }
        light(hand.held.map_or(Bitboard::EMPTY, |from| targets(position, from)), Light::Target);
        if let Some(promotion) = hand.promotion {
            self.pieces[promotion.from] = None;
            for (square, kind) in promotion.choices() {
                (self.pieces[square], self.lights[square]) =
                    (Some(Piece::new(position.side_to_move(), kind)), Light::Held);
            }
        }
    }
}

pub fn draw(canvas: &mut Canvas<'_>, grid: Grid, app: &App) {
    let picture = Picture::of(app);
    for square in Bitboard::FULL {
        draw_square(canvas, grid, square, &picture);
    }
    for arrow in picture.drawings.iter().filter(|drawing| !drawing.is_mark()) {
        draw_arrow(canvas, grid, arrow, &picture);
    }
    if let Some(cursor) = app.hand.cursor {
        draw_brackets(canvas, grid, cursor, ['[', ']'], Style::new().fg(canvas.theme.ink(Ink::Yellow)).bold());
    }
    for line in 0..8 {
        let (square, Rect { x, .. }) = (Square::new(line, line), grid.area);
        let centre = grid.centre(square);
        canvas.write(Rect::new(x - 2, centre.y, 1, 1), (line + 1).to_string().dim());
        canvas.write(Rect::new(centre.x, grid.area.bottom(), 1, 1), square.file_letter().dim());
    }
}

fn draw_square(canvas: &mut Canvas<'_>, grid: Grid, square: Square, picture: &Picture) {
    let (theme, area, centre) = (canvas.theme, grid.area_of(square), grid.centre(square));
    let (piece, light, is_dark) =
        (picture.pieces[square], picture.lights[square], Bitboard::DARK_SQUARES.contains(square));
    let is_free_target = light == Light::Target && piece.is_none();
    let ground = theme.square(if is_free_target { Light::Plain } else { light }, is_dark);
    let is_hatched = is_dark && theme.colors == Colors::None;
    for point in area.positions() {
        let is_beside_piece = point.y == centre.y && point.x.abs_diff(centre.x) <= 1 && piece.is_some();
        let fill = if is_hatched && !is_beside_piece { theme.symbol('░', '.') } else { ' ' };
        canvas.buffer[point].set_char(fill).set_bg(ground);
    }
    match (piece, sprites::of_size(area.height)) {
        (Some(piece), Some(sprites)) => {
            for point in area.positions() {
                let covers = |half| sprites.covers(piece.kind(), point.x - area.x, 2 * (point.y - area.y) + half);
                let (cell, paint) = (&mut canvas.buffer[point], theme.side(piece.color()));
                // A background leaves no seam between rows, unlike a full block in some fonts.
                match [covers(0), covers(1)] {
                    [true, true] => cell.set_bg(paint),
                    [true, false] => cell.set_char('▀').set_fg(paint),
                    [false, true] => cell.set_char('▄').set_fg(paint),
                    [false, false] => cell,
                };
            }
        }
        (Some(piece), None) => {
            // Some terminals show bold black as grey.
            let weight =
                if theme.has_pixels() || piece.color() == Color::Black { Style::new() } else { Style::new().bold() };
            canvas.buffer[centre].set_char(theme.piece(piece)).set_style(weight.fg(theme.side(piece.color())));
        }
        (None, _) if is_free_target => {
            canvas.buffer[centre].set_char(theme.symbol('●', 'o')).set_fg(theme.target_dot());
        }
        (None, _) => {}
    }
    if let Some(brackets) = light.brackets().filter(|_| theme.colors == Colors::None) {
        draw_brackets(canvas, grid, square, brackets, Style::new().bold());
    }
}

fn draw_brackets(canvas: &mut Canvas<'_>, grid: Grid, square: Square, brackets: [char; 2], style: Style) {
    let (area, centre) = (grid.area_of(square), grid.centre(square));
    let reach = if sprites::of_size(area.height).is_some() { area.width / 2 } else { 1 };
    for (x, bracket) in [centre.x - reach, centre.x + reach].into_iter().zip(brackets) {
        canvas.buffer[(x, centre.y)].set_char(bracket).set_style(style);
    }
}

/// A dotted line with a head. It skips a cell that is all that shows of a piece.
fn draw_arrow(canvas: &mut Canvas<'_>, grid: Grid, arrow: &Drawing, picture: &Picture) {
    let [from, to] = [arrow.from, arrow.to].map(|square| grid.centre(square));
    let (across, down) = (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y));
    let steps = (across.abs() / 3).max(down.abs());
    let along = |start: u16, length: i32, step: i32| {
        (f64::from(start) + f64::from(length * step) / f64::from(steps)).round() as u16
    };
    let has_sprites = sprites::of_size(grid.area.height / 8).is_some();
    let hides_piece = |point: Point| {
        grid.square_at(point).is_some_and(|square| picture.pieces[square].is_some() && grid.centre(square) == point)
    };
    let mut points: Vec<Point> = (1..=steps)
        .map(|step| Point::new(along(from.x, across, step), along(from.y, down, step)))
        .filter(|&point| has_sprites || !hides_piece(point))
        .collect();
    let heads = canvas.theme.symbol(["◤▲◥", "◀ ▶", "◣▼◢"], ["^^^", "< >", "vvv"]);
    let head = heads[(down.signum() + 1) as usize].chars().nth((across.signum() + 1) as usize);
    let (tip, dot) = (points.pop().zip(head), canvas.theme.symbol('■', '*'));
    for (point, symbol) in points.into_iter().map(|point| (point, dot)).chain(tip) {
        canvas.buffer[point].set_char(symbol).set_fg(canvas.theme.ink(arrow.ink));
    }
}
