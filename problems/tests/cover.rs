//! Exact cover against brute force over the text of a file, and the DLX format.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use tremaux::{Dice, Input, Plugin, Rewind, Search, SearchProblem};
use tremaux_problems::cover::Cover;

fn read(text: &str) -> Cover {
    Cover::parse_all(text).unwrap().remove(0)
}

/// The option numbers of every solution, found by taking or leaving each option in turn.
fn brute_force(text: &str) -> Vec<String> {
    let mut lines = text.lines();
    let primary: Vec<_> =
        lines.next().unwrap().split(' ').take_while(|&word| word != "|").collect();
    let mut partial = vec![(Vec::new(), HashMap::<&str, &str>::new())];
    for (number, line) in (1..).zip(lines) {
        let option: Vec<_> =
            line.split(' ').map(|word| word.split_once(':').unwrap_or((word, ""))).collect();
        for (mut numbers, mut colours) in partial.clone() {
            let fits = |&(item, colour)| {
                colours.insert(item, colour).is_none_or(|old| old == colour && !old.is_empty())
            };
            if option.iter().all(fits) && option.iter().any(|(item, _)| primary.contains(item)) {
                numbers.push(format!("{number}"));
                partial.push((numbers, colours));
            }
        }
    }
    partial.retain(|(_, colours)| primary.iter().all(|item| colours.contains_key(item)));
    let mut solutions: Vec<_> = partial.iter().map(|(numbers, _)| numbers.join(" ")).collect();
    solutions.sort();
    solutions
}

/// Up to 5 primary and 3 secondary items, in options of any make-up.
fn random_problem(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let primary = &["a", "b", "c", "d", "e"][..dice.between(1, 5)];
    let mut text = primary.join(" ") + " | x y z";
    // Unused items make it too large for one vector of bits.
    text.extend((0..dice.below(2) * 120).map(|item| format!(" s{item}")));
    for _ in 0..dice.below(18) {
        let mut words: Vec<_> =
            primary.iter().filter(|_| dice.chance(0.3)).map(|item| item.to_string()).collect();
        for item in ["x", "y", "z"] {
            let colour = ["", ":red", ":red", ":blue"].get(dice.below(10));
            words.extend(colour.map(|colour| format!("{item}{colour}")));
        }
        dice.shuffle(&mut words);
        text.extend((!words.is_empty()).then(|| format!("\n{}", words.join(" "))));
    }
    text
}

#[test]
fn keeps_the_contract() {
    tremaux::check::assert_sound::<Cover>();
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7221),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_task_agrees_with_brute_force(
        text in any::<u64>().prop_map(random_problem),
        order in select(vec!["order=first", "order=fewest", "order=sweep", "order=shuffled", "order=weighted/likely", "order=likely"]),
        terms in subsequence(vec!["bare", "forced", "memo", "strategy=lds", "strategy=restarts/1"], 0..=5).prop_shuffle(),
    ) {
        let (problem, expected) = (read(&text), brute_force(&text));
        let policy = [&[order], &terms[..]].concat().join(",");
        let mut search = Search::new(&problem).policy(&policy).unwrap();
        let answer = problem.answer(search.best().unwrap().as_ref());
        prop_assert!(expected.contains(&answer) || (expected.is_empty() && answer == "NO"));
        prop_assert_eq!(search.count().unwrap(), expected.len() as u64);
        let mut listed: Vec<_> =
            search.solutions().map(|found| problem.answer(Some(&found.unwrap()))).collect();
        listed.sort();
        prop_assert_eq!(listed, expected);
    }
}

/// Filling the holes of a Latin square: the table of addition, with its rows and columns shuffled.
fn square_with_holes(order: usize, holes: usize, seed: u64) -> Cover {
    let mut dice = Dice::new(seed);
    let [rows, columns, mut cells] = [order, order, order * order].map(|len| {
        let mut numbers = Vec::from_iter(0..len);
        dice.shuffle(&mut numbers);
        numbers
    });
    cells.truncate(holes);
    let items = |cell: usize, symbol| {
        let (row, column) = (cell / order, cell % order);
        [format!("p{cell}"), format!("r{row}.{symbol}"), format!("c{column}.{symbol}")]
    };
    let symbol = |cell: usize| (rows[cell / order] + columns[cell % order]) % order;
    let needed: BTreeSet<_> = cells.iter().flat_map(|&cell| items(cell, symbol(cell))).collect();
    let mut builder = Cover::builder(&needed, [""; 0]).unwrap();
    for &cell in &cells {
        let options = (0..order).map(|symbol| items(cell, symbol));
        for option in options.filter(|option| option.iter().all(|item| needed.contains(item))) {
            builder.option(option).unwrap();
        }
    }
    builder.build()
}

#[test]
fn the_orders_that_learn_fill_more_squares_than_fewest() {
    let solved = |policy| {
        let solves = |&seed: &u64| {
            let square = square_with_holes(33, 370, seed);
            let mut search = Search::new(&square).policy(policy).unwrap().max_nodes(8000);
            let Some(found) = search.first().finished() else { return false };
            let options = found.unwrap().state.options().to_vec();
            let items = options.iter().flat_map(|&option| square.primary_items(option as usize));
            assert_eq!((options.len(), BTreeSet::from_iter(items).len()), (370, 3 * 370));
            true
        };
        (0..6).filter(solves).count()
    };
    assert!(solved("default") >= solved("default,order=fewest") + 3);
}

/// Dominoes on a board whose cells are numbered across its width.
fn dominoes(length: usize, width: usize) -> Cover {
    let cells = length * width;
    let mut builder = Cover::builder((0..cells).map(|cell| cell.to_string()), [""; 0]).unwrap();
    for cell in 0..cells {
        let beside = (cell % width + 1 < width).then_some(cell + 1);
        for other in beside.into_iter().chain(Some(cell + width).filter(|&other| other < cells)) {
            builder.option([cell.to_string(), other.to_string()]).unwrap();
        }
    }
    builder.build()
}

#[test]
fn a_chessboard_has_its_published_number_of_domino_tilings() {
    assert_eq!(Search::new(&dominoes(8, 8)).count().unwrap(), 12_988_816);
}

/// Its items are many enough for two levels of the tree of sizes.
#[test]
fn a_long_strip_has_a_fibonacci_number_of_tilings() {
    let one = tremaux::Count::from(1).to_biguint();
    let (mut shorter, mut tilings) = (one.clone(), one);
    for _ in 1..2500 {
        shorter += &tilings;
        std::mem::swap(&mut shorter, &mut tilings);
    }
    let strip = dominoes(2500, 2);
    for policy in ["default", "memo", "forced,order=fewest,memo"] {
        let mut search = Search::new(&strip).policy(policy).unwrap().max_nodes(100_000);
        assert_eq!(search.count().unwrap().to_biguint(), tilings, "{policy}");
    }
}

#[test]
fn a_long_problem_is_swept_however_its_items_are_listed() {
    let count = |problem| Search::owning(problem).max_nodes(20_000).count().unwrap();
    assert_eq!(count(dominoes(4, 100)), count(dominoes(100, 4)));
}

/// Most items have only an option of their own. The few pairs reach across several words of a key.
#[test]
fn options_that_reach_far_ahead_are_counted_alike_with_and_without_rules() {
    for seed in 0..20 {
        let mut dice = Dice::new(seed);
        let mut builder = Cover::builder((0..300).map(|item| item.to_string()), [""; 0]).unwrap();
        let paired: Vec<_> = (0..10).map(|tenth| 30 * tenth + dice.below(30)).collect();
        for item in (0..300).filter(|item| !paired.contains(item) || dice.chance(0.6)) {
            builder.option([item.to_string()]).unwrap();
        }
        for _ in 0..16 {
            let first = dice.below(10);
            let second = (first + 1 + dice.below(9)) % 10;
            builder.option([paired[first].to_string(), paired[second].to_string()]).unwrap();
        }
        let problem = builder.build();
        let count = |policy| Search::new(&problem).policy(policy).unwrap().count().unwrap();
        let expected = count("none");
        for policy in ["memo", "default,memo", "bare,order=sweep,memo", "forced,order=fewest"] {
            assert_eq!(count(policy), expected, "{seed} {policy}");
        }
    }
}

/// Each cell of a row takes one of three colours, and neighbours differ.
#[test]
fn a_sweep_forgets_the_secondary_items_behind_it() {
    let (cells, borders) =
        ((0..50).map(|at| format!("c{at}")), (0..=50).map(|at| format!("b{at}")));
    let mut builder = Cover::builder(cells, borders).unwrap();
    for (at, left, step) in (0..300).map(|index| (index / 6, index % 3, index % 2 + 1)) {
        let right = (left + step) % 3;
        builder
            .option([format!("c{at}"), format!("b{at}:{left}"), format!("b{}:{right}", at + 1)])
            .unwrap();
    }
    assert_eq!(Search::owning(builder.build()).max_nodes(5000).count().unwrap(), 3 << 50);
}

/// The items `a`, `b` and `c` each have enough options to be closed as a crowd.
#[test]
fn crowded_items_agree_with_counting_by_hand() {
    let mut builder = Cover::builder(["a", "b", "c"], (0..120).map(|at| format!("x{at}"))).unwrap();
    for (at, item) in (0..65).flat_map(|at| ["a", "b"].map(|item| (at, item))) {
        builder.option([item, &format!("x{at}")]).unwrap();
    }
    (0..70).try_for_each(|_| builder.option(["b", "c"])).unwrap();
    builder.option(["c"]).unwrap();
    let problem = builder.build();
    for policy in ["default", "none", "bare,order=fewest", "order=shuffled,memo"] {
        let count = Search::new(&problem).policy(policy).unwrap().count().unwrap();
        assert_eq!(count, 65 * 64 + 65 * 70, "{policy}");
    }

    let mut state = problem.root();
    let mark = state.mark();
    problem.apply(&mut state, 0);
    state.rewind(&mark);
    assert!(state.is_open(2) && state.open_options(&problem, 0).count() == 65);
    assert_eq!((state.options_left(0), state.tightest_item()), (Some(65), Some(0)));
}

#[test]
fn a_large_sparse_problem_is_covered_exactly() {
    let problem = dominoes(300, 200);
    let found = Search::new(&problem).max_nodes(100_000).best().unwrap().unwrap();
    let text = problem.solution(&found.state, &found.moves);
    let mut cells: Vec<usize> =
        text.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    cells.sort();
    assert!(cells.into_iter().eq(0..60_000));
}

#[test]
fn the_sample_has_two_word_squares() {
    let problem = read(include_str!("../samples/cover.txt"));
    let squares = Search::new(&problem).solutions().map(Result::unwrap);
    let texts: Vec<_> = squares.map(|found| problem.solution(&found.state, &found.moves)).collect();
    assert_eq!(texts.len(), 2);
    assert_eq!(
        texts[0],
        "1: top nw:a ne:t\n4: bottom sw:n se:o\n7: left nw:a sw:n\n10: right ne:t se:o"
    );
}

#[test]
fn the_forms_of_real_files_read_alike() {
    for text in [
        "a b | x\nx\na x:red\nb x:blue\nb x:red\n",
        "\u{feff}|A title\r\n\r\n  a\tb|x\r\nx\r\n | a comment\r\na\u{a0}x:red\r\nx:blue b\r\nx:red b",
        "// A title\na b | x // the items\nx\n//a\na x:red //first\nb x:blue\nb x:red // | b",
    ] {
        let problem = read(text);
        assert_eq!(problem.answer(Search::new(&problem).best().unwrap().as_ref()), "2 4");
    }
}

#[test]
fn bad_input_names_its_cause() {
    for (text, cause) in [
        ("| nothing else\n", "no line of items"),
        ("My problem\na b\na\nb\n", "a title must start with `|`"),
        ("A 2|C\nA C\nC\n", "`2|C` is an item with a multiplicity"),
        ("2:3|C A | x\nA C\n", "`2:3|C` is an item with a multiplicity"),
        ("a //b\na //b\n", "`//b` may be an item or a comment"),
        ("a b a\n", "`a` names two items"),
        ("a | x | y\n", "`|` cannot name an item"),
        ("a b\na\nb c\n", "line 3, case 1: `c` is not an item"),
        ("a | x\na:red\n", "gives a colour to a primary item"),
        ("a | x\na x:\n", "has no colour"),
        ("a | x\nx:red a x:blue\n", "`x` is in the option twice"),
    ] {
        let error = Cover::parse_all(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?} gave {error}");
    }
}

#[test]
fn only_comments_may_be_in_another_encoding() {
    let read = |bytes: &'static [u8]| Input::new("text", bytes).next_case::<Cover>();
    assert!(read(b"| caf\xe9\na b // caf\xe9\n// \xe9\na b // \xe8").is_ok());
    let error = read(b"a b | x\na x:\xe9\nb x:\xe8").unwrap_err();
    assert!(error.line == 2 && error.cause.contains("UTF-8"), "{error}");
}

#[test]
fn a_refused_option_leaves_the_problem_as_it_was() {
    let mut builder = Cover::builder(["a", "b"], ["x"]).unwrap();
    assert!(builder.option(["a", "x:red", "c"]).is_err());
    builder.option(["b", "a"]).unwrap();
    let problem = builder.build();
    assert_eq!((problem.option_count(), problem.option_text(0)), (1, "b a"));
    assert_eq!(Search::new(&problem).count().unwrap(), 1);
}
