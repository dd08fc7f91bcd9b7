//! Puzzles, one after another, and the running score.

use std::fmt;

use super::{App, Drawing, Effect, Ink, Mode, Record, Settings, Tone};
use crate::{analysis::Puzzle, chess::Move};

#[derive(Default)]
pub struct Solver {
    pub puzzle: Option<Box<Puzzle>>,
    pub is_finished: bool,
    /// For the next row of the file.
    pub is_waiting: bool,
    has_more: bool,
    /// It has not given a puzzle yet.
    is_file_new: bool,
    /// A mistake or a hint has cost the point.
    has_missed: bool,
    solved: u32,
    tried: u32,
    streak: u32,
}

impl Solver {
    pub(super) fn begin_file(&mut self) {
        (self.is_waiting, self.has_more, self.is_file_new) = (true, true, true);
    }

    fn miss(&mut self) {
        if self.puzzle.is_some() && !self.is_finished && !self.has_missed {
            (self.has_missed, self.tried, self.streak) = (true, self.tried + 1, 0);
        }
    }

    pub(super) fn go_on(&mut self) -> Result<(), String> {
        if !self.has_more {
            return Err("No puzzle is left. `puzzles FILE` opens a file of them.".to_owned());
        }
        self.miss();
        self.is_waiting = true;
        Ok(())
    }
}

impl fmt::Display for Solver {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Solved {} of {}, streak {}", self.solved, self.tried, self.streak)
    }
}

impl App {
    pub(super) fn receive_puzzle(&mut self, row: Option<Result<Box<Puzzle>, String>>) -> Result<(), String> {
        let Some(row) = row else {
            (self.solver.is_waiting, self.solver.has_more) = (false, false);
            if self.solver.is_file_new {
                return Err("The file has no usable puzzle that passes the filters and is not solved yet.".to_owned());
            }
            self.tell(Tone::Good, format!("That was the last puzzle. {}.", self.solver));
            return Ok(());
        };
        let puzzle = row?;
        let (mut record, side) = (Record::new(puzzle.start.clone()), !puzzle.start.side_to_move());
        record.push(puzzle.moves[0]);
        self.start(Settings { mode: Mode::Puzzles, side, ..self.play.settings }, record);
        self.solver = Solver {
            puzzle: Some(puzzle),
            is_finished: false,
            is_waiting: false,
            is_file_new: false,
            has_missed: false,
            ..self.solver
        };
        self.tell_move(1);
        if self.options.is_plain {
            self.tell_pieces();
        }
        self.tell(Tone::Plain, format!("Find the best move for {side}."));
        Ok(())
    }

    /// The solution's move at the end of the record.
    fn expected_move(&self) -> Result<Move, String> {
        let is_open = self.play.settings.mode == Mode::Puzzles && !self.solver.is_finished;
        let expected = self.solver.puzzle.as_ref().and_then(|puzzle| puzzle.moves.get(self.play.record.plies()));
        expected.copied().filter(|_| is_open).ok_or_else(|| "No puzzle is open. `next` brings one.".to_owned())
    }

    /// Any mate is as good as the solution's move.
    pub(super) fn try_solution(&mut self, mv: Move) -> Result<(), String> {
        let is_mate = self.play.position().after(mv).is_checkmate();
        if mv != self.expected_move()? && !is_mate {
            self.solver.miss();
            return Err(format!("{} is not the solution. Try again.", self.play.position().to_san(mv)));
        }
        self.play.play_last(mv);
        if let Some(reply) = self.expected_move().ok().filter(|_| !is_mate) {
            self.tell(Tone::Good, "Correct.");
            self.play.play_last(reply);
            self.tell_move(self.play.record.plies());
            return Ok(());
        }
        let solver = &mut self.solver;
        if !solver.has_missed {
            (solver.solved, solver.tried, solver.streak) = (solver.solved + 1, solver.tried + 1, solver.streak + 1);
            self.effects.extend(solver.puzzle.as_ref().map(|puzzle| Effect::Solved(puzzle.key())));
        }
        self.finish_puzzle("Correct, and that ends it.")
    }

    /// First the piece, and then its move.
    pub(super) fn hint_at_solution(&mut self) -> Result<(), String> {
        let mv = self.expected_move()?;
        let position = &self.play.record.last().position;
        let (to, text) = match self.hint {
            None => (mv.from(), format!("move the {} on {}", position.mover(mv).kind().name(), mv.from())),
            Some(_) => (mv.to(), position.to_san(mv)),
        };
        self.hint = Some(Drawing { ink: Ink::Blue, from: mv.from(), to });
        self.solver.miss();
        self.tell(Tone::Plain, format!("Hint: {text}"));
        Ok(())
    }

    pub(super) fn show_solution(&mut self) -> Result<(), String> {
        let (position, mut moves) = (self.play.record.last().position.clone(), Vec::new());
        self.expected_move()?;
        self.solver.miss();
        while let Ok(mv) = self.expected_move() {
            self.play.play_last(mv);
            moves.push(mv);
        }
        self.finish_puzzle(&format!("The solution is {}.", position.to_numbered_san(&moves)))
    }

    fn finish_puzzle(&mut self, verdict: &str) -> Result<(), String> {
        self.solver.is_finished = true;
        self.tell(Tone::Good, format!("{verdict} {}.", self.solver));
        if self.options.is_plain {
            return self.solver.go_on();
        }
        self.tell(Tone::Plain, "Enter brings the next.");
        Ok(())
    }
}
