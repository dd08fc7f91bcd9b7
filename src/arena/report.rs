//! The result, as text or JSON: of a match in fastchess's layout, and of a tournament as a rating list.

use std::fmt;

use serde_json::json;

use super::{
    Crosstable, Match, Sprt,
    standings::{Estimate, Standings},
};
use crate::{
    ratings::{RatingList, Results},
    sys::output::Kind,
};

pub const JSON_RESULT: Kind = Kind::new("a result", |start| start.starts_with(b"{\"engines\":"));

pub struct Report<'a> {
    pub rules: &'a Match,
    pub table: &'a Crosstable,
    pub sprt: Option<Sprt>,
    /// The name of the openings file.
    pub book: &'a str,
}

/// Two decimals, with `nan` and `inf` as fastchess spells them.
struct Figure(f64);

impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_nan() { out.write_str("nan") } else { write!(out, "{:.2}", self.0) }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bound.map(Figure) {
            None => write!(out, "{} +/- {}", Figure(self.value), Figure(self.error)),
            Some(bound) if self.value > 0.0 => write!(out, "{} (at least {bound})", Figure(self.value)),
            Some(bound) => write!(out, "{} (at most {bound})", Figure(self.value)),
        }
    }
}

fn ratio(part: u64, whole: u64) -> f64 {
    part as f64 / whole as f64
}

/// One text if all contestants have the same, and otherwise each one's.
fn for_all(texts: impl Iterator<Item = String>) -> String {
    let texts = Vec::from_iter(texts);
    if texts.iter().all(|text| *text == texts[0]) { texts[0].clone() } else { texts.join(" - ") }
}

impl Report<'_> {
    fn conditions(&self) -> String {
        let each = || self.rules.contestants.iter();
        let [threads, hash] = [(0, "1", "t"), (1, "?", "MB")].map(|(option, unknown, unit)| {
            for_all(each().map(|it| format!("{}{unit}", it.resources[option].as_deref().unwrap_or(unknown))))
        });
        format!("{}, {threads}, {hash}, {}", for_all(each().map(|it| it.limits.to_string())), self.book)
    }

    fn rating_list(&self) -> RatingList {
        let mut results = Results::default();
        for (game, result) in self.table.pairings.iter().flat_map(Standings::each_game) {
            let names = self.rules.seats(game).map(|seat| self.rules.contestants[seat].name.as_bytes());
            results.add(names, result, Some(game / 2));
        }
        RatingList::fit(&results, None)
    }

    /// By contestant.
    fn forfeits(&self) -> Vec<u64> {
        let mut forfeits = vec![0; self.rules.contestants.len()];
        for (seats, standings) in self.rules.pairings.iter().zip(&self.table.pairings) {
            seats.iter().zip(standings.forfeits).for_each(|(&seat, count)| forfeits[seat] += count);
        }
        forfeits
    }

    pub fn to_json(&self) -> serde_json::Value {
        let names =
            |seats: &[usize]| Vec::from_iter(seats.iter().map(|&seat| self.rules.contestants[seat].name.as_str()));
        let pairings = self.rules.pairings.iter().zip(&self.table.pairings);
        let mut pairings =
            Vec::from_iter(pairings.map(|(seats, standings)| self.pairing_json(&names(seats), standings)));
        if pairings.len() == 1 {
            return pairings.remove(0);
        }
        json!({
            "engines": names(&Vec::from_iter(0..self.rules.contestants.len())),
            "games": self.table.games(),
            "players": self.rating_list().players,
            "forfeits": self.forfeits(),
            "pairings": pairings,
        })
    }

    fn pairing_json(&self, names: &[&str], standings: &Standings) -> serde_json::Value {
        let (elo, normalised) = (standings.elo(), standings.normalised_elo());
        let sprt = self.sprt.map(|sprt| {
            let accepted = sprt.verdict(standings.pairs).map(|hypothesis| format!("H{hypothesis}"));
            json!({ "llr": sprt.log_likelihood_ratio(standings.pairs), "bounds": sprt.bounds(), "elo": sprt.elo, "accepted": accepted })
        });
        json!({
            "engines": names,
            "games": standings.games(),
            "wins": standings.results[2],
            "losses": standings.results[0],
            "draws": standings.results[1],
            "points": standings.points(),
            "ptnml": standings.pairs,
            "elo": elo.value,
            "elo_error": elo.error,
            "elo_bound": elo.bound,
            "nelo": normalised.value,
            "nelo_error": normalised.error,
            "los": standings.likelihood_of_superiority(),
            "forfeits": standings.forfeits,
            "sprt": sprt,
        })
    }

    fn write_match(&self, out: &mut fmt::Formatter<'_>, standings: &Standings) -> fmt::Result {
        let Standings { results: [losses, draws, wins], pairs, double_draws, .. } = *standings;
        let [first, second] = [0, 1].map(|seat| &self.rules.contestants[seat].name);
        writeln!(out, "Results of {first} vs {second} ({}):", self.conditions())?;
        writeln!(out, "Elo: {}, nElo: {}", standings.elo(), standings.normalised_elo())?;
        let superiority = Figure(100.0 * standings.likelihood_of_superiority());
        let level = Figure(100.0 * ratio(pairs[2], pairs.iter().sum()));
        let won_to_lost = Figure(ratio(pairs[3] + pairs[4], pairs[0] + pairs[1]));
        writeln!(out, "LOS: {superiority} %, DrawRatio: {level} %, PairsRatio: {won_to_lost}")?;
        let (games, points) = (standings.games(), standings.points());
        let share = Figure(100.0 * points / games as f64);
        writeln!(
            out,
            "Games: {games}, Wins: {wins}, Losses: {losses}, Draws: {draws}, Points: {points:.1} ({share} %)"
        )?;
        write!(out, "Ptnml(0-2): {pairs:?}, WL/DD Ratio: {}", Figure(ratio(pairs[2] - double_draws, double_draws)))?;
        if let Some(sprt) = self.sprt {
            let (llr, [lower, upper], [null, alternative]) =
                (sprt.log_likelihood_ratio(pairs), sprt.bounds(), sprt.elo);
            let progress = 100.0 * llr / if llr < 0.0 { -lower } else { upper };
            write!(out, "\nLLR: {llr:.2} ({progress:.1}%) ({lower:.2}, {upper:.2}) [{null:.2}, {alternative:.2}]")?;
            if let Some(hypothesis) = sprt.verdict(pairs) {
                write!(out, "\nSPRT ([{null:.2}, {alternative:.2}]) completed - H{hypothesis} was accepted")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.table.pairings[..] {
            [standings] => self.write_match(out, standings)?,
            _ => {
                write!(out, "Results of {} games ({}):\n{}", self.table.games(), self.conditions(), self.rating_list())?
            }
        }
        for (contestant, count) in self.rules.contestants.iter().zip(self.forfeits()).filter(|&(_, count)| count > 0) {
            write!(out, "\nForfeits by {}: {count}", contestant.name)?;
        }
        Ok(())
    }
}
