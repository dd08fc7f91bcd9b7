//! The options. Each is declared once, with what it does.

use std::{error::Error, fmt, path::Path, time::Duration};

use super::{
    info, log,
    own_book::OwnBook,
    session::{Session, Strength},
};
use crate::{
    book::Book,
    engine::{Engine, Handicap},
    eval::{AuxiliaryNets, nnue::Network},
    notation::{CastlingStyle, excerpt, words::split_at_keyword},
    search::tunables::{self, TUNABLES, Tunable},
    tablebase::{self, Probing},
};

type Applied = Result<(), Box<dyn Error>>;

struct UciOption {
    name: &'static str,
    kind: Kind,
}

enum Kind {
    Spin { default: usize, min: usize, max: usize, apply: fn(&mut Session, usize) -> Applied },
    Check { default: bool, apply: fn(&mut Session, bool) -> Applied },
    Text { default: &'static str, apply: fn(&mut Session, &str) -> Applied },
    Button(fn(&mut Session)),
}

const fn spin(
    name: &'static str,
    [default, min, max]: [usize; 3],
    apply: fn(&mut Session, usize) -> Applied,
) -> UciOption {
    UciOption { name, kind: Kind::Spin { default, min, max, apply } }
}

const fn check(name: &'static str, default: bool, apply: fn(&mut Session, bool) -> Applied) -> UciOption {
    UciOption { name, kind: Kind::Check { default, apply } }
}

const fn text(name: &'static str, default: &'static str, apply: fn(&mut Session, &str) -> Applied) -> UciOption {
    UciOption { name, kind: Kind::Text { default, apply } }
}

fn change_strength(session: &mut Session, change: impl FnOnce(&mut Strength)) -> Applied {
    change(&mut session.strength);
    let Strength { is_limited, elo, skill } = session.strength;
    session.engine.set_handicap(if is_limited {
        Some(Handicap::of_elo(elo as u32))
    } else {
        Handicap::of_skill(skill)
    });
    Ok(())
}

fn change_probing(session: &mut Session, change: impl FnOnce(&mut Probing)) -> Applied {
    let mut probing = session.engine.settings().probing;
    change(&mut probing);
    session.engine.set_probing(probing);
    Ok(())
}

const OPTIONS: &[UciOption] = &[
    spin("Hash", [Engine::DEFAULT_HASH_MB, 1, Engine::MAX_HASH_MB], |session, megabytes| {
        Ok(session.engine.set_hash(megabytes)?)
    }),
    spin("Threads", [1, 1, Engine::MAX_THREADS], |session, threads| {
        session.engine.set_threads(threads)?;
        session.threads = threads;
        Ok(())
    }),
    spin("Move Overhead", [Engine::DEFAULT_MOVE_OVERHEAD.as_millis() as usize, 0, 10_000], |session, millis| {
        session.engine.set_move_overhead(Duration::from_millis(millis as u64));
        Ok(())
    }),
    spin("MultiPV", [1, 1, 256], |session, lines| {
        session.lines = lines;
        Ok(())
    }),
    // It only tells the GUI that it may send `go ponder`.
    check("Ponder", false, |_, _| Ok(())),
    UciOption { name: "Clear Hash", kind: Kind::Button(|session| session.engine.new_game()) },
    check("UseNNUE", true, |session, enabled| Ok(session.set_evaluation(session.network.clone(), enabled)?)),
    text("EvalFile", Network::EMBEDDED_NAME, |session, path| {
        let network = net_path(path).map_or_else(Network::embedded, Network::load)?;
        Ok(session.set_evaluation(network, session.use_network)?)
    }),
    text("PolicyFile", Network::EMBEDDED_NAME, |session, path| {
        let embedded = || Ok(AuxiliaryNets::embedded()?.policy);
        session.engine.set_policy(net_path(path).map_or_else(embedded, AuxiliaryNets::load_policy)?);
        Ok(())
    }),
    text("LengthFile", Network::EMBEDDED_NAME, |session, path| {
        let embedded = || Ok(AuxiliaryNets::embedded()?.length);
        session.engine.set_length_net(net_path(path).map_or_else(embedded, AuxiliaryNets::load_length)?);
        Ok(())
    }),
    check("UCI_Chess960", false, |session, enabled| {
        session.castling_style = if enabled { CastlingStyle::Chess960 } else { CastlingStyle::Standard };
        Ok(())
    }),
    check("UCI_ShowWDL", false, |session, enabled| {
        session.extras.wdl = enabled;
        Ok(())
    }),
    check("UCI_ShowMovesLeft", false, |session, enabled| {
        session.extras.moves_left = enabled;
        Ok(())
    }),
    check("UCI_LimitStrength", false, |session, enabled| change_strength(session, |it| it.is_limited = enabled)),
    spin("UCI_Elo", [Strength::FULL.elo, Handicap::MIN_ELO as usize, Handicap::MAX_ELO as usize], |session, elo| {
        change_strength(session, |it| it.elo = elo)
    }),
    spin("Skill Level", [Handicap::FULL_SKILL, 0, Handicap::FULL_SKILL], |session, skill| {
        change_strength(session, |it| it.skill = skill)
    }),
    text("SyzygyPath", "<empty>", |session, folders| {
        // Clients send every option again before each game.
        if std::mem::replace(&mut session.table_folders, folders.to_owned()) == folders {
            return Ok(());
        }
        let loaded = tablebase::load(folders);
        change_probing(session, |it| it.largest = loaded.largest)?;
        session.engine.new_game();
        info::note(format_args!("Syzygy: {} files, up to {} pieces", loaded.files, loaded.largest));
        loaded.faults.iter().for_each(|fault| info::error(format_args!("SyzygyPath: {fault}")));
        Ok(())
    }),
    spin("SyzygyProbeDepth", [Probing::NO_TABLES.min_depth as usize, 1, 100], |session, depth| {
        change_probing(session, |it| it.min_depth = depth as i32)
    }),
    spin("SyzygyProbeLimit", [Probing::NO_TABLES.piece_limit as usize, 0, 7], |session, pieces| {
        change_probing(session, |it| it.piece_limit = pieces as u32)
    }),
    check("Syzygy50MoveRule", Probing::NO_TABLES.fifty_move_rule, |session, applies| {
        change_probing(session, |it| it.fifty_move_rule = applies)
    }),
    check("OwnBook", false, |session, enabled| {
        session.book.is_enabled = enabled;
        Ok(())
    }),
    text("BookFile", "<empty>", |session, path| {
        session.book.file = optional_path(path).map(Book::open).transpose()?;
        Ok(())
    }),
    spin("BookDepth", [OwnBook::DEFAULT_LAST_MOVE, 1, 255], |session, last_move| {
        session.book.last_move = last_move;
        Ok(())
    }),
    text("Debug Log File", "<empty>", |_, path| Ok(log::switch_to(optional_path(path))?)),
];

fn optional_path(value: &str) -> Option<&Path> {
    (!value.is_empty()).then(|| Path::new(value))
}

/// `None` for the embedded net.
fn net_path(value: &str) -> Option<&Path> {
    optional_path(value).filter(|&path| path != Network::EMBEDDED_NAME)
}

impl fmt::Display for UciOption {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "option name {} type ", self.name)?;
        match self.kind {
            Kind::Spin { default, min, max, .. } => write!(out, "spin default {default} min {min} max {max}"),
            Kind::Check { default, .. } => write!(out, "check default {default}"),
            Kind::Text { default, .. } => write!(out, "string default {default}"),
            Kind::Button(_) => write!(out, "button"),
        }
    }
}

/// The `option` lines of the handshake.
pub fn declarations() -> impl Iterator<Item = String> {
    let tunables = TUNABLES.iter().filter(|_| tunables::ADJUSTABLE).map(|tunable| {
        format!(
            "option name {} type spin default {} min {} max {}",
            tunable.name,
            tunable.get(),
            tunable.min,
            tunable.max
        )
    });
    OPTIONS.iter().map(ToString::to_string).chain(tunables)
}

/// Performs `setoption`. Names match whatever their letter case and spacing.
pub fn set(session: &mut Session, arguments: &str) -> Result<(), String> {
    let (before_value, value) = split_at_keyword(arguments, "value");
    let name = split_at_keyword(before_value, "name").1.ok_or("setoption needs `name <option> value <value>`")?;
    let squeezed = |name: &str| name.replace(char::is_whitespace, "").to_ascii_lowercase();
    let wanted = squeezed(name);
    if let Some(tunable) = Tunable::named(name) {
        if !tunables::ADJUSTABLE {
            return Err(format!("{} is an option only in {}", tunable.name, tunables::TUNING_BUILD));
        }
        return tunable.set(value.unwrap_or_default()).map_err(|cause| format!("{}: {cause}", tunable.name));
    }
    let option = OPTIONS.iter().find(|option| squeezed(option.name) == wanted);
    let option = option.ok_or_else(|| format!("there is no option `{}`", excerpt(name)))?;
    option.apply(session, value.unwrap_or_default()).map_err(|cause| format!("{}: {cause}", option.name))
}

impl UciOption {
    fn apply(&self, session: &mut Session, value: &str) -> Applied {
        match self.kind {
            Kind::Spin { min, max, apply, .. } => match value.parse() {
                Ok(number) if (min..=max).contains(&number) => apply(session, number),
                _ => Err(format!("`{}` is not a whole number from {min} to {max}", excerpt(value)).into()),
            },
            Kind::Check { apply, .. } => match value.to_ascii_lowercase().as_str() {
                "true" | "1" => apply(session, true),
                "false" | "0" => apply(session, false),
                _ => Err(format!("`{}` is neither true nor false", excerpt(value)).into()),
            },
            Kind::Text { apply, .. } => apply(session, if value == "<empty>" { "" } else { value.trim_matches('"') }),
            Kind::Button(press) => {
                press(session);
                Ok(())
            }
        }
    }
}
