//! The evaluation as a bar and as a graph.

use ratatui::{layout::Rect, style::Color as Paint};

use super::Canvas;
use crate::{
    analysis::chances,
    chess::Color,
    engine::Score,
    tui::state::{Input, Record},
};

/// Fills `share` of the area from below.
fn fill(canvas: &mut Canvas<'_>, area: Rect, share: f64, [lower, upper]: [Paint; 2]) {
    const LEVELS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let eighths = (share * f64::from(8 * area.height)).round() as u16;
    for point in area.positions() {
        let level = usize::from(eighths.saturating_sub(8 * (area.bottom() - 1 - point.y)).min(8));
        let symbol = canvas.theme.symbol(LEVELS[level], [' ', '_', '#'][(level + 2) / 4]);
        let cell = &mut canvas.buffer[point];
        if level == 8 && lower != Paint::Reset {
            cell.set_bg(lower);
        } else {
            cell.set_char(symbol).set_fg(lower).set_bg(upper);
        }
    }
}

fn share_of(side: Color, score: Score) -> f64 {
    let score = score.flipped_for(side);
    if score.is_decisive() { f64::from(score.is_win()) } else { chances(score) / 100.0 }
}

pub fn draw_bar(canvas: &mut Canvas<'_>, area: Rect, score: Score, bottom: Color) {
    fill(canvas, area, share_of(bottom, score), [bottom, !bottom].map(|side| canvas.theme.gauge(side)));
}

/// White's chances through the game, with the shown position marked. A click goes to that move.
pub fn draw_graph(canvas: &mut Canvas<'_>, area: Rect, record: &Record, viewed: usize) {
    let (columns, positions) = (usize::from(area.width), record.steps.len());
    let ply_at = |column: usize| column * positions.max(columns).saturating_sub(1) / columns.saturating_sub(1).max(1);
    let marked = (0..columns).find(|&column| ply_at(column) >= viewed);
    for (column, strip) in area.columns().enumerate() {
        let (ply, theme) = (ply_at(column), canvas.theme);
        let lower = if Some(column) == marked { theme.accent() } else { theme.gauge(Color::White) };
        let score = (ply < positions).then(|| record.score_at(ply).unwrap_or_default());
        fill(
            canvas,
            strip,
            score.map_or(0.0, |score| share_of(Color::White, score)),
            [lower, theme.gauge(Color::Black)],
        );
        canvas.hits.buttons.push((strip, Input::View(ply)));
    }
}
