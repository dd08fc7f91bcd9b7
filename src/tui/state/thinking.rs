//! What the engine should be doing, and what becomes of its answers.

use std::time::Duration;

use super::{
    App, Drawing, Effect, Ink, Mode, Tone,
    ending::Ending,
    record::{Effort, EngineLine},
};
use crate::{
    chess::{Game, Key, Position},
    engine::{Bound, Clock, Handicap, Limits, Report},
};

const GLANCE_NODES: u64 = 60_000;
/// Bounded, so that a board left alone comes to rest.
const STUDY_NODES: u64 = 2_000_000;
const ANALYSIS_NODES: u64 = 15_000_000;
const STUDIED_LINES: usize = 3;
const USUAL_MOVE_TIME: Duration = Duration::from_secs(1);
/// A move that comes sooner is easy to miss.
const LEAST_MOVE_TIME: Duration = Duration::from_millis(400);
/// Until this move the engine takes a draw only when it is a pawn down.
const FIRST_EVEN_DRAW: u16 = 25;

/// What the user has asked about the position that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Hint,
    Draw,
    Lines,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Move,
    Look(Effort),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Task {
    purpose: Purpose,
    game: u64,
    ply: usize,
    key: Key,
}

#[derive(Debug)]
pub struct Search {
    pub number: u64,
    pub game: Game,
    pub limits: Limits,
    pub handicap: Option<Handicap>,
    /// The answer is held back until then.
    pub least_time: Duration,
}

impl Question {
    fn effort(self) -> Effort {
        if self == Self::Lines { Effort::Study } else { Effort::Glance }
    }
}

impl EngineLine {
    pub fn describe(&self, position: &Position) -> String {
        format!("{:>5} {}", self.score.to_signed_eval(), position.to_numbered_san(&self.moves))
    }
}

impl App {
    /// The most urgent work that is not done yet.
    fn wanted_work(&self) -> Option<(Purpose, usize)> {
        let (play, shows) = (&self.play, &self.shows);
        let look =
            |effort, ply: usize| (play.record.steps[ply].effort < effort).then_some((Purpose::Look(effort), ply));
        let glance_if = |is_wanted: bool| look(Effort::Glance, play.viewed).filter(|_| is_wanted);
        // A weak player's own scores are too noisy to show.
        let is_watching_weak_play = play.settings.mode == Mode::Watch && play.settings.elo.is_some();
        let is_hurried = play.ticking().is_some_and(|left| left < 10 * LEAST_MOVE_TIME);
        glance_if(is_watching_weak_play && shows.eval && !is_hurried)
            .or_else(|| play.awaits_engine().then_some((Purpose::Move, play.record.plies())))
            .or_else(|| look(self.question?.effort(), play.viewed))
            .or_else(|| glance_if(shows.eval))
            .or_else(|| {
                (0..=play.record.plies()).rev().filter(|_| shows.eval).find_map(|ply| look(Effort::Glance, ply))
            })
            .or_else(|| look(Effort::Study, play.viewed).filter(|_| shows.lines))
    }

    pub(super) fn steer_engine(&mut self) {
        let wanted = self.wanted_work().filter(|_| self.is_at_board()).map(|(purpose, ply)| Task {
            purpose,
            game: self.games,
            ply,
            key: self.play.record.steps[ply].position.key(),
        });
        if wanted != self.task {
            self.task = wanted;
            self.searches += 1;
            self.effects.push(Effect::Search(wanted.map(|task| Box::new(self.search_for(task)))));
        }
    }

    fn search_for(&self, task: Task) -> Search {
        let look = |nodes, lines| (Limits { nodes: Some(nodes), lines, ..Limits::default() }, None, Duration::ZERO);
        let is_analysis = self.play.settings.mode == Mode::Analysis && !self.options.is_plain;
        let (limits, handicap, least_time) = match task.purpose {
            Purpose::Look(Effort::Study) => look(if is_analysis { ANALYSIS_NODES } else { STUDY_NODES }, STUDIED_LINES),
            Purpose::Look(_) => look(GLANCE_NODES, 1),
            Purpose::Move => {
                let limits = self.move_limits();
                let affordable = limits.clock.map_or(Duration::MAX, |clock| clock.remaining / 200);
                let least_time = if self.options.is_plain { Duration::ZERO } else { LEAST_MOVE_TIME.min(affordable) };
                (limits, self.play.settings.handicap(), least_time)
            }
        };
        Search { number: self.searches, game: self.play.record.game_at(task.ply), limits, handicap, least_time }
    }

    fn move_limits(&self) -> Limits {
        let clock = self.play.clock(self.play.mover()).map(Clock::of_game);
        let limits = Limits { clock, ..self.options.limits.clone() };
        if limits == Limits::default() { Limits { move_time: Some(USUAL_MOVE_TIME), ..limits } } else { limits }
    }

    pub(super) fn hear(&mut self, number: u64, report: &Report, is_final: bool) {
        let Some(task) = self.task.filter(|_| number == self.searches) else { return };
        let step = &mut self.play.record.steps[task.ply];
        let is_sound = task.purpose != Purpose::Move || self.play.settings.elo.is_none();
        if is_sound && (report.bound == Bound::Exact || step.lines.is_empty()) {
            let score = report.score.flipped_for(step.position.side_to_move());
            let line = EngineLine { depth: report.depth, score, moves: report.line.clone() };
            match step.lines.get_mut(report.rank - 1) {
                Some(known) => *known = line,
                None => step.lines.push(line),
            }
        }
        match task.purpose {
            _ if !is_final => {}
            Purpose::Look(effort) => step.effort = effort,
            // The flag may have fallen just now.
            Purpose::Move => {
                if let Some(mv) = report.best_move().filter(|_| self.play.awaits_engine()) {
                    self.play.play_last(mv);
                    self.tell_move(task.ply + 1);
                }
            }
        }
    }

    pub(super) fn answer_question(&mut self) {
        let step = self.play.step();
        let Some(question) = self.question.take_if(|question| step.effort >= question.effort()) else { return };
        let best_move = step.lines.first().and_then(|line| line.moves.first().copied());
        match (question, best_move) {
            (_, None) => {}
            (Question::Hint, Some(mv)) => {
                self.hint = Some(Drawing { ink: Ink::Blue, from: mv.from(), to: mv.to() });
                self.tell(Tone::Plain, format!("Hint: {}", step.position.to_san(mv)));
            }
            (Question::Lines, _) => {
                let lines: Vec<String> = step.lines.iter().map(|line| line.describe(&step.position)).collect();
                self.tell(Tone::Plain, lines.join("\n"));
            }
            (Question::Draw, _) => {
                let lead = step.score().unwrap_or_default().flipped_for(!self.play.settings.side).centipawns();
                if lead <= if step.position.fullmove_number() < FIRST_EVEN_DRAW { -100 } else { 10 } {
                    self.play.declare(Ending::Agreed);
                } else {
                    self.tell(Tone::Plain, "The engine declines the draw.");
                }
            }
        }
    }
}
