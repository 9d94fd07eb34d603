//! The memo: exact at any size, and within its cap.

use num_bigint::BigUint;
use tremaux::{Buffer, Key, Listed, Search, SearchProblem};

/// Monotone paths across a square grid, with a key padded to this many words.
pub struct Lattice(pub u32, pub usize);

impl SearchProblem for Lattice {
    type State = [u32; 2];
    type Move = usize;
    type Moves = Listed;

    fn root(&self) -> [u32; 2] {
        [0, 0]
    }

    fn moves(&self, at: &[u32; 2], buffer: Buffer<'_, usize>) -> Listed {
        buffer.filter(0..2, |axis| at[axis] < self.0)
    }

    fn apply(&self, at: &mut [u32; 2], axis: usize) {
        at[axis] += 1;
    }

    fn goal(&self, at: &[u32; 2]) -> bool {
        *at == [self.0; 2]
    }

    fn key(&self, at: &[u32; 2], key: &mut Key) {
        key.extend(&vec![7; self.1]);
        key.add(at);
    }
}

pub fn central_binomial(size: u32) -> BigUint {
    (1..=size).fold(1u32.into(), |product: BigUint, factor| product * (size + factor) / factor)
}

#[test]
fn one_line_of_key_gives_an_exact_count_past_any_machine_word() {
    let mut search = Search::owning(Lattice(150, 0));
    assert_eq!(search.count().unwrap().to_biguint(), central_binomial(150));
    assert!(search.nodes() < 50_000 && search.stats().memo.hits > 20_000);
}

#[test]
fn a_full_memo_evicts_and_stays_within_its_cap() {
    for (size, padding, cap) in
        [(11, 0, 4096), (14, 0, 9000), (60, 0, 60_000), (30, 20, 100_000), (9, 600, 4096)]
    {
        let mut search = Search::owning(Lattice(size, padding))
            .policy("memo,-levels")
            .unwrap()
            .memo_size(cap)
            .max_nodes(500);
        while search.count().stop().is_some() {
            assert!(search.stats().memo.bytes <= cap as u64);
        }
        assert_eq!(search.count().unwrap().to_biguint(), central_binomial(size));
        let memo = search.stats().memo;
        assert!(
            if padding * 8 > cap { memo.stores == 0 } else { memo.evictions > 0 && memo.hits > 0 },
            "{size}: {memo:?}"
        );
    }
}

#[test]
fn keys_that_differ_only_in_where_their_parts_end_are_different() {
    let key = |parts: (&str, &[u8])| {
        let mut key = Key::default();
        key.add(&parts);
        key
    };
    assert_ne!(key(("a", b"\0b")), key(("a\0", b"b")));
    assert_ne!(key(("a", b"")), key(("a\0", b"")));
    assert_eq!(key(("a", b"b")), key(("a", b"b")));
}
