//! Making a generated counterexample small.

use std::cell::RefCell;
use std::collections::HashMap;

use proptest::prelude::{Strategy, TestCaseError};
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

use crate::{Dice, Plugin};

/// How many of a generator's first rolls can be shrunk.
const ROLLS: usize = 384;
/// Fresh instances tried at each smaller size, as rolls seldom mean the same at another size.
const TRIES_PER_SIZE: usize = 150;
const SHRINK_MILLIS: u32 = 3000;

/// The rolls of a generator, with the way to lower them.
pub(super) type Rolls = Box<dyn ValueTree<Value = Vec<u16>>>;

pub(super) struct Generator {
    runner: TestRunner,
    seed: u64,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let config = Config {
            failure_persistence: None,
            rng_seed: RngSeed::Fixed(seed),
            max_shrink_iters: u32::MAX - 1,
            max_shrink_time: SHRINK_MILLIS,
            ..Config::default()
        };
        Self { runner: TestRunner::new(config), seed }
    }

    pub fn roll(&mut self) -> Rolls {
        let each = vec![0..=u16::MAX; ROLLS];
        Box::new(each.new_tree(&mut self.runner).expect("a range always gives a value"))
    }

    pub fn text<P: Plugin>(seed: u64, size: usize, rolls: Vec<u16>) -> String {
        // The first rolls seed those that cannot be shrunk, so that large instances differ throughout.
        let seed =
            rolls.iter().take(4).fold(seed, |seed, &roll| seed.rotate_left(16) ^ u64::from(roll));
        P::generate(size, &mut Dice::loaded(seed, rolls))
    }

    /// The smallest text found that `fails`, given the size and rolls of one that does.
    pub fn shrink<P: Plugin>(
        mut self,
        smallest: usize,
        size: usize,
        rolls: Rolls,
        fails: impl Fn(&str) -> bool,
    ) -> String {
        // Most rolls go unused, and lowering those gives a text that was tried already.
        let tried = RefCell::new(HashMap::new());
        let seed = self.seed;
        let fails = |size, rolls| {
            *tried
                .borrow_mut()
                .entry(Self::text::<P>(seed, size, rolls))
                .or_insert_with_key(|text| fails(text))
        };
        let smaller = (smallest..size)
            .flat_map(|size| std::iter::repeat_n(size, TRIES_PER_SIZE))
            .map(|size| (size, self.roll()))
            .find(|(size, rolls)| fails(*size, rolls.current()));
        let (size, rolls) = smaller.unwrap_or((size, rolls));
        let unshrunk = rolls.current();
        let shrunk = self.runner.run_one(rolls, |rolls| {
            if fails(size, rolls) { Err(TestCaseError::fail("fault")) } else { Ok(()) }
        });
        Self::text::<P>(
            seed,
            size,
            if let Err(TestError::Fail(_, rolls)) = shrunk { rolls } else { unshrunk },
        )
    }
}
