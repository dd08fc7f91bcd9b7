//! Judging each move of a game, with what the later positions have shown.

use super::{
    judgement::{Slip, chances},
    look::Look,
    motifs::{self, Motif},
};
use crate::{
    chess::{Move, Position},
    engine::Score,
    player::PvLine,
};

/// No line that is carried back through a whole game grows longer.
const MAX_LINE_PLIES: usize = 40;
/// In points of winning chances over every other move.
const ONLY_MOVE_LEAD: f64 = 15.0;
const CLEAR_ANSWER_LEAD: f64 = 10.0;
/// A move that gives up more than this in the exchange is a sacrifice.
const SACRIFICE_SEE: i32 = -150;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    Allows(Motif),
    Misses(Motif),
    OnlyMove,
    Sacrifice,
}

/// One ply of a game, judged.
pub struct Verdict {
    pub before: Position,
    /// `None` for a null move.
    pub played: Option<Move>,
    /// The best line that is known, which may start with the move that was played.
    pub best: PvLine,
    /// Whether no other move comes near that line's first.
    pub has_clear_answer: bool,
    /// The mover's score after the move.
    pub kept: Score,
    /// The opponent's best line then, which refutes a slip.
    pub reply: PvLine,
    pub slip: Option<Slip>,
    pub remark: Option<Remark>,
}

/// Goes from the end of the game to its start. `looks` has one for each position, so one more than `plies`.
pub fn judge(plies: Vec<(Position, Option<Move>)>, mut looks: Vec<Look>) -> Vec<Verdict> {
    let Some(Look { best: mut later, .. }) = looks.pop() else { return Vec::new() };
    let judged = plies.into_iter().zip(looks).rev().map(|((before, played), look)| {
        let verdict = Verdict::new(before, played, look, later.clone());
        later = verdict.best.clone();
        verdict
    });
    let mut verdicts = Vec::from_iter(judged);
    verdicts.reverse();
    verdicts
}

/// The line that starts with `mv`, and goes on with `reply`.
fn carried_back(mv: Move, reply: &PvLine) -> PvLine {
    let is_mate = reply.score.plies_to_mate().is_some();
    let score = -reply.score + if is_mate { reply.score.centipawns().signum() } else { 0 };
    let moves = [mv].into_iter().chain(reply.moves.iter().copied()).take(MAX_LINE_PLIES).collect();
    PvLine { score, depth: reply.depth, moves }
}

impl Verdict {
    /// The move is worth what the next position shows, even if it was the engine's own choice.
    pub fn new(before: Position, played: Option<Move>, look: Look, reply: PvLine) -> Self {
        let Look { best, runner_up } = look;
        let (kept, has_clear_answer, slip, remark) = (best.score, false, None, None);
        let mut verdict = Self { before, played, best, has_clear_answer, kept, reply, slip, remark };
        let Some(mv) = played else { return verdict };
        let (own, is_engines_choice) = (carried_back(mv, &verdict.reply), verdict.best.moves.first() == Some(&mv));
        let next_best = runner_up.as_ref().map(|line| line.score.max(own.score)).filter(|_| !is_engines_choice);
        let rival = if is_engines_choice { runner_up } else { Some(verdict.best.clone()) };
        let rival_score = rival.as_ref().map(|line| line.score);
        verdict.kept = own.score;
        verdict.best = rival.filter(|line| line.score > own.score).unwrap_or(own);
        verdict.slip = Slip::between(verdict.best.score, verdict.kept);
        verdict.has_clear_answer =
            next_best.is_some_and(|next| chances(verdict.best.score) - chances(next) >= CLEAR_ANSWER_LEAD);
        verdict.remark = if verdict.slip.is_some() { verdict.explain(mv) } else { verdict.praise(mv, rival_score) };
        verdict
    }

    fn explain(&self, mv: Move) -> Option<Remark> {
        let taken = self.before.victim(mv).map_or(0, |kind| kind.worth_in_pawns());
        let allowed = motifs::find(&self.before.after(mv), &self.reply, taken);
        let missed = motifs::find(&self.before, &self.best, taken);
        match (allowed, missed) {
            (Some(mate @ Motif::Mate(_)), _) => Some(Remark::Allows(mate)),
            (_, Some(mate @ Motif::Mate(_))) => Some(Remark::Misses(mate)),
            // The lines may win material, but then that is not what the move has cost.
            _ if self.best.score - self.kept < 100 => None,
            _ => allowed.map(Remark::Allows).or(missed.map(Remark::Misses)),
        }
    }

    /// `rival` is the score of the best other move.
    fn praise(&self, mv: Move, rival: Option<Score>) -> Option<Remark> {
        let (before, kept, rival) = (&self.before, chances(self.kept), chances(rival?));
        let after = before.after(mv);
        let is_offered =
            after.move_list().into_iter().any(|reply| reply.to() == mv.to() && after.see_reaches(reply, 1));
        let is_sacrifice = is_offered && mv.promotion().is_none() && !before.see_reaches(mv, SACRIFICE_SEE);
        // With a won game, nearly any piece can be given away.
        let is_needed = rival < 85.0 || self.kept.is_win() && kept > rival;
        let is_obvious = before.is_noisy(mv) && before.see_reaches(mv, 0) || before.count_moves() <= 3;
        if is_sacrifice && is_needed && kept >= 47.0 && self.lost_chances() < 2.0 {
            Some(Remark::Sacrifice)
        } else {
            (!is_obvious && kept >= 35.0 && kept - rival >= ONLY_MOVE_LEAD).then_some(Remark::OnlyMove)
        }
    }

    pub fn lost_chances(&self) -> f64 {
        chances(self.best.score) - chances(self.kept)
    }

    pub fn accuracy(&self) -> f64 {
        (103.1668 * (-0.04354 * self.lost_chances()).exp() - 2.1669).clamp(0.0, 100.0)
    }

    pub fn white_score(&self) -> Score {
        self.reply.score.flipped_for(!self.before.side_to_move())
    }

    /// For a slip: the better line, and the move that was played with its refutation. Both start before the move.
    pub fn lines(&self) -> Option<[Vec<Move>; 2]> {
        let mv = self.slip.and(self.played)?;
        let refutation = [&[mv], motifs::telling_part(&self.before.after(mv), &self.reply)].concat();
        Some([motifs::telling_part(&self.before, &self.best).to_vec(), refutation])
    }

    /// As in `12... Nf6`.
    pub fn numbered_move(&self) -> String {
        self.played.map_or("--".to_owned(), |mv| self.before.to_numbered_san(&[mv]))
    }
}
