//! Sudoku against a brute-force solver, on grids known to be hard, and in the forms of real files.

use tremaux::{Case, Dice, Input, Plugin, Search};
use tremaux_problems::sudoku::Sudoku;

const LINE: &str =
    "...39.82.82.....4.........7....2.76.65.7...9.9...53...3.8....1...6..9.7.2.....4.9";
const RULES: [&str; 6] = ["naked", "hidden", "locked", "sweep", "subsets", "memo"];

/// The puzzles in `text`, once it is shown that each one's own text gives the same.
fn puzzles(text: &str) -> Vec<Sudoku> {
    let cases = Case::<Sudoku>::parse_all(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    for case in &cases {
        assert_eq!(Sudoku::parse_all(&case.text), Ok(vec![case.problem.clone()]), "{text}");
    }
    cases.into_iter().map(|case| case.problem).collect()
}

fn puzzle(text: &str) -> Sudoku {
    let mut cases = puzzles(text);
    assert_eq!(cases.len(), 1, "{text}");
    cases.remove(0)
}

fn fits(cells: &[u8; 81], cell: usize) -> bool {
    let sees = |a: usize, b: usize| {
        a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3)
    };
    (0..81).all(|other| other == cell || cells[other] != cells[cell] || !sees(cell, other))
}

/// Every solution, in rising order.
fn brute_force(mut cells: [u8; 81], cell: usize) -> Vec<[u8; 81]> {
    if cell == 81 {
        return vec![cells];
    }
    let digits = if cells[cell] == 0 { 1..=9 } else { cells[cell]..=cells[cell] };
    digits
        .flat_map(|digit| {
            cells[cell] = digit;
            if fits(&cells, cell) { brute_force(cells, cell + 1) } else { Vec::new() }
        })
        .collect()
}

fn random_policy(dice: &mut Dice) -> String {
    let mut terms: Vec<_> = RULES.into_iter().filter(|_| dice.chance(0.4)).collect();
    dice.shuffle(&mut terms);
    terms.push(["order=fewest", "order=linked", "order=reading", "order=shuffled"][dice.below(4)]);
    terms.join(",")
}

#[test]
fn every_task_agrees_with_brute_force_under_random_policies() {
    let mut dice = Dice::new(1);
    let mut seen = [0; 3];
    for _ in 0..150 {
        let mut cells = *puzzle(&Sudoku::generate(dice.between(0, 40), &mut dice)).givens();
        (0..dice.below(24)).for_each(|_| cells[dice.below(81)] = 0);
        if dice.chance(0.3) {
            cells[dice.below(81)] = dice.between(1, 9) as u8;
        }
        let (sudoku, expected) = (Sudoku::new(cells).unwrap(), brute_force(cells, 0));
        seen[expected.len().min(2)] += 1;
        for _ in 0..6 {
            let policy = random_policy(&mut dice);
            let search = || Search::new(&sudoku).policy(&policy).unwrap();
            let mut listed: Vec<_> =
                search().solutions().map(|found| found.unwrap().state.digits()).collect();
            listed.sort();
            assert_eq!(listed, expected, "{policy} on {cells:?}");
            assert_eq!(search().count().unwrap(), expected.len() as u64);
            assert_eq!(search().count_up_to(2).unwrap(), expected.len().min(2) as u64);
            let first = search().first().unwrap().map(|found| found.state.digits());
            assert!(first.map_or(expected.is_empty(), |digits| expected.contains(&digits)));
        }
    }
    assert!(seen.iter().all(|&cases| cases >= 10), "none, one, several: {seen:?}");
}

#[test]
fn sweep_gives_the_tree_of_its_three_parts() {
    let mut dice = Dice::new(2);
    for _ in 0..100 {
        let sudoku = puzzle(&Sudoku::generate(dice.between(54, 68), &mut dice));
        let [fused, apart] = ["sweep", "naked,hidden,locked"].map(|policy| {
            let mut search = Search::new(&sudoku).policy(policy).unwrap();
            (search.count_up_to(50).unwrap(), search.nodes())
        });
        assert_eq!(fused, apart, "{sudoku:?}");
    }
}

#[test]
fn clashing_givens_end_the_search_at_the_root() {
    // The same row, column and box, far from where any order starts.
    for (a, b) in [(72, 80), (44, 80), (70, 80), (0, 10)] {
        let mut cells = [0; 81];
        (cells[a], cells[b]) = (5, 5);
        let sudoku = Sudoku::new(cells).unwrap();
        for policy in RULES.into_iter().chain(["none", "order=reading", "order=shuffled"]) {
            let mut search = Search::new(&sudoku).policy(policy).unwrap().max_nodes(1);
            assert_eq!(search.count().unwrap(), 0, "{policy}");
        }
    }
}

#[test]
fn sparse_grids_take_few_nodes() {
    // The first two are Peter Norvig's, and well known for stalling solvers. The next three came from
    // hill climbing on the nodes that `sweep` alone needs.
    for (line, solutions) in [
        (".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........", 0),
        (".....6....59.....82....8....45........3........6..3.54...325..6..................", 2),
        (".....5........8.......3..4.....1.5...597.....78.9................78..............", 0),
        ("..2.......6...........391....................6........3........1.........2...54..", 2),
        ("......52.......1...36.........46...26.....3.....92..........6...........1........", 2),
        (&".".repeat(81), 2),
    ] {
        let count = Search::owning(puzzle(line)).max_nodes(200).count_up_to(2);
        assert_eq!(count.finished(), Some(solutions.into()), "{line}");
    }
}

#[test]
fn generated_puzzles_have_the_blanks_asked_for_and_one_solution_while_they_can() {
    for size in [0, 1, 30, 50, 70, 81] {
        let line = Sudoku::generate(size, &mut Dice::new(3));
        assert_eq!(line.matches('.').count(), size);
        let count = Search::owning(puzzle(&line)).count_up_to(2).unwrap();
        assert_eq!(count, if size <= 50 { 1 } else { 2 });
    }
}

fn chunks(text: &str, len: usize, between: &str) -> String {
    let pieces: Vec<_> = text.as_bytes().chunks(len).map(String::from_utf8_lossy).collect();
    pieces.join(between)
}

#[test]
fn reads_the_forms_of_real_files() {
    let expected = puzzle(LINE);
    let drawn = expected.draw(&tremaux::SearchProblem::root(&expected), &[]);
    let rows = chunks(LINE, 9, "\n");
    let spaced: Vec<_> = rows.lines().map(|row| chunks(row, 1, "\u{a0}")).collect();
    for form in [
        LINE.replace('.', "0"),
        LINE.replace('.', "_"),
        LINE.replace('.', "?"),
        LINE.replace('.', "x"),
        rows.replace('.', "*"),
        drawn.replace('.', "-"),
        format!("{LINE} - hard"),
        format!("id,puzzle,solution,clues\n1,{LINE},{},29", "123456789".repeat(9)),
        format!("0000183b305c {}  1.2", LINE.replace('.', "0")),
        format!("{{\"puzzle\": \"{LINE}\"}}"),
        format!("{drawn}\n Simple Sudoku\n  Version 4.2n\nI011"),
        format!(
            "#AA. Setter\n[Puzzle]\n{rows}\n[State]\n{}\n[PencilMarks]\n,12,,,3",
            rows.replace('.', "1")
        ),
        LINE.replace("...", "…"),
        format!("# from a forum\r\n#\n  {LINE}  \r\n# no more"),
        format!("{LINE} 11.9/1.2/1.2 by someone"),
        format!("{LINE}:1:{}", "123456789".repeat(9)),
        format!("puzzle,solution\n{LINE},{}", "123456789".repeat(9)),
        format!("{LINE}\t7"),
        chunks(LINE, 1, " "),
        chunks(LINE, 9, " "),
        format!("Grid 01\n{}", rows.replace('.', "0")),
        format!("Puzzle 12 of 2024-01-05\n{}", rows.replace('\n', "\r\n\r\n")),
        spaced.join("\n"),
        format!("*-----------*\n{drawn}\n*-----------*"),
        format!(".---.---.---.\n{}\n'---'---'---'", drawn.replace('|', "│").replace('-', "─")),
    ] {
        assert_eq!(puzzle(&form), expected, "{form}");
        let twice = puzzles(&format!("{form}\n{form}\n"));
        assert_eq!(twice, vec![expected.clone(); 2], "{form}");
    }
    assert_eq!(puzzle(&format!("1\n{rows}\nend")), expected);
    assert_eq!(Sudoku::parse_all(&format!("{LINE} {LINE}")).unwrap().len(), 2);
}

fn solution() -> String {
    let sudoku = puzzle(LINE);
    sudoku.answer(Search::new(&sudoku).best().unwrap().as_ref())
}

/// Tables with the puzzle `P` and its solution `S`, as a header and a row.
const TABLES: [(&str, &str); 11] = [
    ("id,puzzle,solution\n", "1,P,S"),
    ("quizzes,solutions\n", "P,S"),
    ("solution,puzzle\n", "S,P"),
    ("\"by\";\"Puzzle\";\"Solution\"\n", "\"A; B\";\"P\";\"S\""),
    ("name,puzzle\n", "hard,P"),
    ("", "S,P"),
    ("", "P\tS"),
    ("", "P:1:S"),
    ("", "7 P S"),
    ("", "P S"),
    ("", "{\"puzzle\": \"P\", \"solution\": \"S\"}"),
];

fn table_row(pattern: &str, puzzle: &str) -> String {
    let part = |c| match c {
        'P' => puzzle.into(),
        'S' => solution(),
        _ => String::from(c),
    };
    pattern.chars().map(part).chain(["\n".into()]).collect()
}

#[test]
fn each_row_of_a_table_is_one_puzzle_and_reads_alike_in_a_job() {
    for (header, pattern) in TABLES {
        let text = [header, &table_row(pattern, LINE), &table_row(pattern, &solution())].concat();
        let expected = [puzzle(LINE), puzzle(&solution())];
        assert_eq!(Sudoku::parse_all(&text).unwrap(), expected, "{text}");
        for (case, expected) in Case::<Sudoku>::parse_all(&text).unwrap().iter().zip(expected) {
            assert_eq!(puzzle(&case.text), expected, "{text}");
        }
    }
}

#[test]
fn no_solution_stands_in_for_a_lost_puzzle() {
    for (header, pattern) in TABLES {
        for lost in ["", &LINE[..60], &LINE[..80], "3.00E+80", "#VALUE!", "n/a"] {
            let (good, bad) = (table_row(pattern, LINE), table_row(pattern, lost));
            let text = [header, &good, &bad, &good].concat();
            let error = Sudoku::parse_all(&text).expect_err(&text);
            assert_eq!((error.case, error.line), (2, 2 + header.lines().count() as u64), "{text}");
            // Nothing shows that a grid by itself on the first line is part of a table.
            if bad.trim() != solution() {
                let text = [header, &bad, &good].concat();
                assert_eq!(Sudoku::parse_all(&text).expect_err(&text).case, 1, "{text}");
            }
        }
    }
}

#[test]
fn the_setting_chooses_between_columns() {
    let other = LINE.replacen('3', ".", 1);
    assert_eq!(puzzle(&format!("column 3\nab,{LINE},{other}")), puzzle(&other));
    assert_eq!(puzzle(&format!("column 2\npuzzle,state\n{LINE},{other}")), puzzle(&other));
    assert_eq!(puzzle(&format!("puzzle,state\n{LINE},{other}")), puzzle(LINE));
}

#[test]
fn placed_digits_of_hodoku_are_cells() {
    let placed = LINE.replace('7', "+7");
    for form in [format!(":0000:x:{placed}:111 211::"), placed] {
        assert_eq!(puzzle(&form), puzzle(LINE), "{form}");
    }
}

#[test]
fn pencil_marks_are_refused_by_name() {
    let root = tremaux::SearchProblem::root(&puzzle(LINE));
    let candidates = |cell| root.candidates(cell).map(|digit| digit.to_string()).collect();
    let lists: Vec<String> = (0..81).map(candidates).collect();
    let in_place =
        |list: &String| ('1'..='9').map(|c| if list.contains(c) { c } else { '.' }).collect();
    let places: Vec<String> = lists.iter().map(in_place).collect();
    let rows =
        |cells: &[String], between| cells.chunks(9).map(|row| row.join(between) + "\n").collect();
    for form in [
        rows(&places, ""),
        rows(&places, " "),
        places.concat(),
        rows(&lists, " | "),
        rows(&lists, ","),
        lists.join(" "),
    ] {
        let error = Sudoku::parse_all(&form).expect_err(&form);
        assert!(error.cause.contains("pencil marks") && error.case == 1, "{form}{error}");
    }
}

#[test]
fn a_row_of_blanks_is_told_from_a_border() {
    for blank_row in [0, 3, 4, 8] {
        let mut line = LINE.to_owned();
        line.replace_range(9 * blank_row..9 * blank_row + 9, ".........");
        let (expected, rows) = (puzzle(&line), chunks(&line, 9, "\n"));
        let columns = |between| {
            let rows: Vec<_> = rows.lines().map(|row| chunks(row, 1, between)).collect();
            rows.join("\n").replace('.', "")
        };
        for form in [
            columns(","),
            columns(";"),
            columns(",").lines().map(|row| format!("{row},\n")).collect(),
            columns(",").replace('7', "7.0"),
            columns("\t"),
            rows.replace('.', "-"),
            rows.replace('.', "*"),
            format!("---------\n{}\n---------", chunks(&rows, 30, "---------\n")),
        ] {
            assert_eq!(
                puzzles(&format!("One\n{form}\nTwo\n{form}\n")),
                vec![expected.clone(); 2],
                "{form}"
            );
        }
        if blank_row == 4 {
            assert_eq!(
                puzzle(&format!("Title,,,,,,,,\n,,,,,,,,\n{}\nBy me", columns(","))),
                expected
            );
            let bordered = chunks(&rows, 30, "---------\n").replace('.', "-");
            assert!(Sudoku::parse_all(&bordered).unwrap_err().cause.contains("border or a row"));
        }
    }
}

#[test]
fn titles_and_comments_may_be_in_any_encoding() {
    let text = [b"\xca\xfd\xb6\xc0\n# \xe9\n", LINE.as_bytes(), b" caf\xe9\n\x8539.82."].concat();
    let mut input = Input::new("text", &text[..]);
    assert_eq!(input.next_case(), Ok(Some(puzzle(LINE))));
    assert!(input.next_case::<Sudoku>().unwrap_err().cause.contains("UTF-8"));
}

#[test]
fn bad_input_names_its_line_and_cause() {
    let rows = chunks(LINE, 9, "\n");
    for (text, line, cause) in [
        (LINE[1..].to_owned(), 2, "has 80 cells"),
        (format!("{LINE}5"), 2, "has 82 cells"),
        (format!("{} 1", chunks(&LINE[1..], 9, " ")), 2, "uneven groups"),
        (chunks(&format!("{LINE}5"), 1, " "), 2, "has 82 cells"),
        (LINE.replacen('3', "e", 1), 2, "unknown cell `e` after 3 cells"),
        (LINE.replace('.', "o"), 2, "unknown cell `o` after 0 cells"),
        (format!("ab,{},{}", &LINE[1..], "123456789".repeat(9)), 2, "puzzle that is lost"),
        (format!("ab,{LINE},{LINE}"), 2, "two fields"),
        (",,,1,,,,4".to_owned(), 2, "8 columns"),
        (rows.replacen("82.....4.", "82....4.", 1), 3, "row 2 has 8 cells"),
        (rows[..49].to_owned(), 6, "cut off after 5 of its 9 rows"),
        (format!("{}\nGrid 02\n{rows}", &rows[..79]), 10, "cut off after 8"),
        (format!("{}\n{LINE}", &rows[..79]), 10, "cut off after 8"),
        ("Grid 02".to_owned(), 2, "no puzzle follows `Grid 02`"),
    ] {
        let error = Sudoku::parse_all(&format!("{LINE}\n{text}")).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
        assert_eq!((error.case, error.line), (2, line), "{error}");
    }
    assert!(Sudoku::parse_all("# nothing but a comment").is_err());
    assert_eq!(Sudoku::new([10; 81]), None);
}

#[test]
fn the_sample_has_the_solutions_that_it_says() {
    let cases = Sudoku::parse_all(include_str!("../samples/sudoku.txt")).unwrap();
    let counts: Vec<_> =
        cases.iter().map(|case| Search::new(case).count_up_to(2).unwrap()).collect();
    assert_eq!(counts, [1, 1, 2, 0]);
}

#[test]
fn passes_check() {
    tremaux::check::assert_sound::<Sudoku>();
}
