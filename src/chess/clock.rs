//! Time controls, and a player's clock during a game.

use std::{fmt, str::FromStr, time::Duration};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The base time is added again after this many moves.
    pub moves: Option<u32>,
    pub base: Duration,
    pub increment: Duration,
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = |text: &str| {
            let (minutes, seconds) =
                text.trim_end_matches('s').split_once(':').unwrap_or(("0", text.trim_end_matches('s')));
            let total = 60.0 * f64::from(minutes.parse::<u32>().ok()?) + seconds.parse::<f64>().ok()?;
            (0.0..=1e6).contains(&total).then(|| Duration::from_micros((total * 1e6).round() as u64))
        };
        let parse = || {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.parse().ok().filter(|&moves| moves > 0)?), rest),
                None => (None, text),
            };
            let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            Some(Self { moves, base: seconds(base).filter(|base| !base.is_zero())?, increment: seconds(increment)? })
        };
        parse().ok_or("expected [moves/]seconds[+increment], such as 8+0.08 or 40/60")
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.map_or(Ok(()), |moves| write!(out, "{moves}/"))?;
        write!(out, "{}", self.base.as_secs_f64())?;
        if self.increment.is_zero() { Ok(()) } else { write!(out, "+{}", self.increment.as_secs_f64()) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct GameClock {
    pub control: TimeControl,
    pub remaining: Duration,
    pub moves_made: u32,
}

impl GameClock {
    pub fn new(control: TimeControl) -> Self {
        Self { control, remaining: control.base, moves_made: 0 }
    }

    pub fn moves_to_go(&self) -> Option<u32> {
        self.control.moves.map(|moves| moves - self.moves_made % moves)
    }

    /// Charges one move. Returns false if it overstepped the clock by more than `margin`.
    pub fn charge(&mut self, spent: Duration, margin: Duration) -> bool {
        let is_in_time = spent <= self.remaining + margin;
        let new_period = if self.moves_to_go() == Some(1) { self.control.base } else { Duration::ZERO };
        self.remaining = self.remaining.saturating_sub(spent) + self.control.increment + new_period;
        self.moves_made += 1;
        is_in_time
    }
}
