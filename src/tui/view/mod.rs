//! Drawing the state.

mod board;
mod forms;
mod gauges;
mod help;
mod panel;
mod sprites;
mod status;
#[cfg(test)]
mod tests;
mod theme;

use ratatui::{
    Frame,
    buffer::Buffer,
    layout::{Position as Point, Rect},
    style::Style,
    text::{Line, Span, Text},
    widgets::{Paragraph, Widget, Wrap},
};
pub use theme::{Colors, Theme};

use self::board::Grid;
use super::state::{App, Input, Screen};
use crate::chess::Square;

/// Columns and rows of one square, the largest first.
const SQUARE_SIZES: [(u16, u16); 5] = [(11, 5), (9, 4), (7, 3), (5, 2), (3, 1)];
/// The evaluation bar and the ranks on the left of the board, and the gap on its right.
const MARGINS: (u16, u16) = (5, 2);
const PANEL_WIDTHS: (u16, u16) = (31, 48);
const PANEL_HEIGHTS: (u16, u16) = (15, 20);

/// What a click means, wherever the last frame drew something.
#[derive(Default)]
pub struct Hits {
    grid: Option<Grid>,
    buttons: Vec<(Rect, Input)>,
}

impl Hits {
    pub fn square_at(&self, point: Point) -> Option<Square> {
        self.grid?.square_at(point)
    }

    pub fn button_at(&self, point: Point) -> Option<Input> {
        self.buttons.iter().rfind(|(area, _)| area.contains(point)).map(|(_, input)| input.clone())
    }
}

struct Canvas<'a> {
    buffer: &'a mut Buffer,
    theme: Theme,
    hits: Hits,
}

impl Canvas<'_> {
    fn write<'t>(&mut self, row: Rect, text: impl Into<Line<'t>>) {
        text.into().render(row, self.buffer);
    }

    fn wrap<'t>(&mut self, area: Rect, text: impl Into<Text<'t>>, style: Style) {
        // Ratatui lets a line overrun by up to two wide characters, and panics if that leaves the buffer.
        let mut roomy = Buffer::empty(Rect { width: area.width.saturating_mul(3), ..area });
        Paragraph::new(text).style(style).wrap(Wrap { trim: true }).render(area, &mut roomy);
        for point in area.intersection(self.buffer.area).positions() {
            self.buffer[point] = std::mem::take(&mut roomy[point]);
        }
    }

    /// Takes its room, and a gap, from the left of `row`.
    fn button(&mut self, row: &mut Rect, label: Span<'_>, input: Input) {
        let width = label.width() as u16;
        if width <= row.width {
            let area = Rect { width, ..*row };
            self.write(area, label);
            self.hits.buttons.push((area, input));
        }
        take_columns(row, width + 1);
    }
}

fn take_rows(area: &mut Rect, rows: u16) -> Rect {
    let taken = Rect { height: rows.min(area.height), ..*area };
    (area.y, area.height) = (taken.bottom(), area.height - taken.height);
    taken
}

fn take_last_rows(area: &mut Rect, rows: u16) -> Rect {
    let rest = take_rows(area, area.height.saturating_sub(rows));
    std::mem::replace(area, rest)
}

fn take_columns(area: &mut Rect, columns: u16) -> Rect {
    let taken = Rect { width: columns.min(area.width), ..*area };
    (area.x, area.width) = (taken.right(), area.width - taken.width);
    taken
}

/// The largest squares that fit, with the room that the screen then takes in the middle of the window.
fn fit(window: Rect, theme: Theme) -> Option<((u16, u16), Rect)> {
    let mut sizes =
        SQUARE_SIZES.into_iter().filter(|&(_, rows)| theme.has_pixels() || sprites::of_size(rows).is_none());
    sizes.find_map(|(columns, rows)| {
        let beside_panel = MARGINS.0 + 8 * columns + MARGINS.1;
        let [least_height, height] =
            [PANEL_HEIGHTS.0, PANEL_HEIGHTS.1].map(|panel| panel.max(8 * rows + 1) + status::ROWS);
        let fits = beside_panel + PANEL_WIDTHS.0 <= window.width && least_height <= window.height;
        let (width, height) = (window.width.min(beside_panel + PANEL_WIDTHS.1), window.height.min(height));
        fits.then_some((
            (columns, rows),
            Rect::new((window.width - width) / 2, (window.height - height) / 2, width, height),
        ))
    })
}

pub fn draw(frame: &mut Frame<'_>, app: &App, theme: Theme) -> Hits {
    let window = frame.area();
    let mut canvas = Canvas { buffer: frame.buffer_mut(), theme, hits: Hits::default() };
    if app.shows.help {
        help::draw(&mut canvas, window);
        return canvas.hits;
    }
    let fitted = fit(window, theme);
    let mut area = fitted.map_or(window, |(_, area)| area);
    let caret = status::draw(&mut canvas, take_last_rows(&mut area, status::ROWS), app);
    match fitted {
        Some((size, _)) => draw_board_and_panel(&mut canvas, area, size, app),
        None => canvas.wrap(area, "The window is too small for the board. Typed moves still work.", Style::new()),
    }
    let hits = canvas.hits;
    frame.set_cursor_position(caret);
    hits
}

fn draw_board_and_panel(canvas: &mut Canvas<'_>, mut area: Rect, square_size: (u16, u16), app: &App) {
    let margin = take_columns(&mut area, MARGINS.0);
    let board = Rect { height: 8 * square_size.1, ..take_columns(&mut area, 8 * square_size.0) };
    take_columns(&mut area, MARGINS.1);
    let grid = Grid { area: board, bottom: app.bottom };
    board::draw(canvas, grid, app);
    canvas.hits.grid = Some(grid);
    area.width -= 1;
    match &app.screen {
        Screen::Board => {
            if app.shows.eval {
                let score = app.play.record.score_at(app.play.viewed).unwrap_or_default();
                gauges::draw_bar(canvas, Rect { x: margin.x, width: 2, ..board }, score, app.bottom);
            }
            panel::draw(canvas, area, app);
        }
        Screen::Menu(menu) => forms::draw_menu(canvas, area, menu, app),
        Screen::Editor(editor) => forms::draw_editor(canvas, area, editor),
    }
}
