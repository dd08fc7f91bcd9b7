//! The named openings: what a game's opening is called, and which moves people know.

use std::{collections::HashMap, sync::LazyLock};

use crate::chess::{Key, Move, Position};

/// A move in fewer lines than this is a curiosity.
const LEAST_LINES: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpeningName {
    pub eco: &'static str,
    pub name: &'static str,
}

impl OpeningName {
    /// Without the variation.
    pub fn family(self) -> &'static str {
        self.name.split([':', ',']).next().unwrap_or(self.name)
    }
}

/// A position on the way to a name, in any order of moves.
#[derive(Default)]
struct Known {
    name: Option<OpeningName>,
    /// Each as it is written, and with the number of lines that go on with it.
    moves: Vec<(&'static str, Move, u32)>,
}

static POSITIONS: LazyLock<HashMap<Key, Known>> = LazyLock::new(|| {
    let mut positions = HashMap::new();
    include_str!("names.tsv").lines().for_each(|row| _ = add(row, &mut positions));
    positions
});

fn add(row: &'static str, positions: &mut HashMap<Key, Known>) -> Option<()> {
    let [eco, name, line] = Vec::from_iter(row.split('\t'))[..] else { return None };
    let mut position = Position::default();
    for word in line.split(' ').filter(|word| !word.ends_with('.')) {
        let moves = &mut positions.entry(position.key()).or_default().moves;
        let (_, mv, lines) = match moves.iter().position(|known| known.0 == word) {
            Some(index) => &mut moves[index],
            None => moves.push_mut((word, position.parse_san(word).ok()?, 0)),
        };
        *lines += 1;
        position.play_unchecked(*mv);
    }
    positions.entry(position.key()).or_default().name = Some(OpeningName { eco, name });
    Some(())
}

/// Of a game's positions, the last that has a name, and the number of the last that lies on a named line.
pub fn identify<'a>(positions: impl Iterator<Item = &'a Position>) -> Option<(OpeningName, usize)> {
    let known = Vec::from_iter(positions.enumerate().filter_map(|(ply, it)| Some((ply, POSITIONS.get(&it.key())?))));
    Some((known.iter().rev().find_map(|(_, known)| known.name)?, known.last()?.0))
}

/// A random move of the named openings. What people play most has the most names, and so comes most often.
pub fn usual_move(position: &Position, random: &mut fastrand::Rng) -> Option<Move> {
    let moves = POSITIONS.get(&position.key())?.moves.iter().filter(|(.., lines)| *lines >= LEAST_LINES);
    random.choice(Vec::from_iter(moves.flat_map(|&(_, mv, lines)| std::iter::repeat_n(mv, lines as usize))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Game;

    #[test]
    fn every_row_is_a_legal_line() {
        let rows = include_str!("names.tsv").lines().skip(1);
        assert_eq!(rows.filter_map(|row| add(row, &mut HashMap::new())).count(), 3807);
    }

    #[test]
    fn a_transposition_has_its_name_too() {
        let game = Game::parse("startpos moves Nf3 Nc6 e4 e5 Bb5 h5 h4", str::parse).unwrap();
        let after = |ply: usize| game.moves()[..ply].iter().fold(Position::default(), |it, &mv| it.after(mv));
        let (opening, last_known) = identify(Vec::from_iter((0..=7).map(after)).iter()).unwrap();
        assert_eq!((opening.eco, opening.family(), last_known), ("C60", "Ruy Lopez", 5));
    }
}
