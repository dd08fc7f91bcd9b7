//! Below the board: notices, the prompt and the buttons.

use ratatui::{
    layout::{Position as Point, Rect},
    style::{Style, Stylize},
    text::{Line, Span},
};

use super::{Canvas, take_columns, take_last_rows};
use crate::tui::state::{App, Input, Mode, Screen, Verb};

pub const ROWS: u16 = 4;

/// Returns the place of the caret.
pub fn draw(canvas: &mut Canvas<'_>, mut area: Rect, app: &App) -> Point {
    take_columns(&mut area, 1);
    let mut buttons = take_last_rows(&mut area, 1);
    for (label, input) in buttons_of(app) {
        canvas.button(&mut buttons, format!(" {label} ").reversed(), input);
    }
    let caret = draw_prompt(canvas, take_last_rows(&mut area, 1), app);

    // The latest notice comes first if there is no room for all.
    let mut room = usize::from(area.width * area.height).saturating_sub(10);
    let fitting = app.notices.iter().rev().enumerate().take_while(|(age, (_, text))| {
        room = room.saturating_sub(text.len() + 2);
        *age == 0 || room > 0
    });
    let spans = fitting.map(|(_, (tone, text))| Span::styled(text.replace('\n', " ") + "  ", canvas.theme.tone(*tone)));
    let line: Line<'_> = spans.collect::<Vec<_>>().into_iter().rev().collect();
    canvas.wrap(area, line, Style::new());
    caret
}

fn draw_prompt(canvas: &mut Canvas<'_>, mut row: Rect, app: &App) -> Point {
    canvas.write(take_columns(&mut row, 2), ">".fg(canvas.theme.accent()).bold());
    let advice = match app.screen {
        Screen::Board if app.play.awaits_engine() => "The engine is thinking.",
        Screen::Board => "Type a move, or use the mouse or the arrow keys. ? lists the keys.",
        Screen::Menu(_) => "Choose with the mouse, or with the arrow keys and Enter.",
        Screen::Editor(_) => "Paste a FEN, or use the mouse or the arrow keys. Enter goes on.",
    };
    let typed = Line::from(app.prompt.as_str());
    let width = (typed.width() as u16).min(row.width.saturating_sub(1));
    if app.prompt.is_empty() {
        canvas.write(row, format!(" {advice}").dim());
    } else {
        // A long line keeps its end in view.
        canvas.write(Rect { width, ..row }, typed.right_aligned());
    }
    Point::new(row.x + width, row.y)
}

fn buttons_of(app: &App) -> Vec<(String, Input)> {
    use Verb::*;
    let is_over = app.play.record.ending().is_some();
    let (keys, verbs): (&[_], &[_]) = match (&app.screen, app.play.settings.mode) {
        (Screen::Menu(_), _) => (&[("Board", Input::Escape)], &[]),
        (Screen::Editor(_), _) => (&[("Done", Input::Enter), ("Cancel", Input::Escape)], &[Flip]),
        (_, Mode::Puzzles) => (&[], &[Menu, Hint, Solution, Next, Analyse, Flip]),
        (_, Mode::Analysis) => (&[], &[Menu, Back, Forward, Undo, Flip, Edit, Play, Save]),
        _ if is_over => (&[], &[Menu, New, Analyse, Undo, Flip, Save]),
        (_, Mode::Watch) => (&[], &[Menu, Pause, Back, Forward, Flip, Save]),
        _ => (&[], &[Menu, Undo, Redo, Hint, Flip, Draw, Resign, Save]),
    };
    let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    let verbs = verbs.iter().chain(&[Help, Quit]).map(|&verb| (capitalised(verb.word()), Input::Verb(verb)));
    keys.iter().map(|(label, input)| (label.to_string(), input.clone())).chain(verbs).collect()
}
