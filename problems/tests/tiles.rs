//! Sliding tiles against breadth-first search and plain IDA*, and in the forms of real files.

#[path = "../benches/figures/plain/tiles.rs"]
mod plain;

use std::collections::BTreeMap;

use tremaux::{Case, Dice, Input, Plugin, Search, Solution};
use tremaux_problems::tiles::{BoardError, Tiles};

/// The board after the blank goes one way, if it can.
fn slide(board: &[u8], width: usize, way: char) -> Option<Vec<u8>> {
    let blank = board.iter().position(|&tile| tile == 0)?;
    let cell = match way {
        'U' if blank >= width => blank - width,
        'D' if blank + width < board.len() => blank + width,
        'L' if blank % width > 0 => blank - 1,
        'R' if blank % width + 1 < width => blank + 1,
        _ => return None,
    };
    let mut next = board.to_vec();
    next.swap(blank, cell);
    Some(next)
}

/// The 10,000 or so boards nearest the goal, with their distances and numbers of shortest solutions.
fn breadth_first(goal: &[u8], width: usize) -> BTreeMap<Vec<u8>, (i64, u64)> {
    let mut known = BTreeMap::from([(goal.to_vec(), (0, 1))]);
    let mut level = vec![goal.to_vec()];
    while !level.is_empty() && known.len() < 7000 {
        for board in std::mem::take(&mut level) {
            let (distance, paths) = known[&board];
            for next in "UDLR".chars().filter_map(|way| slide(&board, width, way)) {
                let entry = known.entry(next.clone()).or_insert_with(|| {
                    level.push(next);
                    (distance + 1, 0)
                });
                entry.1 += if entry.0 == distance + 1 { paths } else { 0 };
            }
        }
    }
    known
}

fn scramble(goal: &[u8], width: usize, moves: usize, dice: &mut Dice) -> Vec<u8> {
    (0..moves).fold(goal.to_vec(), |board, _| {
        slide(&board, width, ['U', 'D', 'L', 'R'][dice.below(4)]).unwrap_or(board)
    })
}

fn random_goal(cells: u8, dice: &mut Dice) -> Vec<u8> {
    let mut goal: Vec<_> = (0..cells).collect();
    dice.shuffle(&mut goal);
    goal
}

#[test]
fn every_task_agrees_with_breadth_first_search_on_any_shape_and_goal() {
    let mut dice = Dice::new(1);
    for (width, cells) in [
        (2, 4),
        (3, 6),
        (2, 8),
        (3, 9),
        (3, 9),
        (3, 9),
        (5, 10),
        (4, 12),
        (3, 15),
        (4, 16),
        (8, 16),
    ] {
        let goal = random_goal(cells, &mut dice);
        let known = Vec::from_iter(breadth_first(&goal, width));
        for _ in 0..20 {
            let &(ref board, (distance, paths)) = &known[dice.below(known.len())];
            let mut terms = vec![
                "manhattan",
                "conflicts",
                "patterns",
                "mirror",
                "repeats",
                "small=0",
                if cells <= 12 { "large=0" } else { "length=0" },
                "memo",
                "order=shuffled",
            ];
            terms.retain(|_| dice.chance(0.5));
            dice.shuffle(&mut terms);
            terms.insert(0, if distance > 10 { "patterns" } else { "none" });
            let (puzzle, policy) =
                (Tiles::with_goal(width, board, &goal).unwrap(), terms.join(","));
            let search = || Search::new(&puzzle).policy(&policy).unwrap();
            let verified = |found: Solution<Tiles>| {
                let text = puzzle.solution(&found.state, &found.moves);
                let end =
                    text.chars().try_fold(board.clone(), |board, way| slide(&board, width, way));
                assert_eq!(end.as_ref(), Some(&goal), "{text} on {board:?}");
                assert_eq!(
                    [text.len() as i64, found.score],
                    [distance; 2],
                    "{policy} on {board:?}"
                );
                assert!(puzzle.numbers(&found.state).eq(goal.clone()));
                text
            };

            verified(search().best().unwrap().unwrap());
            assert_eq!(search().count().unwrap(), paths, "{policy} on {board:?}");
            let mut listed: Vec<_> =
                search().solutions().map(|found| verified(found.unwrap())).collect();
            listed.sort();
            assert!(listed.len() as u64 == paths && listed.is_sorted_by(|a, b| a < b));
        }
    }
}

#[test]
fn stronger_heuristics_find_the_same_length_in_fewer_nodes() {
    let mut dice = Dice::new(2);
    let policies = ["manhattan", "manhattan,conflicts", "default"];
    let (mut nodes, mut longest) = ([0; 3], 0);
    for _ in 0..8 {
        let board = scramble(&Vec::from_iter(0..16), 4, 190, &mut dice);
        let (puzzle, fewest) = (Tiles::new(&board).unwrap(), plain::fewest_moves(&board));
        longest = longest.max(fewest);
        let counts = [0, 1, 2].map(|index| {
            let mut search = Search::new(&puzzle).policy(policies[index]).unwrap();
            let count = search.count().unwrap();
            assert_eq!(search.best_score(), Some(fewest.into()), "{board:?}");
            nodes[index] += search.nodes();
            count
        });
        assert!(counts.iter().all(|count| *count == counts[0]), "{board:?}");
    }
    assert!(longest > 43, "no board was hard enough for the large tables");
    assert!(nodes[0] > 2 * nodes[1] && nodes[1] > nodes[2], "{nodes:?}");
}

#[test]
fn the_rules_that_keep_one_solution_keep_a_shortest_one() {
    let goal = Vec::from_iter(0..9);
    let is_own_mirror = |board: &[u8]| {
        (0..9).all(|cell| board[cell % 3 * 3 + cell / 3] == board[cell] % 3 * 3 + board[cell] / 3)
    };
    let (mut mirrored, mut nodes) = (0, [0; 2]);
    for (index, (board, (distance, _))) in breadth_first(&goal, 3).into_iter().enumerate() {
        if index % 20 == 0 || is_own_mirror(&board) {
            mirrored += u32::from(is_own_mirror(&board));
            let puzzle = Tiles::new(&board).unwrap();
            for (nodes, policy) in
                nodes.iter_mut().zip(["manhattan,mirror,repeats,small=0", "manhattan"])
            {
                let mut search = Search::new(&puzzle).policy(policy).unwrap();
                assert_eq!(search.best().unwrap().unwrap().score, distance, "{board:?}");
                *nodes += search.nodes();
            }
        }
    }
    assert!(mirrored > 3 && nodes[0] < nodes[1], "{mirrored} {nodes:?}");
}

#[test]
fn an_unsolvable_board_ends_the_search_at_the_root() {
    let mut dice = Dice::new(3);
    for (width, cells) in [(2, 4), (3, 6), (3, 9), (3, 12), (5, 15), (4, 16), (2, 16)].repeat(6) {
        let goal = random_goal(cells, &mut dice);
        let mut board = scramble(&goal, width, 500, &mut dice);
        assert!(Tiles::with_goal(width, &board, &goal).unwrap().is_solvable());
        let tiles: Vec<_> = (0..board.len()).filter(|&cell| board[cell] != 0).collect();
        board.swap(tiles[0], tiles[dice.between(1, tiles.len() - 1)]);
        let puzzle = Tiles::with_goal(width, &board, &goal).unwrap();
        assert!(!puzzle.is_solvable());
        for policy in ["none", "default", "all", "conflicts", "memo", "order=shuffled"] {
            let search = || Search::new(&puzzle).policy(policy).unwrap().max_nodes(4);
            assert!(search().best().unwrap().is_none(), "{policy}");
            assert_eq!(search().count().unwrap(), 0, "{policy}");
        }
    }
}

fn lengths(text: &str) -> Vec<Option<i64>> {
    let cases = Case::<Tiles>::parse_all(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let length = |case: &Case<Tiles>| {
        assert_eq!(Tiles::parse_all(&case.text), Ok(vec![case.problem.clone()]), "{}", case.text);
        Search::new(&case.problem).best().unwrap().map(|found| found.score)
    };
    cases.iter().map(length).collect()
}

#[test]
fn the_goal_must_be_stated_and_holds_for_the_boards_below_it() {
    let error = Tiles::parse_all("1 2 3 4 5 6 7 0 8").unwrap_err().cause;
    assert!(error.contains("goal blank-last") && error.contains("goal blank-first"), "{error}");
    let text = "goal blank-last\n1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0\n\
        Goal: Blank first # as Korf has it\n1 2 3 4 5 6 7 0 8\n\
        goal 1 2 3 8 0 4 7 6 5\n2 8 3 1 6 4 7 0 5\n1 2 3 4 5 6 7 8 0\n\
        goal\n1 2 3\n4 5 _\n1 2 3\n_ 4 5\n1 2 3 4 0 5";
    assert_eq!(lengths(text), [Some(1), Some(0), Some(21), Some(5), None, Some(2), Some(1)]);
}

#[test]
fn reads_the_forms_of_real_files() {
    let line = "4 1 6 3 2 10 9 7 8 5 15 14 12 13 11 0";
    let large = Tiles::new(&[4, 1, 6, 3, 2, 10, 9, 7, 8, 5, 15, 14, 12, 13, 11, 0]).unwrap();
    let small = Tiles::new(&[7, 2, 4, 5, 0, 6, 8, 3, 1]).unwrap();
    let oblong = |width, start: &[u8]| {
        Tiles::with_goal(width, start, &Vec::from_iter(0..start.len() as u8)).unwrap()
    };
    let (wide, tall) =
        (oblong(3, &[1, 0, 2, 3, 4, 5]), oblong(3, &[1, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]));
    for (form, expected) in [
        (line, &large),
        (&format!(" \r\n  7   {line}\r"), &large),
        (&format!("1000. {line} # the last"), &large),
        (&format!("{line} 44"), &large),
        (&format!("4 {line} 4"), &large),
        (&format!("0: [{}]", line.replace(' ', ", ")), &large),
        (&line.replace(' ', "\u{a0}\t"), &large),
        ("4 1 6 3\n2 10 9 7\n\n8 5 15 14\n12 13 11 X", &large),
        ("2 7 2 4 5 0 6 8 3 1", &small),
        ("7 2 4 5 x 6 8 3 1", &small),
        ("724506831", &small),
        ("12,7245_6831,26", &small),
        ("724\n5x6\n831", &small),
        ("3\n 7 2 4\n 5 0 6\n 8 3 1", &small),
        ("1 0 2\n3 4 5", &wide),
        ("1 0 2 / 3 4 5", &wide),
        ("[[1, 0, 2], [3, 4, 5]]", &wide),
        ("1,0,2\n3,4,5\n6,7,8\n9,10,11\n,,", &tall),
    ] {
        let text = format!("Korf's 100 instances\ngoal blank-first\n{form}\n{form}\n# no more");
        assert_eq!(Tiles::parse_all(&text), Ok(vec![expected.clone(); 2]), "{form}");
    }
    assert_eq!(lengths("goal blank-last\n1 2 3\n4 5 0\n\n6 7 8\n1 2 3\n4 5 0").len(), 2);
}

#[test]
fn a_length_is_never_taken_for_an_index() {
    let (goal, doubtful) = ("goal blank-first", "1 0 2 3 4 5 6 7 8 1");
    let error = Tiles::parse_all(&format!("{goal}\n{doubtful}")).unwrap_err();
    assert!(error.cause.contains("a board and a length"), "{error}");
    assert_eq!(lengths(&format!("{goal}\nextra length\n{doubtful}")), [Some(1)]);
    assert_eq!(lengths(&format!("{goal}\n1 2 0 3 4 5 6 7 8 2\n{doubtful}")), [Some(2), Some(1)]);
    assert_eq!(lengths(&format!("{goal}\n0 1 2 0 3 4 5 6 7 8\n{doubtful}")), [Some(2), None]);
}

#[test]
fn bad_input_names_its_line_and_cause() {
    for (text, line, cause) in [
        ("0 1 2 3 4 5 6 7", 3, "8 numbers on a line do not show the shape"),
        ("0 1 2 3 4 5 6 7 8 9 10 11", 3, "12 numbers on a line do not show the shape"),
        ("1 2 3 4 5 6 7 8 0 9", 3, "or an oblong board"),
        (&"1 ".repeat(100_000), 3, "over 18"),
        ("0 1 2 3 4 5 6 7 7", 3, "no tile 8"),
        ("0 1 2 3 4 5 6 7 264", 3, "no tile 8"),
        ("1 2 3 4 5 6 7 8 9", 3, "no blank"),
        ("12345678", 3, "this one has 1"),
        ("0 1 2 3 4 5 6 7 -8", 3, "`-8` is not a tile's number"),
        ("0 1 2\n3 4\n5 6 7", 4, "row 2 does not have 3 numbers"),
        ("0 1 2\n3 4 8", 4, "cut off after 2 rows"),
        ("1 2 3 4 5\n6 7 8 9 10\n11 12 13 14 0\n15 16 17 18 19", 6, "more than 16 cells"),
        ("goal sorted\n0 1 2 3", 3, "not `sorted`"),
        ("goal 1 2 3 / 4 5 0\n1 2\n3 4\n5 0", 6, "shape of its goal"),
    ] {
        let text = format!("goal blank-first\n0 1 2 3 4 5 6 7 8\n{text}");
        let error = Tiles::parse_all(&text).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
        assert_eq!((error.case, error.line), (2, line), "{error}");
    }
    assert!(
        Tiles::parse_all("goal blank-first\nBoard 0 1 2 3 4 5 6 7 8\n0 1 2 3 4 5 6 7 8").is_err()
    );
    assert_eq!(Tiles::new(&[0, 1, 2, 3]), Err(BoardError::Size(4)));
}

#[test]
fn titles_and_comments_may_be_in_any_encoding() {
    let text = b"\xb0\xcb\xca\xfd\xc2\xeb\ngoal blank-last # \xe9\n1 2 3 # \xe9\n4 0 5\n# \xe9\n1\xa02 3 0";
    let mut input = Input::new("text", &text[..]);
    assert_eq!(input.next_case::<Tiles>().unwrap().map(|puzzle| puzzle.width()), Some(3));
    assert!(input.next_case::<Tiles>().unwrap_err().cause.contains("UTF-8"));
}

#[test]
fn the_sample_has_the_answers_of_plain_recursion() {
    let cases = Tiles::parse_all(include_str!("../samples/tiles.txt")).unwrap();
    assert_eq!(cases.iter().map(Tiles::is_solvable).collect::<Vec<_>>(), [true, true, true, false]);
    for case in &cases[..3] {
        let board: Vec<_> = case.numbers(&tremaux::SearchProblem::root(case)).collect();
        let found = Search::new(case).best().unwrap().unwrap();
        assert_eq!(found.score, i64::from(plain::fewest_moves(&board)));
    }
}

#[test]
fn passes_check() {
    tremaux::check::assert_sound::<Tiles>();
}
