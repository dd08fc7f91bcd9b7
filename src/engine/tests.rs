use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use super::*;
use crate::{
    bench,
    chess::{Outcome, Position},
    eval::{
        architecture::Head,
        compact::{self, CompactNet},
        container,
    },
};

thread_local! {
    #[cfg_attr(windows, allow(clippy::missing_const_for_thread_local, reason = "it is const, but not seen so on MinGW"))]
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises pass on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises pass on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn engine() -> Engine {
    Engine::with(Some(Network::embedded().unwrap()), 2).unwrap()
}

fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

#[test]
fn every_tier_searches_the_same_tree() {
    for network in [Some(Network::embedded().unwrap()), None] {
        let count = |tier| {
            let mut engine = Engine::with(network.clone(), 2).unwrap();
            engine.settings.tier = tier;
            bench::run(&mut engine, 8, &Control::default(), |_, _| {}).unwrap().0
        };
        let counts: Vec<u64> = Tier::supported().map(count).collect();
        assert!(counts.iter().all(|&count| count == counts[0] && count > 10_000), "{counts:?}");
    }
}

#[test]
fn nothing_that_one_policy_said_is_used_under_another() {
    let shape = Head::Policy.shape();
    let zeroes = vec![0; compact::row_count(shape) * usize::from(shape.width)];
    let file = container::seal(container::Kind::Network, shape, None, &zeroes);
    let blank = Arc::new(Policy(CompactNet::from_file("blank", &file, Head::Policy).unwrap()));
    let to_depth_9 = |engine: &mut Engine| {
        engine.search_quietly(&Game::new(Position::default()), &Limits { depth: Some(9), ..Limits::default() }).1
    };
    let (mut used, mut fresh) = (engine(), engine());
    let with_embedded = to_depth_9(&mut used);
    let [after_use, at_once] = [&mut used, &mut fresh].map(|engine| {
        engine.set_policy(blank.clone());
        engine.clear_tt();
        to_depth_9(engine)
    });
    assert!(after_use == at_once && at_once != with_embedded, "{with_embedded} {after_use} {at_once}");
}

#[test]
fn a_new_policy_or_length_net_keeps_the_tt() {
    let (mut engine, nets) = (engine(), AuxiliaryNets::embedded().unwrap());
    engine.search_quietly(&Game::default(), &nodes(1000));
    engine.set_policy(nets.policy);
    engine.set_length_net(nets.length);
    assert!(engine.tt.probe(Position::default().tt_key(), 0).0.is_some());
}

#[test]
fn a_long_search_allocates_no_more_than_a_short_one() {
    let mut engine = engine();
    let [_, short, long] = [1, 1, 300_000].map(|limit| {
        let before = ALLOCATIONS.get();
        engine.search_quietly(&Game::default(), &nodes(limit));
        ALLOCATIONS.get() - before
    });
    assert_eq!(long, short);
}

#[test]
fn an_exact_mate_comes_with_its_whole_line_however_early_the_search_is_cut_off() {
    let mut engine = engine();
    for (fen, mate) in [("7k/8/5K2/8/8/8/8/R7 w - - 0 1", 2), ("7k/8/6K1/8/8/8/8/R7 b - - 0 1", -1)] {
        let game = Game::new(fen.parse().unwrap());
        for limit in [50_000].into_iter().chain(1..500) {
            let report = engine.search(&game, &nodes(limit), &Control::default(), |report| {
                if let Some(plies) = report.score.plies_to_mate().filter(|_| report.bound == Bound::Exact) {
                    assert_eq!(report.line.len(), plies);
                }
            });
            assert!(report.best_move().is_some());
            assert!(
                limit < 50_000 || (report.score.moves_to_mate(), report.bound) == (Some(mate), Bound::Exact),
                "{report:?}"
            );
        }
    }
}

/// One game at one limit is a matter of luck with bishop and knight, so a failure is tried again with more nodes.
#[test]
fn a_bare_king_is_mated_within_fifty_moves() {
    for pieces in ["8/KQ6", "8/KR6", "8/KBB5", "8/KBN5", "8/KNB5", "8/K7/1P6/8"] {
        let mates = |limit| {
            let ranks = "8/".repeat(4 - pieces.split('/').count());
            let (mut game, mut engine) = (Game::new(format!("8/8/8/7k/{ranks}{pieces} w").parse().unwrap()), engine());
            while game.outcome().is_none() {
                game.play(engine.search_quietly(&game, &nodes(limit)).0.moves[0]).unwrap();
            }
            matches!(game.outcome(), Some(Outcome::Checkmate { .. }))
        };
        assert!([20_000, 60_000, 100_000, 300_000].into_iter().any(mates), "{pieces}");
    }
}

#[test]
fn it_keeps_its_pieces_when_far_behind() {
    let position: Position = "rnb1kb1r/pppppppp/5n2/4P3/8/8/PPPP1PPP/RNBQKBNR b KQkq - 0 2".parse().unwrap();
    let best =
        engine().search_quietly(&Game::new(position.clone()), &Limits { depth: Some(12), ..Limits::default() }).0.moves
            [0];
    let next = position.after(best);
    assert!(next.legal_moves().into_iter().all(|reply| !next.see_reaches(reply, 200)), "{best:?}");
}

#[test]
fn the_score_keeps_falling_as_material_goes() {
    let scores = ["rnbqkbnr", "r1bqkbnr", "rnb1kbnr", "2b1kbn1", "4k3"].map(|pieces| {
        let fen = format!("{pieces}/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b - - 0 1");
        engine().search_quietly(&Game::new(fen.parse().unwrap()), &nodes(5000)).0.score
    });
    assert!(scores.is_sorted_by(|more, less| more > less), "{scores:?}");
}

#[test]
fn threads_and_a_tiny_table_give_only_legal_lines() {
    let mut engine = Engine::with(Some(Network::embedded().unwrap()), 1).unwrap();
    engine.set_threads(3).unwrap();
    let mut game = Game::default();
    while game.outcome().is_none() {
        let report = engine.search(&game, &nodes(20_000), &Control::default(), |report| {
            let mut replay = game.clone();
            for &mv in &report.line {
                assert_eq!(replay.outcome(), None);
                replay.play(mv).unwrap();
            }
        });
        game.play(report.best_move().unwrap()).unwrap();
    }
}
