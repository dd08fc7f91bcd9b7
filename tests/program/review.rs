//! The game review: its verdicts and words, a season, and the page.

use std::{fs, process::Command};

use serde_json::Value;

use crate::{
    analysis::GAME,
    public_data::data_path,
    support::{Scratch, project_path, succeeded},
};

/// Edward Lasker against George Thomas, London 1912.
const KING_HUNT: &str = "1. d4 e6 2. Nf3 f5 3. Nc3 Nf6 4. Bg5 Be7 5. Bxf6 Bxf6 6. e4 fxe4 7. Nxe4 b6 8. Ne5 O-O \
    9. Bd3 Bb7 10. Qh5 Qe7 11. Qxh7+ Kxh7 12. Nxf6+ Kh6 13. Neg4+ Kg5 14. h4+ Kf4 15. g3+ Kf3 16. Be2+ Kg2 \
    17. Rh2+ Kg1 18. Kd2# 1-0\n\n";
/// Ben leaves his queen to a knight, with little time left.
const LOST_QUEEN: &str = "[White \"Smith, Anna\"]\n[Black \"Ben\"]\n\n\
    1. e4 e5 2. Nf3 Qh4 {[%clk 0:00:20]} 3. a3 {[%clk 0:05:00]} Qxe4+ 0-1\n\n";

fn analysed(games: &str, options: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("in.pgn", games);
    scratch.ok(&format!("analyse in.pgn {options}")).replace('\n', " ")
}

#[test]
fn the_move_that_allows_a_sacrifice_is_the_blunder() {
    let text = analysed(KING_HUNT, "");
    let comment_on = |mv| text.split_once(mv).unwrap().1.split_once('}').unwrap().0;
    assert!(comment_on(" Qe7 $4 ").contains("It allows mate in "), "{text}");
    assert!(
        comment_on(" Qxh7+ $3 ").contains("A sound sacrifice.") && text.contains("(10... Qe7 11. Qxh7+ Kxh7 12. Nxf6+")
    );
    assert!(text.contains("[VaquitaOpening \"A40 Horwitz Defense; left by 2. Nf3\"]"), "{text}");
    assert_eq!(analysed(KING_HUNT, "--nodes 3000 --threads 1"), analysed(KING_HUNT, "--nodes 3000 --threads 3"));
}

#[test]
fn our_scores_are_put_on_lichesss_scale_and_another_engines_are_not() {
    let [ours, others] = ["--depth 4", "--depth 4 --engine SELF"].map(|options| {
        let text = analysed(LOST_QUEEN, options);
        let evals = text.split("[%eval ").skip(1).map(|rest| rest.split(']').next().unwrap().parse::<f64>().unwrap());
        Vec::from_iter(evals.map(|pawns| (100.0 * pawns).round() as i32))
    });
    assert!(others.iter().any(|score| (2..200).contains(score)) && others.iter().any(|&score| score > 200));
    assert_eq!(ours, Vec::from_iter(others.iter().map(|score| score + (score / 2).clamp(-100, 100))));
}

#[test]
fn a_game_of_comments_alone_is_replaced_only_once_it_is_analysed() {
    let scratch = Scratch::new();
    for name in ["in.pgn", "study.pgn"] {
        scratch.write(name, "[Event \"Study\"]\n\n{White to move} *\n");
    }
    for _ in 0..2 {
        scratch.ok("analyse in.pgn --out out.pgn --depth 1");
    }
    scratch.fails("analyse in.pgn --out study.pgn --depth 1", "would be lost");
}

#[test]
fn a_move_keeps_its_own_eval_and_gets_no_second() {
    let text = analysed(&GAME.replace("{mine}", "{[%eval 9.87]}").replace("Nf6", "Nf6 {[%eval #1]}"), "--nodes 2000");
    assert!(text.matches("[%eval").count() == 7 && text.contains("9.87") && text.contains("{Blunder. "), "{text}");
}

#[test]
fn a_season_sums_up_one_player_and_the_mistakes_can_be_drilled() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", format!("{LOST_QUEEN}{}{LOST_QUEEN}", GAME.replace("Anna", "Carl")));
    let figures = |player| -> Value {
        serde_json::from_str(
            &scratch.ok(&format!("analyse in.pgn --nodes 5000 --json --player {player} --mistakes m.csv")),
        )
        .unwrap()
    };
    let ben = figures("BEN");
    let blunders = |table: &str, row: &str| ben[table][row]["blunders"].as_u64();
    assert!(
        ben["games"] == 3 && ben["by_colour"]["Black"]["moves"] == 9 && ben["by_phase"]["opening"]["moves"] == 9,
        "{ben}"
    );
    assert_eq!(
        [blunders("by_kind", "allows a mate"), blunders("by_kind", "hangs a piece")],
        [Some(1), Some(2)],
        "{ben}"
    );
    assert_eq!(blunders("by_time_left", "under 30 s"), Some(2));
    assert_eq!([&ben["worst_moves"][0]["game"], &ben["worst_moves"][0]["ply"]], [2, 6]);
    let anna = figures("anna");
    assert!(anna["player"] == "Smith, Anna" && anna["by_kind"]["misses a hanging piece"]["blunders"] == 2, "{anna}");
    assert!(scratch.text("m.csv").contains(" b KQkq - 1 2,d8h4 f3h4,,,,,blunder hangingPiece,"));
    let text = scratch.ok("analyse in.pgn --nodes 5000 --player Ben --html");
    assert!(text.contains("\nBen: 3 games\n") && text.contains("It allows mate in 1. in.html#g2m6"), "{text}");
    let (drills, mut piped) =
        (scratch.read("m.csv"), scratch.command("analyse - --depth 1 --player Dora --mistakes m.csv"));
    assert!(!piped.stdin(fs::File::open(scratch.path("in.pgn")).unwrap()).output().unwrap().status.success());
    assert!(scratch.read("m.csv") == drills);
    scratch.fails("analyse in.pgn --player Dora", "among its players are: Ben; Carl; Smith, Anna");

    // The state folder cannot be moved on Windows.
    if cfg!(unix) {
        scratch.write("typed", "Nxh4\n");
        let drill =
            scratch.command("play --puzzles m.csv").stdin(fs::File::open(scratch.path("typed")).unwrap()).output();
        assert!(succeeded(drill.unwrap()).contains("Solved 1 of 1"));
        scratch.fails("play --puzzles m.csv", "--again");
        assert!(scratch.ok("play --puzzles m.csv --again").contains("Find the best move for White"));
    }
}

#[test]
fn a_name_that_fits_several_players_is_refused() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", LOST_QUEEN.replace("Ben", "Smith, Ben"));
    scratch.fails("analyse in.pgn --player smith", "could be any of: Smith, Anna; Smith, Ben");
}

#[test]
fn weak_levels_open_as_people_do_and_win_a_won_pawn_ending() {
    let mut engine = crate::support::Uci::start();
    engine.send(
        "setoption name Hash value 1 / setoption name UCI_LimitStrength value true / setoption name UCI_Elo value 1900",
    );
    let replies = String::from_iter((0..300).map(|_| engine.search("position startpos moves e2e4 / go depth 30")));
    assert!(replies.matches("bestmove c7c5").count() > 3 * replies.matches("bestmove a7a6").count().max(5));

    let scratch = Scratch::new();
    scratch.write("book.epd", "4k3/8/8/8/8/4K3/4P3/8 w - -\n");
    let engines = "--engine cmd=SELF name=Weak option.UCI_LimitStrength=true option.UCI_Elo=1600 --engine cmd=SELF";
    let report =
        scratch.ok(&format!("match {engines} --each option.Hash=1 --nodes 5000 --games 20 --openings book.epd"));
    assert!(report.contains("Wins: 10, Losses: 10"), "{report}");
}

#[test]
#[ignore = "needs the public test data"]
fn the_named_motifs_agree_with_lichesss_themes() {
    const MOTIFS: [(&str, &str); 4] =
        [("mate", "It allows mate"), ("hangingPiece", "It hangs"), ("fork", "allows a fork"), ("pin", "to a pin")];
    let file = fs::read_to_string(data_path("puzzles/lichess-10col-1000.csv")).unwrap();
    let rows = Vec::from_iter(file.lines().skip(1).map(|row| Vec::from_iter(row.split(','))));
    let game = |cells: &Vec<&str>| {
        format!("[Event \"?\"]\n[FEN \"{}\"]\n\n{} *\n\n", cells[1], cells[2].split(' ').next().unwrap())
    };
    let text = analysed(&String::from_iter(rows.iter().map(game)), "--nodes 10000");
    let (mut named, mut agreed, mut themed) = (0, 0, 0);
    for (cells, game) in rows.iter().zip(text.split("[Event ").skip(1)) {
        let has = |theme| cells[7].split(' ').any(|known| known == theme);
        themed += u32::from(MOTIFS.iter().any(|(theme, _)| has(*theme)));
        if let Some((theme, _)) = MOTIFS.iter().find(|(_, words)| game.contains(words)) {
            (named, agreed) = (named + 1, agreed + u32::from(has(*theme)));
        }
    }
    println!("{agreed} of {named} names agree, and {themed} puzzles have such a theme");
    assert!(10 * agreed >= 9 * named && 2 * agreed >= themed);
}

#[test]
#[ignore = "needs the public test data, Debian's chromium and chromium-driver, and selenium"]
fn the_page_works_in_chromium() {
    let scratch = Scratch::new();
    let hostile = GAME
        .replace("Anna", "</script><script>alert(1)</script><!--")
        .replace("mine", "<img src=x onerror=alert(2)> caf\0");
    let long = GAME.replace("e4 e5", &format!("e4 {{{0}}} e5 {{{0}}}", "Many words. ".repeat(300)));
    let long = long.replace("{mine}", "{One.\n\nTwo.} ; Three.\n");
    let games =
        format!("{hostile}{GAME}[White \"Empty\"]\n\n*\n\n[White \"Broken\"]\n\n1. e5 e5 *\n\n{long}{KING_HUNT}");
    scratch.write("in.pgn", Vec::from_iter(games.bytes().map(|byte| if byte == 0 { 0xe9 } else { byte })));
    let output = scratch.command("analyse in.pgn --html page.html --nodes 100").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("--encoding latin1"));
    scratch.command("analyse in.pgn --html page.html --nodes 5000 --encoding latin1 --player Ben").output().unwrap();
    scratch.ok(&format!("analyse '{}' --html study.html --nodes 1000", data_path("pgn/lichess-study.pgn").display()));
    let mut browser = Command::new("python3");
    succeeded(browser.arg(project_path("tests/program/page.py")).current_dir(scratch.path("")).output().unwrap());
}
