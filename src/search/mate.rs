//! The mate prover behind `go mate`: a complete search that prunes nothing, so it can also prove that there is no mate.

use std::io;

use bytemuck::Zeroable;

use crate::{
    chess::{Game, Key, MAX_MOVES, Move, MoveKind, PieceKind, Position, attacks},
    eval::MAX_PLY,
    sys::{memory::LargeSlice, random::split_mix},
};

/// The longest mate whose line and score the search can hold.
const MAX_MOVES_TO_MATE: u8 = (MAX_PLY / 2) as u8;
const TABLE_ENTRIES: usize = 1 << 20;

pub enum Proof {
    /// The shortest mate, against the longest defence.
    Mate(Vec<Move>),
    NoMate,
}

/// What is known of a position with the attacker to move.
#[derive(Clone, Copy, Zeroable)]
struct Entry {
    key: u64,
    /// There is no mate in this many moves.
    too_few: u8,
    /// There is one in this many, unless it is zero.
    enough: u8,
    mating_move: u16,
}

/// Its work can be interrupted and taken up again, since the table remembers what is settled.
pub struct Prover<'a> {
    game: &'a Game,
    first_moves: Vec<Move>,
    most_moves: u32,
    /// The length that is being tried. All shorter ones are refuted.
    moves: u8,
    /// The positions that would end the game by occurring once more.
    repeated: Vec<Key>,
    table: LargeSlice<Entry>,
    /// The defence that last held, by the attacker's moves left.
    killers: [Option<Move>; MAX_MOVES_TO_MATE as usize + 1],
}

/// Called for each node. `None` interrupts the work.
type Tick<'t> = dyn FnMut() -> Option<()> + 't;

impl<'a> Prover<'a> {
    pub fn new(game: &'a Game, first_moves: &[Move], most_moves: u32) -> io::Result<Self> {
        let mut keys = game.earlier_keys().to_vec();
        keys.sort_unstable_by_key(|key| key.0);
        let mut repeated: Vec<Key> = keys.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
        repeated.dedup();
        let (first_moves, table) = (first_moves.to_vec(), LargeSlice::zeroed(TABLE_ENTRIES)?);
        Ok(Self { game, first_moves, most_moves, moves: 1, repeated, table, killers: [None; _] })
    }

    /// `None` if it was interrupted, or if the mate may be too long to prove.
    pub fn prove(&mut self, tick: &mut Tick<'_>) -> Option<Proof> {
        let root = self.game.position();
        while u32::from(self.moves) <= self.most_moves {
            if self.moves > MAX_MOVES_TO_MATE {
                return None;
            }
            if let Some(mv) = self.first_that_mates(root, &self.first_moves.clone(), self.moves, tick)? {
                return self.line(root.clone(), mv, self.moves, tick).map(Proof::Mate);
            }
            self.moves += 1;
        }
        Some(Proof::NoMate)
    }

    fn is_drawn(&self, position: &Position) -> bool {
        position.draw_by_rule(&[], 0).is_some() || self.repeated.contains(&position.key())
    }

    /// A move that mates within `moves`, if there is one.
    fn attack(&mut self, position: &Position, moves: u8, tick: &mut Tick<'_>) -> Option<Option<Move>> {
        if moves == 0 || self.is_drawn(position) {
            return Some(None);
        }
        // The fifty-move counter is part of a position only if it can run out in time.
        let spare = position.plies_to_spare();
        let key = position.key().0 ^ if spare < 2 * u16::from(moves) { split_mix(1, spare.into()) } else { 0 };
        let index = key as usize % TABLE_ENTRIES;
        let mut entry = if self.table[index].key == key { self.table[index] } else { Entry { key, ..Entry::zeroed() } };
        if moves <= entry.too_few {
            return Some(None);
        } else if (1..=moves).contains(&entry.enough) {
            return Some(Move::from_bits(entry.mating_move));
        }
        let found = self.first_that_mates(position, &position.move_list(), moves, tick)?;
        match found {
            Some(mv) => (entry.enough, entry.mating_move) = (moves, mv.bits()),
            None => entry.too_few = moves,
        }
        self.table[index] = entry;
        Some(found)
    }

    /// Tries checks first, and then the moves that leave the fewest replies.
    fn first_that_mates(
        &mut self,
        position: &Position,
        choices: &[Move],
        moves: u8,
        tick: &mut Tick<'_>,
    ) -> Option<Option<Move>> {
        let mut ranked = arrayvec::ArrayVec::<_, MAX_MOVES>::new();
        let lines_to_king =
            attacks::piece(PieceKind::Queen, position.king(!position.side_to_move()), position.occupied());
        let may_check = |mv: Move| {
            position.checks_directly(mv) || lines_to_king.contains(mv.from()) || mv.kind() != MoveKind::Plain
        };
        for &mv in choices.iter().filter(|&&mv| moves > 1 || may_check(mv)) {
            tick()?;
            let child = position.after(mv);
            if child.is_checkmate() {
                return Some(Some(mv));
            } else if moves > 1 && !self.is_drawn(&child) {
                ranked.push((!child.in_check(), child.count_moves() as u16, mv));
            }
        }
        ranked.sort_unstable_by_key(|&(is_quiet, replies, _)| (is_quiet, replies));
        for (_, replies, mv) in ranked {
            if replies > 0 && self.defence(&position.after(mv), moves - 1, tick)?.is_none() {
                return Some(Some(mv));
            }
        }
        Some(None)
    }

    /// A reply after which there is no mate within `moves`, if there is one.
    fn defence(&mut self, position: &Position, moves: u8, tick: &mut Tick<'_>) -> Option<Option<Move>> {
        let (mut replies, killer) = (position.move_list(), self.killers[usize::from(moves)]);
        replies.sort_unstable_by_key(|&mv| {
            (!position.checks_directly(mv), Some(mv) != killer, -position.material_gain(mv))
        });
        for mv in replies {
            tick()?;
            if self.attack(&position.after(mv), moves, tick)?.is_none() {
                self.killers[usize::from(moves)] = Some(mv);
                return Some(Some(mv));
            }
        }
        Some(None)
    }

    /// `mv` mates in exactly `moves`, so some reply holds out for one move less than that.
    fn line(&mut self, mut position: Position, mut mv: Move, moves: u8, tick: &mut Tick<'_>) -> Option<Vec<Move>> {
        let mut line = vec![mv];
        for left in (1..moves).rev() {
            position.play_unchecked(mv);
            let reply = self.defence(&position, left - 1, tick)??;
            position.play_unchecked(reply);
            mv = self.attack(&position, left, tick)??;
            line.extend([reply, mv]);
        }
        Some(line)
    }
}
