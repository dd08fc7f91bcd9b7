//! The rating list, as a table or as JSON.

use std::{cmp::Reverse, f64::consts::LN_10, fmt};

use serde::Serialize;

use super::{Results, fit::Fit, groups::strongly_connected, results::Meetings};

/// Standard deviations on each side of a 95% interval.
pub const Z_95: f64 = 1.959_964;
const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

#[derive(Clone, Copy)]
pub struct Anchor {
    pub player: usize,
    pub elo: f64,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Entry {
    pub name: String,
    pub elo: Option<f64>,
    /// Half of the 95% interval.
    pub error: Option<f64>,
    pub games: u64,
    /// From 0 to 1.
    pub score: f64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Why there is no rating.
    pub unrated: Option<&'static str>,
}

#[derive(Debug, Serialize)]
pub struct RatingList {
    /// The highest rating first, and the unrated last.
    pub players: Vec<Entry>,
    pub white_advantage: Option<f64>,
}

impl RatingList {
    /// Rates the anchor's group, or else the largest, whose mean is then 0.
    pub fn fit(results: &Results, anchor: Option<Anchor>) -> Self {
        let mut meetings = Vec::from_iter(results.meetings.iter().map(|(&seats, &meetings)| (seats, meetings)));
        meetings.sort_unstable_by_key(|&(seats, _)| seats);
        let mut players = totals(&results.names, &meetings);
        let members = choose_group(&mut players, &meetings, anchor);
        let place = |player: usize| members.binary_search(&player).ok();
        meetings.retain_mut(|(seats, _)| place(seats[0]).zip(place(seats[1])).map(|it| *seats = it.into()).is_some());

        let white_advantage = (!members.is_empty()).then(|| {
            let (fit, anchored) = (Fit::new(members.len(), &meetings), anchor.and_then(|anchor| place(anchor.player)));
            let mean = fit.values[..members.len()].iter().sum::<f64>() / members.len() as f64;
            let zero = anchored.map_or(mean, |anchor| fit.values[anchor]);
            for ((&member, value), deviation) in members.iter().zip(&fit.values).zip(fit.deviations(anchored)) {
                players[member].elo = Some(anchor.map_or(0.0, |anchor| anchor.elo) + ELO_PER_LOGIT * (value - zero));
                players[member].error = Some(Z_95 * ELO_PER_LOGIT * deviation);
            }
            ELO_PER_LOGIT * fit.values[members.len()]
        });
        let rank = |entry: &Entry| Reverse((entry.elo.map(|elo| (elo * 1e3).round() as i64), entry.score.to_bits()));
        players.sort_by_key(rank);
        Self { players, white_advantage }
    }
}

fn totals(names: &[String], meetings: &[([usize; 2], Meetings)]) -> Vec<Entry> {
    let mut players = Vec::from_iter(names.iter().map(|name| Entry { name: name.clone(), ..Entry::default() }));
    for &([white, black], Meetings { games: [black_wins, draws, white_wins], .. }) in meetings {
        for (player, wins, losses) in [(white, white_wins, black_wins), (black, black_wins, white_wins)] {
            let entry = &mut players[player];
            (entry.wins, entry.draws, entry.losses) = (entry.wins + wins, entry.draws + draws, entry.losses + losses);
            entry.games += wins + draws + losses;
            entry.score = (entry.wins as f64 + entry.draws as f64 / 2.0) / entry.games as f64;
        }
    }
    players
}

/// Returns the players to rate, in order, and tells each of the others why it is not among them.
fn choose_group(players: &mut [Entry], meetings: &[([usize; 2], Meetings)], anchor: Option<Anchor>) -> Vec<usize> {
    let arcs = |of_every_game: bool| {
        meetings.iter().flat_map(move |&([white, black], Meetings { games: [black_wins, draws, white_wins], .. })| {
            let both = [([white, black], white_wins + draws), ([black, white], black_wins + draws)];
            both.into_iter().filter(move |&(_, points)| points > 0 || of_every_game).map(|(arc, _)| arc)
        })
    };
    let [groups, circles] = [false, true].map(|of_every_game| strongly_connected(players.len(), arcs(of_every_game)));
    let mut sizes = vec![(0, 0); players.len()];
    for (&group, entry) in groups.iter().zip(&*players) {
        sizes[group] = (sizes[group].0 + 1, sizes[group].1 + entry.games);
    }
    let largest = (0..players.len()).rev().max_by_key(|&player| sizes[groups[player]]);
    let Some(chosen) = anchor.map(|anchor| anchor.player).or(largest) else { return Vec::new() };
    let is_member = |player: usize| groups[player] == groups[chosen] && sizes[groups[chosen]].0 > 1;
    for (player, entry) in players.iter_mut().enumerate().filter(|&(player, _)| !is_member(player)) {
        entry.unrated = Some(if entry.wins == entry.games {
            "a perfect score: won every game"
        } else if entry.losses == entry.games {
            "a perfect score for its opponents: lost every game"
        } else if circles[player] != circles[chosen] {
            "in a group that never met the rated players"
        } else {
            "linked to the rated players only by games that one side always won"
        });
    }
    (0..players.len()).filter(|&player| is_member(player)).collect()
}

/// Adding zero turns -0.0 into 0.0.
fn tenths(figure: f64) -> String {
    format!("{:.1}", (10.0 * figure).round() / 10.0 + 0.0)
}

impl fmt::Display for RatingList {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.players.iter().map(|entry| entry.name.chars().count()).fold(4, usize::max);
        write!(out, "Rank {:<width$}     Elo     +/-   Games   Score    Wins   Draws  Losses", "Name")?;
        for (Entry { name, elo, error, games, score, wins, draws, losses, unrated }, rank) in
            self.players.iter().zip(1..)
        {
            let [elo, error] = [elo, error].map(|figure| figure.map_or("-".to_owned(), tenths));
            let (rank, percent) = (unrated.map_or(rank.to_string(), |_| "-".to_owned()), 100.0 * score);
            write!(out, "\n{rank:>4} {name:<width$} {elo:>7} {error:>7} {games:>7} {percent:>6.1}%")?;
            write!(out, " {wins:>7} {draws:>7} {losses:>7}")?;
            unrated.map_or(Ok(()), |reason| write!(out, "  not rated ({reason})"))?;
        }
        self.white_advantage.map_or(Ok(()), |elo| write!(out, "\nWhite's advantage: {}", tenths(elo)))
    }
}
