//! Why a move cannot be played, in a player's words.

use crate::{
    chess::{Bitboard, Move, MoveKind, PieceKind, Position, Square, attacks},
    notation::excerpt,
};

/// For text that names no legal move, or several.
pub fn of_text(position: &Position, text: &str) -> String {
    let (candidates, quoted) = (position.moves_named(text), excerpt(text));
    if candidates.len() > 1 {
        let names: Vec<String> = candidates.into_iter().map(|mv| position.to_san(mv)).collect();
        return format!("`{quoted}` is ambiguous: it could be {}.", names.join(" or "));
    }
    let letters = text.replace(|letter: char| !letter.is_ascii_alphanumeric() || "xX".contains(letter), "");
    let reason = match letters.to_ascii_uppercase().replace('0', "O").as_str() {
        wing @ ("OO" | "OOO") => Some(against_castling(position, wing == "OO")),
        _ => against_letters(position, letters.as_bytes()),
    };
    match reason {
        Some(reason) => format!("`{quoted}` is illegal: {reason}."),
        None => format!("`{quoted}` is no legal move and no command. Try e4, Nf3, g1f3 or `help`."),
    }
}

pub fn of_route(position: &Position, from: Square, to: Square) -> String {
    format!("{from} to {to} is illegal: {}.", against_route(position, from, to))
}

/// `None` if the letters do not look like a move.
fn against_letters(position: &Position, letters: &[u8]) -> Option<String> {
    let target_at = letters.windows(2).rposition(|pair| Square::from_name(pair).is_some())?;
    let (head, rest) = letters.split_at(target_at);
    let (to, promotion) = (Square::from_name(&rest[..2])?, &rest[2..]);
    let (kind, origin) = match head {
        [b'b'] | [b'b' | b'B', b'1'..=b'8'] => (None, head),
        [letter, origin @ ..] if let Some(kind) = PieceKind::from_letter(char::from(*letter)) => (Some(kind), origin),
        _ => (None, head),
    };
    if origin.len() > 2 || promotion.len() > 1 {
        return None;
    } else if let Some(from) = Square::from_name(origin) {
        let found = position.piece_on(from).map(|piece| piece.kind());
        let misnamed = kind.filter(|&kind| found != Some(kind));
        let denial = |kind: PieceKind| format!("there is no {} on {from}", kind.name());
        return Some(misnamed.map_or_else(|| against_route(position, from, to), denial));
    }

    let (us, kind) = (position.side_to_move(), kind.unwrap_or(PieceKind::Pawn));
    let origin = if origin.is_empty() && kind == PieceKind::Pawn { &to.name()[..1] } else { origin };
    let is_meant = |from: &Square| origin.iter().all(|letter| from.name().contains(&letter.to_ascii_lowercase()));
    let meant: Vec<Square> = position.pieces(us, kind).into_iter().filter(is_meant).collect();
    Some(match (meant.iter().find(|&&from| position.reach(kind, from).contains(to)), &meant[..]) {
        (Some(&from), _) | (None, &[from]) => against_route(position, from, to),
        _ if position.pieces(us, kind).is_empty() => format!("{us} has no {}", kind.name()),
        _ => format!("no {} of {us}'s can go to {to} that way", kind.name()),
    })
}

fn against_route(position: &Position, from: Square, to: Square) -> String {
    let us = position.side_to_move();
    let kind = match position.piece_on(from) {
        None => return format!("there is no piece on {from}"),
        Some(piece) if piece.color() != us => return format!("it is {us}'s turn"),
        Some(piece) => piece.kind(),
    };
    let name = kind.name();
    if kind == PieceKind::King && from.relative_to(us).rank() == 0 && from.rank() == to.rank() && from.distance(to) > 1
    {
        against_castling(position, to > from)
    } else if position.side(us).contains(to) {
        format!("{us}'s own piece stands on {to}")
    } else if !position.reach(kind, from).contains(to) {
        let is_blocked = match kind {
            PieceKind::Pawn => from.offset(us.forward()) == to,
            _ => attacks::piece(kind, from, Bitboard::EMPTY).contains(to),
        };
        format!("the {name} on {from} {}", if is_blocked { "is blocked" } else { "cannot move that way" })
    } else if position.is_legal(Move::new(from, to, MoveKind::Plain)) {
        "only a pawn that reaches the last rank promotes".to_owned()
    } else if position.is_legal(Move::promoting(from, to, PieceKind::Queen)) {
        format!("say what the pawn becomes, as in {}", position.to_san(Move::promoting(from, to, PieceKind::Queen)))
    } else if kind == PieceKind::King {
        format!("the king would be in check on {to}")
    } else if position.in_check() {
        "the king would still be in check".to_owned()
    } else {
        format!("the {name} on {from} is pinned to its king")
    }
}

fn against_castling(position: &Position, is_king_side: bool) -> String {
    let us = position.side_to_move();
    let (king, rooks) = (position.king(us), position.castling_rooks() & position.side(us));
    let Some(rook) = rooks.into_iter().find(|&rook| (rook > king) == is_king_side) else {
        return format!("{us} has lost the right to castle on that side");
    };
    let castling = Move::new(king, rook, MoveKind::Castling);
    let (king_target, rook_target) = castling.castling_targets();
    let paths = attacks::between(king, king_target) | king_target | attacks::between(rook, rook_target) | rook_target;
    let reason = if position.is_legal(castling) {
        "to castle, move the king onto its rook"
    } else if position.in_check() {
        "the king cannot castle out of check"
    } else if (paths & (position.occupied() ^ king ^ rook)).any() {
        "a piece stands in the way of castling"
    } else {
        "the king cannot castle through or into check"
    };
    reason.to_owned()
}
