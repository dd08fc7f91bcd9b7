//! The panels of the menu and the editor.

use ratatui::{
    layout::Rect,
    style::{Style, Stylize},
    text::Span,
};

use super::{Canvas, take_columns, take_rows};
use crate::{
    chess::{Color, Piece, PieceKind},
    engine::Engine,
    tui::state::{App, Direction, Editor, Input, Menu, Row, Tone},
};

fn chosen_if(is_chosen: bool) -> Style {
    if is_chosen { Style::new().reversed().bold() } else { Style::new() }
}

pub fn draw_menu(canvas: &mut Canvas<'_>, mut area: Rect, menu: &Menu, app: &App) {
    let theme = canvas.theme;
    canvas.write(take_rows(&mut area, 1), format!(" {}", Engine::NAME).bold().fg(theme.accent()));
    let rows = menu.rows(app);
    for (place, &row) in rows.iter().enumerate() {
        let starts_group = place == 0 || [Row::Mode, Row::Edit].contains(&row);
        if starts_group && usize::from(area.height) > rows.len() - place {
            take_rows(&mut area, 1);
        }
        let (mut line, style) = (take_rows(&mut area, 1), chosen_if(row == menu.row));
        let (label, value) = menu.describe(row);
        let forward = Input::Choose(row, Direction::Right);
        let Some(value) = value else {
            canvas.button(&mut line, Span::styled(format!(" {label} "), style), forward);
            continue;
        };
        canvas.write(take_columns(&mut line, 10), format!(" {label}").dim());
        canvas.button(&mut line, theme.symbol("◀", "<").fg(theme.accent()), Input::Choose(row, Direction::Left));
        canvas.button(&mut line, Span::styled(format!("{value:^16}"), style), forward.clone());
        canvas.button(&mut line, theme.symbol("▶", ">").fg(theme.accent()), forward);
    }
}

pub fn draw_editor(canvas: &mut Canvas<'_>, mut area: Rect, editor: &Editor) {
    let theme = canvas.theme;
    canvas.write(take_rows(&mut area, 1), "Set up a position".bold().fg(theme.accent()));
    for side in Color::BOTH {
        let mut row = take_rows(&mut area, 1);
        for piece in PieceKind::ALL.map(|kind| Piece::new(side, kind)).into_iter().rev() {
            let [left, right] = if editor.brush == Some(piece) { ['[', ']'] } else { [' ', ' '] };
            let label = Span::styled(format!("{left}{}{right}", theme.piece(piece)), theme.on_square(side));
            canvas.button(&mut row, label, Input::Brush(Some(piece)));
        }
        if side == Color::White {
            canvas.button(&mut row, Span::styled(" Move ", chosen_if(editor.brush.is_none())), Input::Brush(None));
        }
    }
    canvas.wrap(
        take_rows(&mut area, 2),
        "Keys: KQRBNP or kqrbnp place, Delete or right click removes.",
        Style::new().dim(),
    );

    let castlings = Editor::CASTLINGS.into_iter().zip('1'..).map(|(castling @ (side, is_king_side), key)| {
        let (tick, wing) =
            (if editor.may_castle(castling) { 'x' } else { ' ' }, if is_king_side { "O-O" } else { "O-O-O" });
        (key, format!("[{tick}] {side} may play {wing}"))
    });
    let turn = ('t', format!("{} to move", editor.setup.side_to_move));
    let presets = [('c', "Clear the board".to_owned()), ('i', "The initial position".to_owned())];
    for (key, label) in [turn].into_iter().chain(castlings).chain(presets) {
        let row = take_rows(&mut area, 1);
        canvas.write(row, key.fg(theme.accent()) + Span::raw(format!(" {label}")));
        canvas.hits.buttons.push((row, Input::Letter(key)));
    }
    let spare_rows = area.height.saturating_sub(4).min(1);
    take_rows(&mut area, spare_rows);
    match editor.position() {
        Ok(position) => canvas.wrap(area, position.to_string(), Style::new()),
        Err(fault) => canvas.wrap(area, fault, theme.tone(Tone::Bad)),
    }
}
