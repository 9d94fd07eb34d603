//! The memo: exact at any size, and within its cap.

use num_bigint::BigUint;
use proptest::prelude::*;
use tremaux::{Buffer, Count, Key, Listed, Search, SearchProblem};

use crate::seeded;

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
fn another_problem_has_the_memos_memory_and_none_of_its_entries() {
    let (large, small) = (Lattice(30, 0), Lattice(29, 0));
    let mut search = Search::new(&large).policy("memo,-levels").unwrap();
    assert_eq!(search.count().unwrap().to_biguint(), central_binomial(30));
    let bytes = search.stats().memo.bytes;
    search.set_problem(&small);
    assert_eq!(search.count().unwrap().to_biguint(), central_binomial(29));
    search.set_problem(Lattice(2, 0));
    assert_eq!(search.count().unwrap(), 6);
    assert!(bytes > 10_000 && search.stats().memo.bytes == bytes);
}

/// Numbers whose words are often all zeros or all ones, so that carries run far.
fn numbers() -> impl Strategy<Value = BigUint> {
    let word = prop_oneof![Just(0), Just(1), Just(u64::MAX), Just(u64::MAX), any::<u64>()];
    let number =
        |words: Vec<u64>| words.iter().fold(BigUint::ZERO, |high, &low| (high << 64) + low);
    prop::collection::vec(word, 0..5).prop_map(number)
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn counts_are_the_numbers_that_they_stand_for(left in numbers(), right in numbers(), word: u64) {
        let [first, second] = [&left, &right].map(|number| Count::from(number.clone()));
        let (sum, expected) = ([&first, &second].into_iter().sum::<Count>(), &left + &right);
        assert_eq!((sum.to_biguint(), sum.to_string()), (expected.clone(), expected.to_string()));
        assert_eq!(sum.to_u64(), u64::try_from(&expected).ok());
        assert_eq!(expected.to_string().parse(), Ok(sum));
        assert_eq!(first.cmp(&second), left.cmp(&right));
        assert_eq!(first.partial_cmp(&word), left.partial_cmp(&word.into()));
    }
}
