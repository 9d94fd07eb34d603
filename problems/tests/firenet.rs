//! Fire Net against brute force over the cells, and its file format.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use tremaux::check::Check;
use tremaux::{Count, Dice, Plugin, Search};
use tremaux_problems::firenet::FireNet;

type Grid = Vec<Vec<u8>>;

fn board(grid: &Grid) -> FireNet {
    FireNet::new(grid.len(), grid[0].len(), |y, x| grid[y][x] == b'X').unwrap()
}

/// Whether a blockhouse to the left or above sees the cell.
fn is_seen(grid: &Grid, y: usize, x: usize) -> bool {
    let left = (0..x).rev().map(|x| grid[y][x]).find(|&cell| cell != b'.');
    let above = (0..y).rev().map(|y| grid[y][x]).find(|&cell| cell != b'.');
    left == Some(b'O') || above == Some(b'O')
}

fn blockhouses(text: &str) -> i64 {
    text.matches('O').count() as i64
}

/// Every best placement, sorted.
fn brute_force(grid: &Grid) -> Vec<String> {
    let mut placements = vec![grid.clone()];
    for (y, x) in (0..grid.len()).flat_map(|y| (0..grid[0].len()).map(move |x| (y, x))) {
        for index in 0..placements.len() {
            if grid[y][x] == b'.' && !is_seen(&placements[index], y, x) {
                placements.push(placements[index].clone());
                placements[index][y][x] = b'O';
            }
        }
    }
    let mut texts: Vec<_> =
        placements.iter().map(|grid| String::from_utf8(grid.join(&b'\n')).unwrap()).collect();
    let most = texts.iter().map(|text| blockhouses(text)).max();
    texts.retain(|text| Some(blockhouses(text)) == most);
    texts.sort();
    texts
}

/// The size of a largest matching by Kuhn's method, with a segment named after its first cell.
fn kuhn(grid: &Grid) -> i64 {
    type Cell = (usize, usize);
    type Owners = std::collections::HashMap<Cell, Cell>;
    fn seat(grid: &Grid, row: Cell, owners: &mut Owners, seen: &mut Vec<Cell>) -> bool {
        (row.1..grid[0].len()).take_while(|&x| grid[row.0][x] != b'X').any(|x| {
            let column = ((0..=row.0).rev().take_while(|&y| grid[y][x] != b'X').last().unwrap(), x);
            !seen.contains(&column) && {
                seen.push(column);
                let owner = owners.get(&column).copied();
                owner.is_none_or(|owner| seat(grid, owner, owners, seen)) && {
                    owners.insert(column, row);
                    true
                }
            }
        })
    }
    let mut owners = Owners::new();
    for (y, row) in grid.iter().enumerate() {
        for x in (0..row.len()).filter(|&x| x == 0 || row[x - 1] == b'X') {
            seat(grid, (y, x), &mut owners, &mut Vec::new());
        }
    }
    owners.len() as i64
}

fn random_grid(height: usize, width: usize, walls: f64, seed: u64) -> Grid {
    let mut dice = Dice::new(seed);
    let row = |_| (0..width).map(|_| if dice.chance(walls) { b'X' } else { b'.' }).collect();
    (0..height).map(row).collect()
}

fn policies() -> impl Strategy<Value = String> {
    let terms = vec![
        "rows",
        "columns",
        "matching",
        "settled",
        "follow",
        "shares",
        "large=0",
        "memo",
        "order=matched",
        "order=narrow,plan-above=0",
    ];
    let last = ["strategy=dfs", "strategy=ida", "strategy=lds", "order=shuffled", "default"];
    (subsequence(terms, 0..=10).prop_shuffle(), select(last.to_vec()))
        .prop_map(|(terms, last)| [&terms[..], &[last]].concat().join(","))
}

#[test]
fn keeps_the_contract() {
    Check::<FireNet> { instances: Some(20), ..Check::default() }.generated().assert_sound();
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1045),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The margin of walls moves the streets across the end of the first word of a line.
    #[test]
    fn every_task_agrees_with_brute_force(
        (height, width) in (1..=4usize, 1..=5usize),
        walls in 0.0..0.6,
        margin in select(vec![0, 0, 9, 62, 126]),
        seed: u64,
        policy in policies(),
    ) {
        let mut grid = random_grid(height, width, walls, seed);
        grid.iter_mut().for_each(|row| drop(row.splice(0..0, vec![b'X'; margin])));
        let (board, expected) = (board(&grid), brute_force(&grid));
        let search = || Search::new(&board).policy(&policy).unwrap().seed(seed);

        let best = search().best().unwrap().unwrap();
        prop_assert_eq!(best.score, blockhouses(&expected[0]));
        prop_assert!(expected.contains(&board.solution(&best.state, &best.moves)));
        prop_assert_eq!(search().count().unwrap(), expected.len() as u64);
        let found = search().solutions().map(Result::unwrap);
        let mut listed: Vec<_> = found.map(|one| board.solution(&one.state, &one.moves)).collect();
        listed.sort();
        prop_assert_eq!(listed, expected);
    }
}

#[test]
fn larger_boards_get_a_legal_placement_as_large_as_kuhns_matching() {
    for seed in 0..24 {
        let grid = random_grid(20 + seed, 150 - 5 * seed, seed as f64 / 40.0, seed as u64);
        let rows = String::from_utf8(grid.join(&b'\n')).unwrap();
        let text = format!("{} {}\n{rows}", grid.len(), grid[0].len());
        let (board, most) = (FireNet::parse_all(&text).unwrap().remove(0), kuhn(&grid));
        for policy in ["default", "default,-follow", "matching,strategy=ida"] {
            let best = Search::new(&board).policy(policy).unwrap().best().unwrap().unwrap();
            let text = board.solution(&best.state, &best.moves);
            assert_eq!((best.score, blockhouses(&text)), (most, most));
            let placed: Grid = text.lines().map(Vec::from).collect();
            for (y, row) in placed.iter().enumerate() {
                for (x, &cell) in row.iter().enumerate() {
                    assert_eq!(cell == b'X', grid[y][x] == b'X');
                    assert!(cell != b'O' || !is_seen(&placed, y, x));
                }
            }
        }
    }
}

#[test]
fn a_large_board_is_proved_without_backing_up() {
    let board = board(&random_grid(300, 300, 0.25, 1));
    let segments = board.row_segments().len() as u64;
    assert!(Search::new(&board).max_nodes(segments + 2).best().unwrap().is_some());
}

#[test]
fn a_search_can_stop_while_a_large_boards_matching_is_found() {
    let grid = random_grid(400, 400, 0.05, 1);
    let (board, fresh) = (board(&grid), board(&grid));
    let best = Search::new(&self::board(&grid)).best().unwrap().unwrap();

    let mut search = Search::new(&board).time_limit(Duration::ZERO);
    let mut stops = 0;
    while search.best().finished().is_none() && search.nodes() == 0 {
        stops += 1;
    }
    assert!(stops > 10, "{stops}");
    let mut rest = Search::new(&fresh).resume(search.frontier().unwrap()).unwrap();
    assert_eq!(rest.best().unwrap().unwrap().state.steps(), best.state.steps());
}

fn transposed(grid: &Grid) -> Grid {
    (0..grid[0].len()).map(|x| grid.iter().map(|row| row[x]).collect()).collect()
}

fn count_within(grid: &Grid, policy: &str, nodes: u64) -> Count {
    Search::new(&board(grid)).policy(policy).unwrap().max_nodes(nodes).count().unwrap()
}

#[test]
fn planned_counts_equal_those_row_by_row() {
    for seed in 0..12 {
        let grid = random_grid(14, 9 + seed % 4, 0.15 + seed as f64 / 40.0, seed as u64);
        let by_rows = count_within(&grid, "matching,memo", 200_000);
        assert_eq!(count_within(&grid, "default", 200_000), by_rows, "{seed}");
    }
}

#[test]
fn each_district_is_counted_along_its_own_length() {
    let tall = random_grid(60, 4, 0.15, 3);
    let (wide, each) = (transposed(&tall), count_within(&tall, "matching,memo", 5_000));
    assert_eq!(count_within(&wide, "default", 5_000), each);

    let mut both = vec![vec![b'X'; 65]; 65];
    for (y, x) in (0..60).flat_map(|y| (0..4).map(move |x| (y, x))) {
        (both[y + 5][x], both[x][y + 5]) = (tall[y][x], tall[y][x]);
    }
    let each: u128 = each.to_string().parse().unwrap();
    assert_eq!(count_within(&both, "default", 10_000).to_string(), (each * each).to_string());
}

fn count(board: Option<FireNet>) -> String {
    Search::new(&board.unwrap()).max_nodes(1_000_000).count().unwrap().to_string()
}

#[test]
fn an_empty_board_has_factorially_many_best_placements() {
    assert_eq!(count(FireNet::new(14, 14, |_, _| false)), "87178291200");
}

#[test]
fn walled_off_pairs_multiply() {
    let two_to_the_150 = "1427247692705959881058285969449495136382746624";
    assert_eq!(count(FireNet::new(1, 450, |_, x| x % 3 == 2)), two_to_the_150);
    assert_eq!(count(FireNet::new(2, 300, |_, x| x % 2 == 1)), two_to_the_150);
    assert_eq!(count(FireNet::new(30, 30, |y, x| y % 3 == 2 || x % 2 == 1)), two_to_the_150);
}

fn answers(text: &str) -> Vec<String> {
    let answer = |board: &FireNet| board.answer(Search::new(board).best().unwrap().as_ref());
    FireNet::parse_all(text).unwrap().iter().map(answer).collect()
}

#[test]
fn the_sample_is_solved() {
    assert_eq!(answers(include_str!("../samples/firenet.txt")), ["5", "4", "0", "11"]);
}

#[test]
fn typed_and_pasted_forms_read_alike() {
    for text in [
        "3\n...\n.X.\n...\n1\n.\n0\n",
        "\u{feff}Sample Input\r\n3\r\n\r\n ... \r\n\r\n.x.\r\n…\r\n1\r\n.",
        "3\n. . .\n.\u{a0}X\u{a0}.\n. . .\n1\n.\n0\nSample Output\n",
        "3 ... .X. ... 1 . 0",
        "3 3\n...\n.X.\n...\n1 2\n..\n",
    ] {
        assert_eq!(answers(text), ["4", "1"], "{text:?}");
    }
}

#[test]
fn bad_input_names_its_cause() {
    for (text, cause) in [
        ("1\n.\n2\n..\n...\n", "line 5, case 2: row 2 has 3 cells"),
        ("2\n.#\n..\n", "unknown cell `#`"),
        ("3\n...\n...\n0\n", "cut off after 2 of its 3 rows"),
        ("5000\n", "too large"),
        ("-4\n", "the board size must be"),
        ("2 0\n", "the width must be"),
    ] {
        let error = FireNet::parse_all(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?} gave {error}");
    }
}
