//! The sentences that say what was good or bad about a move, and how to know them again.

use super::{
    judgement::Slip,
    motifs::Motif,
    verdict::{Remark, Verdict},
};

/// Each `_` stands for one word.
const SENTENCES: [&str; 11] = [
    "_ was best.",
    "It allows mate in _.",
    "It hangs the _ on _.",
    "It allows a fork.",
    "It loses material to a pin.",
    "It misses mate in _.",
    "It misses the hanging _ on _.",
    "It misses a fork.",
    "It misses a pin that wins material.",
    "The only good move.",
    "A sound sacrifice.",
];

impl Remark {
    pub fn sentence(self) -> String {
        let (first, motif) = match self {
            Self::Allows(motif) => (1, motif),
            Self::Misses(motif) => (5, motif),
            Self::OnlyMove => return SENTENCES[9].to_owned(),
            Self::Sacrifice => return SENTENCES[10].to_owned(),
        };
        match motif {
            Motif::Mate(moves) => SENTENCES[first].replace('_', &moves.to_string()),
            Motif::Hanging(kind, square) => {
                SENTENCES[first + 1].replacen('_', kind.name(), 1).replace('_', &square.to_string())
            }
            Motif::Fork => SENTENCES[first + 2].to_owned(),
            Motif::Pin => SENTENCES[first + 3].to_owned(),
        }
    }

    /// The same for all such slips.
    pub fn kind(self) -> String {
        let (verb, motif) = match self {
            Self::Allows(Motif::Hanging(..)) => return "hangs a piece".to_owned(),
            Self::Allows(motif) => ("allows", motif),
            Self::Misses(motif) => ("misses", motif),
            Self::OnlyMove | Self::Sacrifice => return String::new(),
        };
        format!("{verb} a {}", motif.theme().replace("hangingPiece", "hanging piece"))
    }
}

impl Verdict {
    pub fn glyph(&self) -> Option<&'static str> {
        match (self.slip, self.remark) {
            (Some(slip), _) => Some(slip.glyph()),
            (None, Some(Remark::Sacrifice)) => Some("$3"),
            (None, remark) => remark.map(|_| "$1"),
        }
    }

    /// None for an ordinary move.
    pub fn sentences(&self) -> Vec<String> {
        let slip = self
            .slip
            .zip(self.best.moves.first())
            .map(|(slip, &best)| [format!("{}.", slip.name()), SENTENCES[0].replace('_', &self.before.to_san(best))]);
        slip.into_iter().flatten().chain(self.remark.map(Remark::sentence)).collect()
    }
}

/// How many of the last words are one comment's sentences of ours.
pub fn own_words_at_end(words: &[&[u8]]) -> usize {
    let ends_with = |words: &[&[u8]], sentence: &str| {
        let pattern = Vec::from_iter(sentence.split(' '));
        let is_same = |(word, wanted): (&&[u8], &&str)| wanted.starts_with('_') || *word == wanted.as_bytes();
        let last = &words[words.len().checked_sub(pattern.len())?..];
        last.iter().zip(&pattern).all(is_same).then_some(pattern.len())
    };
    let remark = SENTENCES[1..].iter().find_map(|sentence| ends_with(words, sentence)).unwrap_or(0);
    let before = &words[..words.len() - remark];
    let slip = Slip::ALL.iter().find_map(|slip| ends_with(before, &format!("{}. {}", slip.name(), SENTENCES[0])));
    remark + slip.unwrap_or(0)
}
