//! The bundled queens, against every permutation.

use tremaux::{Input, Plugin, Search};
use tremaux_problems::queens::Queens;

/// The peaceful ones among all ways to put one queen in each row, in rising order.
fn by_brute_force(size: u32) -> Vec<String> {
    let boards = (0..size.pow(size))
        .map(|code| (0..size).rev().map(|row| code / size.pow(row) % size + 1).collect::<Vec<_>>());
    let is_peaceful = |columns: &Vec<u32>| {
        (0..columns.len()).all(|row| {
            (0..row).all(|above| {
                ![0, (row - above) as u32].contains(&columns[row].abs_diff(columns[above]))
            })
        })
    };
    boards
        .filter(is_peaceful)
        .map(|columns| columns.iter().map(u32::to_string).collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn every_policy_finds_what_brute_force_does() {
    for size in 1..=7 {
        let (board, expected) = (Queens::new(size).unwrap(), by_brute_force(size));
        for policy in ["none", "default", "all,memo"] {
            let search = || Search::new(&board).policy(policy).unwrap();
            let text =
                |found: tremaux::Solution<Queens>| board.solution(&found.state, &found.moves);
            assert_eq!(
                search().solutions().map(|found| text(found.unwrap())).collect::<Vec<_>>(),
                expected
            );
            assert_eq!(search().first().unwrap().map(text).as_ref(), expected.first());
        }
    }
}

#[test]
fn size_14_has_the_known_tree() {
    let mut search = Search::owning(Queens::new(14).unwrap()).policy("none").unwrap();
    assert_eq!((search.count().unwrap().to_u64(), search.nodes()), (Some(365_596), 27_358_553));
}

#[test]
fn every_size_is_solved_within_a_few_restarts() {
    for size in 4..=64 {
        let found = Search::owning(Queens::new(size).unwrap()).max_nodes(50_000).first();
        let squares = found.unwrap().unwrap().moves;
        let columns: Vec<_> = squares.iter().map(|square| square.trailing_zeros()).collect();
        let is_safe = |row: usize, above: usize| {
            ![0, (row - above) as u32].contains(&columns[row].abs_diff(columns[above]))
        };
        assert!(columns.len() == size as usize && columns.iter().all(|&column| column < size));
        assert!((0..columns.len()).all(|row| (0..row).all(|above| is_safe(row, above))));
    }
}

#[test]
fn a_title_may_be_in_any_encoding_but_a_size_is_never_taken_for_one() {
    let first_count = |bytes: &[u8]| {
        let board = Input::new("file", bytes).next_case::<Queens>().ok()??;
        Search::owning(board).count().unwrap().to_u64()
    };
    // GBK three times, Latin-1 and Shift JIS.
    for title in [
        &b"\xbb\xca\xba\xf3"[..],
        b"\xd1\xf9\xc0\xfd 1",
        b"\xcc\xe2",
        b"\xc9checs",
        b"\x96\xe2\x91\xe8",
    ] {
        assert_eq!(first_count(&[title, b"\n6\n"].concat()), Some(4), "{title:?}");
    }
    for size in [&b"\xa08"[..], b"\xa1\xa18", "８".as_bytes()] {
        assert_eq!(first_count(&[size, b"\n6\n"].concat()), None, "{size:?}");
    }
}

#[test]
fn passes_check() {
    tremaux::check::assert_sound::<Queens>();
}
