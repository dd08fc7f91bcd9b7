//! Beside the board: the players, the engine's opinion and the moves.

use std::time::Duration;

use ratatui::{
    layout::Rect,
    style::{Style, Stylize},
    text::{Line, Span},
};

use super::{Canvas, gauges, take_columns, take_last_rows, take_rows};
use crate::{
    chess::Color,
    notation::excerpt,
    tui::{
        clock_face,
        state::{App, Input, Mode, Tone, surplus},
    },
};

const SHOWN_LINES: u16 = 3;

pub fn draw(canvas: &mut Canvas<'_>, mut area: Rect, app: &App) {
    let play = &app.play;
    let graph_rows = if area.height < 28 { 2 } else { 5 };
    draw_player(canvas, take_rows(&mut area, 1), app, !app.bottom);
    draw_surplus(canvas, take_rows(&mut area, 1), app, !app.bottom);
    // The last row is level with the letters of the files.
    take_last_rows(&mut area, u16::from(graph_rows > 2));
    draw_player(canvas, take_last_rows(&mut area, 1), app, app.bottom);
    draw_surplus(canvas, take_last_rows(&mut area, 1), app, app.bottom);

    if play.settings.mode == Mode::Puzzles {
        draw_puzzle(canvas, take_rows(&mut area, 5), app);
    }
    if app.shows.eval {
        let score = play.record.score_at(play.viewed).map_or(String::new(), |score| score.to_signed_eval());
        let depth =
            play.step().lines.first().filter(|line| line.depth > 0).map(|line| format!("  depth {}", line.depth));
        canvas.write(take_rows(&mut area, 1), score.bold() + depth.unwrap_or_default().dim());
        gauges::draw_graph(canvas, take_rows(&mut area, graph_rows), &play.record, play.viewed);
    }
    if app.shows.lines {
        for (row, line) in take_rows(&mut area, SHOWN_LINES).rows().zip(&play.step().lines) {
            canvas.write(row, whole_words(&line.describe(play.position()), row.width));
        }
    }
    take_rows(&mut area, 1);
    if let Some(ending) = play.record.ending().filter(|_| play.settings.mode != Mode::Puzzles) {
        let text = format!("{} {ending}", ending.result());
        let rows = (text.len() as u16).div_ceil(area.width);
        canvas.wrap(take_last_rows(&mut area, rows), text, canvas.theme.tone(Tone::Good));
    }
    let note = play.step().note();
    if !note.is_empty() {
        let rows =
            (note.len() / usize::from(area.width.max(1)) + 2).min(usize::from(graph_rows.max(area.height * 2 / 3)));
        canvas.wrap(take_last_rows(&mut area, rows as u16), note, Style::new().italic());
    }
    draw_moves(canvas, area, app);
}

/// `text` is ASCII.
fn whole_words(text: &str, width: u16) -> &str {
    let fitting = text.get(..=usize::from(width)).and_then(|head| head.rsplit_once(' ')).map_or(text, |(head, _)| head);
    fitting.rsplit_once(' ').filter(|(_, last)| last.ends_with('.')).map_or(fitting, |(head, _)| head)
}

fn draw_player(canvas: &mut Canvas<'_>, mut row: Rect, app: &App, side: Color) {
    let (play, theme) = (&app.play, canvas.theme);
    let tag = |name: String| {
        play.record.tags.get(&name).map(|text| excerpt(text)).filter(|text| !["", "?"].contains(&&**text))
    };
    let name = tag(side.to_string()).filter(|_| play.settings.mode != Mode::Humans).unwrap_or(side.to_string());
    let rating = tag(format!("{side}Elo")).map_or(String::new(), |elo| format!(" {elo}"));
    let has_turn = play.position().side_to_move() == side && play.step().outcome.is_none();
    let marker = if has_turn { theme.symbol("▶ ", "> ") } else { "  " };
    let clock = play.clock(side).map(|clock| {
        let is_running = app.ticking().is_some() && play.mover() == side;
        let style = theme.tone(if clock.remaining < Duration::from_secs(10) { Tone::Bad } else { Tone::Plain });
        Span::styled(
            format!(" {} ", clock_face::show(clock.remaining)),
            if is_running { style.reversed() } else { style },
        )
    });
    let name_width = row.width - clock.as_ref().map_or(0, |clock| clock.width() as u16);
    canvas.write(take_columns(&mut row, name_width), marker.fg(theme.accent()) + name.bold() + rating.dim());
    canvas.write(row, clock.unwrap_or_default());
}

fn draw_surplus(canvas: &mut Canvas<'_>, row: Rect, app: &App, side: Color) {
    let (taken, lead) = surplus(app.play.position(), side);
    let pieces: String = taken.into_iter().flat_map(|piece| [canvas.theme.piece(piece), ' ']).collect();
    let lead = if lead > 0 { format!(" +{lead}") } else { String::new() };
    canvas.write(row, Line::from_iter(["  ".into(), Span::styled(pieces, canvas.theme.on_square(!side)), lead.into()]));
}

fn draw_puzzle(canvas: &mut Canvas<'_>, mut area: Rect, app: &App) {
    let Some(puzzle) = &app.solver.puzzle else { return };
    let rating = puzzle.rating.map_or(String::new(), |rating| format!(", rated {rating}"));
    canvas.write(take_rows(&mut area, 1), format!("{} to play{rating}", app.play.settings.side));
    canvas.write(take_rows(&mut area, 1), app.solver.to_string().fg(canvas.theme.accent()));
    // The themes would give the solution away.
    if app.solver.is_finished {
        canvas.wrap(area, puzzle.themes.join(", "), Style::new().dim());
    }
}

/// One row for each full move, scrolled to the one that is shown.
fn draw_moves(canvas: &mut Canvas<'_>, area: Rect, app: &App) {
    const NUMBER_WIDTH: u16 = 5;
    const MOVE_WIDTH: u16 = 10;
    let (record, viewed, rows) = (&app.play.record, app.play.viewed, usize::from(area.height));
    let start = &record.steps[0].position;
    let skipped = usize::from(start.side_to_move() == Color::Black);
    let total_rows = (record.plies() + skipped).div_ceil(2);
    let first_row = ((viewed + skipped) / 2).saturating_sub(rows / 2).min(total_rows.saturating_sub(rows));
    for (mut row, index) in area.rows().zip(first_row..total_rows) {
        let number = usize::from(start.fullmove_number()) + index;
        canvas.write(take_columns(&mut row, NUMBER_WIDTH), format!("{number:>3}.").dim());
        for ply in [1, 2].map(|half| 2 * index + half - skipped) {
            let mut cell = take_columns(&mut row, MOVE_WIDTH);
            if (1..=record.plies()).contains(&ply) {
                let style = if ply == viewed { Style::new().reversed() } else { Style::new() };
                let sign = record.steps[ply].marks.split(' ').next().unwrap_or_default();
                canvas.button(&mut cell, Span::styled(format!(" {}{sign} ", record.san(ply)), style), Input::View(ply));
            }
        }
    }
}
