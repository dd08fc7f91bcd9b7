//! A match's result, in fastchess's layout or as JSON.

use std::fmt;

use serde_json::json;

use super::{Estimate, Match, Source, Sprt, Standings};

pub struct Report<'a> {
    pub rules: &'a Match,
    pub standings: &'a Standings,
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
        write!(out, "{} +/- {}", Figure(self.value), Figure(self.error))
    }
}

fn ratio(part: u64, whole: u64) -> f64 {
    part as f64 / whole as f64
}

/// One text if both contestants have the same, and otherwise both.
fn for_both([first, second]: [String; 2]) -> String {
    if first == second { first } else { format!("{first} - {second}") }
}

impl Report<'_> {
    fn option(&self, name: &str, unit: &str) -> String {
        for_both(self.rules.contestants.each_ref().map(|contestant| {
            let options = if let Source::Process(spec) = &contestant.source { &spec.options[..] } else { &[] };
            let option = options.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(name));
            option.map_or("NULL".to_owned(), |(_, value)| format!("{value}{unit}"))
        }))
    }

    pub fn to_json(&self) -> serde_json::Value {
        let (standings, elo, normalised) = (self.standings, self.standings.elo(), self.standings.normalised_elo());
        let sprt = self.sprt.map(|sprt| {
            let accepted = sprt.verdict(standings.pairs).map(|hypothesis| format!("H{hypothesis}"));
            json!({ "llr": sprt.log_likelihood_ratio(standings.pairs), "bounds": sprt.bounds(), "elo": sprt.elo, "accepted": accepted })
        });
        json!({
            "engines": self.rules.contestants.each_ref().map(|contestant| &contestant.name),
            "games": standings.games(),
            "wins": standings.results[2],
            "losses": standings.results[0],
            "draws": standings.results[1],
            "points": standings.points(),
            "ptnml": standings.pairs,
            "elo": elo.value,
            "elo_error": elo.error,
            "nelo": normalised.value,
            "nelo_error": normalised.error,
            "los": standings.likelihood_of_superiority(),
            "forfeits": standings.forfeits,
            "sprt": sprt,
        })
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Standings { results: [losses, draws, wins], pairs, double_draws, forfeits, .. } = *self.standings;
        let (standings, [first, second]) = (self.standings, &self.rules.contestants);
        let (pace, threads, hash) = (
            for_both([first, second].map(|it| it.pace.to_string())),
            self.option("Threads", "t"),
            self.option("Hash", "MB"),
        );
        writeln!(out, "Results of {} vs {} ({pace}, {threads}, {hash}, {}):", first.name, second.name, self.book)?;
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
        for (contestant, count) in [first, second].into_iter().zip(forfeits).filter(|&(_, count)| count > 0) {
            write!(out, "\nForfeits by {}: {count}", contestant.name)?;
        }
        Ok(())
    }
}
