//! A game with all of its side lines, marks and comments, for showing it.

use super::{
    game::{MainLine, PgnGame, parse_ply},
    words::TokenKind,
};
use crate::chess::{Move, Position};

/// In one game. Further side moves stay words in a comment.
const MAX_SIDE_MOVES: usize = 20_000;
/// The glyphs from `$1` that have a usual sign.
const SIGNS: [&str; 19] =
    ["!", "?", "!!", "??", "!?", "?!", "□", "", "", "=", "=", "=", "∞", "⩲", "⩱", "±", "∓", "+−", "−+"];

/// A position, with the move that led to it.
#[derive(Clone, Default)]
pub struct Node {
    pub parent: usize,
    /// The move that goes on in the same line.
    pub next: Option<usize>,
    /// `None` at the start, and for a null move.
    pub mv: Option<Move>,
    pub position: Position,
    /// Such as `!?` or `?? −+`.
    pub marks: String,
    /// Those before a side line's first move come first.
    pub comments: Vec<u8>,
}

/// The start comes first, and then each ply of the main line.
pub struct Tree(pub Vec<Node>);

/// Where a reader of the tokens is in one line.
#[derive(Clone, Copy, Default)]
struct Place {
    node: usize,
    /// For a side line without a move yet: the node that it would branch from.
    branches_from: Option<usize>,
    has_illegal_move: bool,
}

impl Tree {
    pub fn new(game: &PgnGame, line: &MainLine) -> Self {
        let mut tree = Self(vec![Node { position: line.start.clone(), ..Node::default() }]);
        line.plies.iter().enumerate().for_each(|(parent, ply)| _ = tree.add(parent, ply.mv, true));
        let (mut place, mut outer_places, mut waiting) = (Place::default(), Vec::new(), Vec::new());
        for (index, token) in game.tokens.iter().enumerate() {
            let bytes = game.bytes_of(token);
            let mut comment = |words: &[u8]| waiting.extend([b" ", words].concat());
            match &token.kind {
                TokenKind::VariationStart => {
                    outer_places.push(place);
                    place.branches_from = place.branches_from.or(Some(tree.0[place.node].parent));
                }
                TokenKind::VariationEnd => place = outer_places.pop().unwrap_or(place),
                TokenKind::Comment => comment(&bytes[1..bytes.len() - 1]),
                TokenKind::LineComment => comment(bytes.strip_prefix(b";").unwrap_or_default()),
                TokenKind::Glyph if place.branches_from.is_none() && !place.has_illegal_move => {
                    tree.mark(place.node, bytes)
                }
                TokenKind::Glyph | TokenKind::MoveNumber => {}
                TokenKind::Move(text, _) => {
                    let node = if outer_places.is_empty() {
                        line.plies.get(place.node).filter(|ply| ply.tokens.start == index).map(|_| place.node + 1)
                    } else {
                        tree.add_side_move(place, text, line.plies.len() + MAX_SIDE_MOVES)
                    };
                    match node {
                        Some(node) => {
                            place = Place { node, ..Place::default() };
                            let marks = bytes.iter().position(|byte| b"!?$".contains(byte));
                            tree.mark(node, &bytes[marks.unwrap_or(bytes.len())..]);
                        }
                        None => {
                            place.has_illegal_move = true;
                            comment(bytes);
                        }
                    }
                }
            }
            if place.branches_from.is_none() {
                tree.0[place.node].comments.append(&mut waiting);
            }
        }
        tree
    }

    fn add_side_move(&mut self, place: Place, text: &str, max_nodes: usize) -> Option<usize> {
        let parent = Some(place.branches_from.unwrap_or(place.node))
            .filter(|_| !place.has_illegal_move && self.0.len() <= max_nodes)?;
        let position = &self.0[parent].position;
        let mv = parse_ply(position, text).ok().filter(|mv| mv.is_some() || !position.in_check())?;
        Some(self.add(parent, mv, place.branches_from.is_none()))
    }

    /// Adds a legal move, and returns its node.
    pub fn add(&mut self, parent: usize, mv: Option<Move>, is_same_line: bool) -> usize {
        let (node, position) = (self.0.len(), self.0[parent].position.after_move_or_pass(mv));
        self.0.push(Node { parent, mv, position, ..Node::default() });
        if is_same_line {
            self.0[parent].next = Some(node);
        }
        node
    }

    fn mark(&mut self, node: usize, word: &[u8]) {
        let word = String::from_utf8_lossy(word).replace(char::is_control, "");
        let mut parts = word.split('$');
        let written = parts.next().filter(|text| !text.starts_with('[') && !text.contains('\u{fffd}'));
        let numbered = parts.filter_map(|number| SIGNS.get(number.parse::<usize>().ok()?.checked_sub(1)?).copied());
        let marks = &mut self.0[node].marks;
        for sign in written.into_iter().chain(numbered).filter(|sign| !sign.is_empty()) {
            marks.extend([if marks.is_empty() && sign.starts_with(['!', '?']) { "" } else { " " }, sign]);
        }
    }

    /// The first node of each side line.
    pub fn side_lines(&self) -> impl Iterator<Item = usize> {
        (1..self.0.len()).filter(|&node| self.0[self.0[node].parent].next != Some(node))
    }

    /// The line from this node on, up to any null move.
    pub fn to_numbered_san(&self, first: usize) -> String {
        let nodes = std::iter::successors(Some(first), |&node| self.0[node].next);
        self.0[self.0[first].parent].position.to_numbered_san(&Vec::from_iter(nodes.map_while(|node| self.0[node].mv)))
    }
}
