//! The game on the board: its moves, its clocks, and the place in it that is shown.

use std::time::Duration;

use super::{Drawing, Mode, Record, Settings, ending::Ending, record::Step};
use crate::chess::{Color, GameClock, GameResult, Move, Position};

/// The rest of a line that analysis has left at `ply`.
struct LeftLine {
    ply: usize,
    steps: Vec<Step>,
    declared: Option<Ending>,
}

pub struct Play {
    pub settings: Settings,
    pub record: Record,
    pub viewed: usize,
    pub is_paused: bool,
    /// Whether the record has changed since it was last kept.
    pub has_changed: bool,
    /// The latest first.
    taken_back: Vec<Step>,
    left_lines: Vec<LeftLine>,
    /// On the current move. The clocks start with the first move that is made.
    spent: Option<Duration>,
}

impl Play {
    pub fn new(settings: Settings, mut record: Record) -> Self {
        settings.write_tags(&mut record);
        let (viewed, taken_back, left_lines) = (record.plies(), Vec::new(), Vec::new());
        Self { settings, record, viewed, is_paused: false, has_changed: false, taken_back, left_lines, spent: None }
    }

    pub fn step(&self) -> &Step {
        &self.record.steps[self.viewed]
    }

    pub fn position(&self) -> &Position {
        &self.step().position
    }

    /// Who has the turn after the last move.
    pub fn mover(&self) -> Color {
        self.record.last().position.side_to_move()
    }

    pub fn view(&mut self, ply: usize) {
        self.viewed = ply.min(self.record.plies());
    }

    pub fn awaits_engine(&self) -> bool {
        self.settings.is_engine(self.mover()) && !self.is_paused && self.record.ending().is_none()
    }

    /// Why the user cannot move in the position that is shown.
    pub fn check_turn(&self) -> Result<(), String> {
        let refusal = match self.record.ending() {
            _ if self.settings.mode == Mode::Analysis => return Ok(()),
            Some(ending) => &format!("{ending}. Type `new` for another game, or `analyse`."),
            None if self.settings.is_engine(self.mover()) => "It is the engine's turn.",
            None if self.viewed < self.record.plies() => "This is an earlier position. `last` returns to the game.",
            None => return Ok(()),
        };
        Err(refusal.to_owned())
    }

    /// A legal move in the position that is shown.
    pub fn play_shown(&mut self, mv: Move) {
        let ply = self.viewed;
        match self.record.steps.get(ply + 1) {
            Some(next) if next.mv == Some(mv) => return self.view(ply + 1),
            None if self.record.declared.is_none() => {}
            _ => {
                let steps = self.record.steps.split_off(ply + 1);
                self.left_lines.push(LeftLine { ply, steps, declared: self.record.declared });
            }
        }
        self.play_last(mv);
    }

    /// A legal move at the end of the game. A user who looks at an earlier position stays there.
    pub fn play_last(&mut self, mv: Move) {
        let mut clock = self.clock_before_turn(self.mover());
        clock.iter_mut().for_each(|clock| _ = clock.charge(self.spent.unwrap_or_default(), Duration::ZERO));
        self.viewed += usize::from(self.viewed == self.record.plies());
        self.record.push(mv).clock = clock.map(|clock| clock.remaining);
        self.taken_back.clear();
        (self.spent, self.is_paused, self.has_changed) = (Some(Duration::ZERO), false, true);
    }

    pub fn declare(&mut self, ending: Ending) {
        (self.record.declared, self.has_changed) = (Some(ending), true);
    }

    pub fn draw(&mut self, drawing: Drawing) {
        drawing.toggle_in(&mut self.record.steps[self.viewed].drawings);
        self.has_changed = true;
    }

    /// The engine's reply goes back together with the user's move.
    fn plies_of_a_turn(&self) -> usize {
        if self.settings.mode == Mode::Engine && self.mover() == self.settings.side { 2 } else { 1 }
    }

    pub fn take_back(&mut self) -> Result<(), String> {
        let is_inside_line = self.viewed < self.record.plies() || self.record.declared.is_some();
        if self.settings.mode == Mode::Analysis && is_inside_line {
            self.view(self.viewed.saturating_sub(1));
            return Ok(());
        } else if self.record.declared.take().is_none() {
            let kept = self.record.plies().checked_sub(self.plies_of_a_turn()).ok_or("No move can be taken back.")?;
            self.taken_back.extend(self.record.steps.drain(kept + 1..).rev());
        }
        self.settle();
        if let Some(line) = self.left_lines.pop_if(|line| line.ply == self.viewed) {
            self.record.steps.extend(line.steps);
            self.record.declared = line.declared;
            self.taken_back.clear();
        }
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), String> {
        if self.settings.mode == Mode::Analysis && self.viewed < self.record.plies() {
            self.view(self.viewed + 1);
            return Ok(());
        } else if self.taken_back.is_empty() || self.record.declared.is_some() {
            return Err("No move has been taken back.".to_owned());
        }
        let kept = self.taken_back.len().saturating_sub(self.plies_of_a_turn());
        self.record.steps.extend(self.taken_back.drain(kept..).rev());
        self.settle();
        Ok(())
    }

    fn settle(&mut self) {
        (self.viewed, self.spent, self.has_changed) = (self.record.plies(), None, true);
        self.is_paused = self.settings.mode == Mode::Watch;
    }

    fn clock_before_turn(&self, side: Color) -> Option<GameClock> {
        let control = self.settings.time_control()?;
        let own_moves = || self.record.steps[1..].iter().filter(|step| step.position.side_to_move() != side);
        let remaining = own_moves().next_back().and_then(|step| step.clock).unwrap_or(control.base);
        Some(GameClock { control, remaining, moves_made: own_moves().count() as u32 })
    }

    pub fn clock(&self, side: Color) -> Option<GameClock> {
        let spent = self.spent.filter(|_| side == self.mover()).unwrap_or_default();
        self.clock_before_turn(side).map(|it| GameClock { remaining: it.remaining.saturating_sub(spent), ..it })
    }

    /// The time left on the clock that runs.
    pub fn ticking(&self) -> Option<Duration> {
        let is_running = self.spent.is_some() && !self.is_paused && self.record.ending().is_none();
        self.clock(self.mover()).filter(|_| is_running).map(|clock| clock.remaining)
    }

    pub fn pass_time(&mut self, elapsed: Duration) {
        let Some(left) = self.ticking() else { return };
        self.spent = self.spent.map(|spent| spent + elapsed);
        if elapsed >= left {
            let late = self.mover();
            let can_win = GameResult::on_time(late, &self.record.last().position) != GameResult::Draw;
            self.declare(if can_win { Ending::Flagged(late) } else { Ending::FlaggedAgainstBareKing(late) });
        }
    }
}
