//! Refereeing one game.

use std::time::Duration;

use super::{Match, MoveLimits};
use crate::{
    chess::{Color, Game, GameClock, GameResult, Move, Outcome},
    engine::{Clock, Limits, Score},
    notation::book::Opening,
    player::{Player, Question},
    remote::Fault,
};

/// After its flag has fallen, an engine gets this long to show that it was only slow.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub enum Ending {
    Rules(Outcome),
    Adjudicated(GameResult),
    Forfeit(Color, Fault),
    FlaggedAgainstBareKing(Color),
}

#[derive(Clone, Copy, Debug)]
pub struct Reply {
    pub mv: Move,
    pub score: Option<Score>,
    pub depth: u32,
    pub time: Duration,
}

#[derive(Clone, Debug)]
pub struct PlayedGame {
    /// Games 0 and 1 are the first pair.
    pub index: u64,
    pub opening: Opening,
    pub replies: Vec<Reply>,
    pub ending: Ending,
}

impl PlayedGame {
    pub fn result(&self) -> GameResult {
        match self.ending {
            Ending::Rules(outcome) => outcome.into(),
            Ending::Adjudicated(result) => result,
            Ending::Forfeit(loser, _) => GameResult::won_by(!loser),
            Ending::FlaggedAgainstBareKing(_) => GameResult::Draw,
        }
    }

    pub fn forfeited_by(&self) -> Option<Color> {
        self.fault().map(|(side, _)| side).filter(|_| self.result() != GameResult::Draw)
    }

    /// The side whose engine failed, and how.
    pub fn fault(&self) -> Option<(Color, &Fault)> {
        match &self.ending {
            Ending::Forfeit(side, fault) => Some((*side, fault)),
            Ending::FlaggedAgainstBareKing(side) => Some((*side, &Fault::Flagged)),
            Ending::Rules(_) | Ending::Adjudicated(_) => None,
        }
    }
}

/// `players` are White and Black.
pub fn play(rules: &Match, index: u64, opening: Opening, players: &mut [Player; 2]) -> PlayedGame {
    let (limits, mut replies) = (rules.seats(index).map(|seat| rules.contestants[seat].limits), Vec::new());
    let ending = referee(rules, &opening, players, limits, &mut replies);
    PlayedGame { index, opening, replies, ending }
}

fn referee(
    rules: &Match,
    opening: &Opening,
    players: &mut [Player; 2],
    limits: [MoveLimits; 2],
    replies: &mut Vec<Reply>,
) -> Ending {
    let mut game = Game::new(opening.start.clone());
    opening.moves.iter().for_each(|&mv| game.play_or_pass(Some(mv)));
    for side in Color::BOTH {
        if let Err(fault) = players[side].new_game() {
            return Ending::Forfeit(side, fault);
        }
    }
    let (mut clocks, mut white_scores) = (limits.map(|limits| limits.time.map(GameClock::new)), Vec::new());
    loop {
        let (position, side) = (game.position(), game.position().side_to_move());
        if let Some(outcome) = game.outcome() {
            return Ending::Rules(outcome);
        }
        if let Some(result) = rules.tables.result(position).or(rules.adjudication.verdict(&white_scores, position)) {
            return Ending::Adjudicated(result);
        }
        let can_flag_for_a_draw = clocks[side].is_some() && GameResult::on_time(side, position) == GameResult::Draw;
        let reply = match ask(rules, &mut players[side], &game, limits[side], &mut clocks) {
            Ok(reply) => reply,
            Err(Fault::Flagged | Fault::Hung) if can_flag_for_a_draw => return Ending::FlaggedAgainstBareKing(side),
            Err(fault) => return Ending::Forfeit(side, fault),
        };
        game.play_or_pass(Some(reply.mv));
        white_scores.push(reply.score.map(|score| score.flipped_for(side)));
        replies.push(reply);
    }
}

/// Gets a legal move, and charges its time.
fn ask(
    rules: &Match,
    player: &mut Player,
    game: &Game,
    MoveLimits { nodes, depth, move_time, .. }: MoveLimits,
    clocks: &mut [Option<GameClock>; 2],
) -> Result<Reply, Fault> {
    let side = game.position().side_to_move();
    let answer = player.answer(&Question {
        game,
        limits: &Limits { nodes, depth, move_time, clock: clocks[side].map(Clock::of_game), ..Limits::default() },
        opponents_clock: clocks[!side].map(Clock::of_game),
        castling_style: rules.castling_style,
        patience: clocks[side].map_or(move_time.unwrap_or_default() + rules.timeout, |clock| clock.remaining + GRACE),
        is_stopped: &|| false,
    })?;
    if clocks[side].as_mut().is_some_and(|clock| !clock.charge(answer.time, rules.time_margin)) {
        return Err(Fault::Flagged);
    }
    let (score, depth) = answer.lines.first().map(|line| (line.score, line.depth)).unzip();
    Ok(Reply { mv: answer.best, score, depth: depth.unwrap_or(0), time: answer.time })
}
