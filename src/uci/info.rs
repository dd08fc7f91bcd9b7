//! What the engine says.

use std::{
    fmt::{Display, Write as _},
    io::{self, Write as _},
};

use super::log;
use crate::{
    chess::Move,
    engine::{Bound, Report},
    notation::CastlingStyle,
};

/// Writes whole lines, whichever thread calls. Once nobody listens, the program has nothing left to do.
pub fn send(text: impl Display) {
    let mut out = io::stdout().lock();
    log::record("<<", &text);
    if out.write_all(format!("{text}\n").as_bytes()).and_then(|()| out.flush()).is_err() {
        std::process::exit(0);
    }
}

pub fn note(text: impl Display) {
    // A line break in a quoted name must not start a line that the GUI would obey.
    send(format_args!("info string {}", text.to_string().replace(char::is_control, " ")));
}

pub fn error(reason: impl Display) {
    note(format_args!("ERROR {reason}"));
}

/// The optional fields of an info line.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub wdl: bool,
    pub moves_left: bool,
}

pub fn progress(report: &Report, style: CastlingStyle, extras: Extras) {
    let Report { rank, depth, selective_depth, score, nodes, elapsed, hash_permille, table_hits, .. } = report;
    let score = match score.moves_to_mate() {
        Some(moves) => format!("mate {moves}"),
        None => format!("cp {}", score.shown_centipawns()),
    };
    let bound = match report.bound {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    };
    let (speed, millis) = (u128::from(*nodes) * 1_000_000 / elapsed.as_micros().max(1), elapsed.as_millis());
    let mut line = format!("info depth {depth} seldepth {selective_depth} multipv {rank} score {score}{bound}");
    if extras.wdl {
        let [win, draw, loss] = report.win_draw_loss;
        let _ = write!(line, " wdl {win} {draw} {loss}");
    }
    if extras.moves_left {
        let _ = write!(line, " movesleft {}", report.moves_left);
    }
    let _ = write!(line, " nodes {nodes} nps {speed} hashfull {hash_permille} tbhits {table_hits} time {millis}");
    for (index, mv) in report.line.iter().enumerate() {
        let _ = write!(line, "{} {}", if index == 0 { " pv" } else { "" }, mv.to_uci(style));
    }
    send(line);
}

pub fn root_move(depth: u32, mv: Move, number: usize, style: CastlingStyle) {
    send(format_args!("info depth {depth} currmove {} currmovenumber {number}", mv.to_uci(style)));
}

/// Without a report there was no position to search.
pub fn best_move(report: Option<&Report>, style: CastlingStyle) {
    match report.map_or(&[][..], |report| &report.line) {
        [] => send("bestmove 0000"),
        [best] => send(format_args!("bestmove {}", best.to_uci(style))),
        [best, reply, ..] => send(format_args!("bestmove {} ponder {}", best.to_uci(style), reply.to_uci(style))),
    }
}
