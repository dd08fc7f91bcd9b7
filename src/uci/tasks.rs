//! Performing what the reader has queued, one task after another.

use std::{error::Error, sync::Arc};

use super::{Context, Extension, go::Go, info, options, reader::Task, session::Session};
use crate::{
    chess::Game,
    engine::{Control, Engine, Limits},
    notation::words::first_word,
};

impl Session {
    pub fn perform(&mut self, task: Task, extension: &mut Extension<'_>) {
        match task {
            Task::Search(go, control, replies) => {
                replies.settle();
                self.search(*go, control);
            }
            Task::Line(line, control) => {
                if let Err(error) = self.perform_line(&line, control, extension) {
                    info::error(&error);
                    self.first_error.get_or_insert(error.to_string());
                }
            }
            // It was most likely a position.
            Task::OverlongLine => self.game = None,
        }
    }

    fn perform_line(
        &mut self,
        line: &str,
        control: Arc<Control>,
        extension: &mut Extension<'_>,
    ) -> Result<(), Box<dyn Error>> {
        let (command, arguments) = first_word(line);
        match command.to_ascii_lowercase().as_str() {
            "uci" => self.identify(),
            "isready" => info::send("readyok"),
            "setoption" => options::set(self, arguments)?,
            "ucinewgame" => self.engine.new_game(),
            "position" => {
                self.game = None;
                if !["startpos", "fen"].contains(&first_word(arguments).0.to_ascii_lowercase().as_str()) {
                    return Err("position needs `startpos` or `fen <FEN>`, and then at most `moves ...`".into());
                }
                self.game = Some(Game::parse(arguments, str::parse)?);
            }
            // The reader passes on no `go` but `go perft`, which is the `perft` command.
            "go" => extension(arguments, &self.context(control)).unwrap_or(Ok(()))?,
            _ => extension(line, &self.context(control)).unwrap_or(Ok(()))?,
        }
        Ok(())
    }

    fn identify(&mut self) {
        info::send(format_args!("id name {}\nid author the Vaquita developers", Engine::NAME));
        options::declarations().for_each(info::send);
        self.name_evaluation();
        info::send("uciok");
    }

    fn context(&self, control: Arc<Control>) -> Context {
        Context {
            game: self.game.clone(),
            network: Arc::clone(&self.network),
            use_network: self.use_network,
            auxiliary_nets: self.engine.settings().auxiliary_nets.clone(),
            castling_style: self.castling_style,
            threads: self.threads,
            control,
            is_typed: true,
        }
    }

    pub fn search(&mut self, mut go: Go, control: Arc<Control>) {
        if !self.has_named_evaluation {
            self.name_evaluation();
        }
        let style = self.castling_style;
        let report = if let Some(game) = &self.game {
            let mut limits = Limits { lines: self.lines, ..go.limits(game.position()) };
            self.book.narrow(game.position(), &mut limits).unwrap_or_else(info::error);
            go.complaints.first().into_iter().for_each(info::error);
            let on_root_move = |depth, mv, number| info::root_move(depth, mv, number, style);
            let on_report = |report: &_| info::progress(report, style, self.extras);
            let report = self.engine.search_in_detail(game, &limits, &control, on_report, on_root_move);
            if let Some(moves) = limits.mate.filter(|_| report.has_no_mate) {
                info::note(format_args!("there is no mate in {moves}"));
            }
            if report.failed_helpers > 0 {
                info::error(format_args!("{} helper threads panicked, which is a bug", report.failed_helpers));
            }
            Some(report)
        } else {
            info::error("there is no position to search: the last one was refused");
            control.wait_for_release(false);
            None
        };
        drop(control);
        info::best_move(report.as_ref(), style);
    }
}
