//! Whole games on the clock, refereed by an independent move generator.

use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use cozy_chess::{Board, GameStatus, Piece, util::parse_uci_move};

use crate::support::{PROGRAM, Uci, after};

const BASE: Duration = Duration::from_secs(1);
const GAMES_AT_ONCE: usize = 4;

#[derive(Clone, Copy, Debug)]
struct Kind {
    increment_ms: u64,
    moves_per_control: Option<u32>,
    ponder: bool,
    threads: u32,
    hash: u32,
    chess960: bool,
}

const PLAIN: Kind =
    Kind { increment_ms: 10, moves_per_control: None, ponder: false, threads: 1, hash: 16, chess960: false };
const KINDS: [Kind; 8] = [
    PLAIN,
    Kind { hash: 1, ..PLAIN },
    Kind { moves_per_control: Some(40), ..PLAIN },
    Kind { moves_per_control: Some(40), increment_ms: 0, ..PLAIN },
    Kind { ponder: true, ..PLAIN },
    Kind { threads: 2, hash: 1, ..PLAIN },
    Kind { chess960: true, ..PLAIN },
    Kind { chess960: true, moves_per_control: Some(40), ponder: true, ..PLAIN },
];

#[derive(Clone)]
struct Game {
    /// Since the last capture or pawn move. The last is the current one.
    boards: Vec<Board>,
    command: String,
    chess960: bool,
}

impl Game {
    fn is_over(&self) -> bool {
        let board = self.boards.last().unwrap();
        let minors = board.pieces(Piece::Knight) | board.pieces(Piece::Bishop);
        board.status() != GameStatus::Ongoing
            || self.boards.iter().filter(|earlier| earlier.same_position(board)).count() >= 3
            || minors.len() <= 1 && board.occupied().len() == 2 + minors.len()
    }

    fn play(&mut self, text: &str) {
        let mut board = self.boards.last().unwrap().clone();
        let mv = if self.chess960 { text.parse().ok() } else { parse_uci_move(&board, text).ok() };
        assert!(!self.is_over() && mv.is_some_and(|mv| board.try_play(mv).is_ok()), "{text} after {}", self.command);
        if board.halfmove_clock() == 0 {
            self.boards.clear();
        }
        self.boards.push(board);
        self.command = format!("{} {text}", self.command);
    }

    /// Every line must be legal and end with the game, and the last must start with the move.
    fn check_answer(&self, output: &str) {
        for (_, line) in output.lines().filter_map(|line| line.split_once(" pv ")) {
            let mut game = self.clone();
            line.split(' ').for_each(|text| game.play(text));
        }
        assert!(!output.contains("ERROR") && after(output, " pv ") == after(output, "bestmove "), "{output}");
    }
}

struct Seat {
    engine: Uci,
    /// The game that it expects, while it ponders.
    expected: Option<Game>,
}

impl Seat {
    /// Its answer for `game`, and the time that it took.
    fn think(&mut self, game: &Game, clocks: &str) -> (String, Duration) {
        let started = Instant::now();
        let is_hit = self.expected.as_ref().is_some_and(|expected| expected.command == game.command);
        if is_hit {
            self.expected = None;
        }
        self.stop_pondering();
        let go = if is_hit { "ponderhit".to_owned() } else { format!("{} / go {clocks}", game.command) };
        (self.engine.search(&go), started.elapsed())
    }

    fn stop_pondering(&mut self) {
        if let Some(expected) = self.expected.take() {
            expected.check_answer(&self.engine.search("stop"));
        }
    }
}

/// The least time that was left on a clock after a move, or `None` if a flag fell.
fn play(seats: &mut [Seat; 2], kind: Kind, start: Board) -> Option<Duration> {
    let Kind { increment_ms, moves_per_control, ponder, threads, hash, chess960 } = kind;
    for seat in seats.iter_mut() {
        seat.stop_pondering();
        let options =
            format!("Ponder value {ponder},Threads value {threads},Hash value {hash},UCI_Chess960 value {chess960}");
        seat.engine.exchange(&format!("setoption name {} / ucinewgame", options.replace(',', " / setoption name ")));
    }
    let command =
        if chess960 { format!("position fen {start:#} moves") } else { format!("position fen {start} moves") };
    let mut game = Game { boards: vec![start], command, chess960 };
    let (mut clocks, mut moves_made, mut closest) = ([BASE; 2], [0; 2], Some(BASE));
    while !game.is_over() {
        let side = game.boards.last().unwrap().side_to_move() as usize;
        let moves_to_go = |made: u32| moves_per_control.map(|moves| moves - made % moves);
        let describe = |clocks: [Duration; 2], made: u32| {
            let [white, black] = clocks.map(|clock| clock.as_millis());
            let control = moves_to_go(made).map_or(String::new(), |moves| format!(" movestogo {moves}"));
            format!("wtime {white} btime {black} winc {increment_ms} binc {increment_ms}{control}")
        };
        let (output, spent) = seats[side].think(&game, &describe(clocks, moves_made[side]));
        closest = closest.min(clocks[side].checked_sub(spent));
        let new_control = if moves_to_go(moves_made[side]) == Some(1) { BASE } else { Duration::ZERO };
        clocks[side] = clocks[side].saturating_sub(spent) + Duration::from_millis(increment_ms) + new_control;
        moves_made[side] += 1;

        game.check_answer(&output);
        game.play(after(&output, "bestmove "));
        if ponder && output.contains(" ponder ") {
            let mut expected = game.clone();
            expected.play(after(&output, " ponder "));
            if !expected.is_over() {
                seats[side].engine.send(&format!(
                    "{} / go ponder {}",
                    expected.command,
                    describe(clocks, moves_made[side])
                ));
                seats[side].expected = Some(expected);
            }
        }
    }
    closest
}

/// A busy machine can make any one flag fall, but only a fault makes most of them. A long run allows none.
#[test]
fn games_of_every_kind_have_no_crash_illegal_move_or_illegal_line() {
    let wanted: Option<u32> = std::env::var("VAQUITA_GAMES").ok().map(|games| games.parse().unwrap());
    let program = std::env::var("VAQUITA_PROGRAM").unwrap_or(PROGRAM.to_owned());
    let (openings, next): (Vec<&str>, _) =
        (include_str!("../../tools/openings8.epd").lines().collect(), AtomicU32::new(0));
    let play_some = || {
        let mut seats =
            [(); 2].map(|()| Seat { engine: Uci::from(std::process::Command::new(&program)), expected: None });
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let results = numbers.take_while(|&number| number < wanted.unwrap_or(KINDS.len() as u32)).map(|number| {
            let kind = KINDS[number as usize % KINDS.len()];
            let opening = || openings[number as usize % openings.len()].parse().unwrap();
            let start = if kind.chess960 { Board::chess960_startpos(number * 7 % 961 % 960) } else { opening() };
            (play(&mut seats, kind, start), number)
        });
        results.collect::<Vec<_>>()
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        [(); GAMES_AT_ONCE]
            .map(|()| scope.spawn(play_some))
            .into_iter()
            .flat_map(|games| games.join().unwrap())
            .collect()
    });
    results.sort();
    let flags = results.iter().filter(|(closest, _)| closest.is_none()).count();
    println!(
        "{} games, {flags} lost on time; least time left, by game: {:?}",
        results.len(),
        &results[..results.len().min(8)]
    );
    assert!(if wanted.is_none() { 2 * flags < results.len() } else { flags == 0 });
}
