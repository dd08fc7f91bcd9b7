//! The list of keys and commands.

use ratatui::{
    layout::{Constraint, Rect},
    style::Stylize,
    text::Span,
};

use super::{Canvas, take_columns, take_last_rows, take_rows};
use crate::tui::state::{Input, VERBS};

const WIDTH: u16 = 78;
const HEIGHT: u16 = 23;
const WAYS: [(&str, &str); 4] = [
    ("Move", "Click or drag; arrow keys and Enter; or type e4, Nf3, g1f3, O-O"),
    ("Step", "The wheel, Page Up and Down, or a click on a move or the graph"),
    ("Draw", "The right button marks a square or drags an arrow; again erases"),
    ("", "With Ctrl it is red, with Alt blue, and with both yellow"),
];

pub fn draw(canvas: &mut Canvas<'_>, window: Rect) {
    let accent = canvas.theme.accent();
    let mut area = window.centered(Constraint::Max(WIDTH), Constraint::Max(HEIGHT));
    canvas.write(
        take_last_rows(&mut area, 1),
        "Type a word and Enter, or press its key; ^ is Ctrl. Any key closes this.".dim(),
    );
    // In a low window the commands come first.
    let (ways, column_width) = (usize::from((area.height + 5).saturating_sub(HEIGHT)), area.width / 2);
    for (name, way) in WAYS.into_iter().take(ways) {
        canvas.write(take_rows(&mut area, 1), format!("{name:<6}").bold() + Span::raw(way));
    }
    take_rows(&mut area, 1);
    for entries in VERBS.chunks(VERBS.len().div_ceil(2)) {
        for (row, entry) in take_columns(&mut area, column_width).rows().zip(entries) {
            let (usage, key) = (format!("{:<13}", entry.usage).bold(), format!("{:<5}", entry.key).fg(accent));
            canvas.write(row, usage + key + Span::raw(entry.meaning));
        }
    }
    canvas.hits.buttons.push((window, Input::Escape));
}
