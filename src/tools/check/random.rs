//! Checking instances that are made at random, and making a counterexample small.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::examiner::{Examiner, TOTAL_NODES};
use super::fault::{Checked, Fault, FaultKind};
use super::report::Report;
use super::suites::Suite;
use crate::model::dice::Dice;
use crate::tools::erased::AnyProblem;
use crate::tools::plugin::{Input, InputError};

/// Unless told how many instances to try, it stops at this many, or after `TOTAL_NODES`.
pub(crate) const INSTANCES: usize = 400;
/// How many of a generator's first rolls can be shrunk.
const ROLLS: usize = 384;
/// Fresh instances tried at each smaller size, as rolls seldom mean the same at another size.
const TRIES_PER_SIZE: usize = 150;
const SHRINK_TIME: Duration = Duration::from_secs(3);

/// Which instances to make.
pub(crate) struct Sample {
    pub sizes: RangeInclusive<usize>,
    pub instances: Option<usize>,
    pub seed: u64,
}

/// Reads the next case.
type Parse<'a> = &'a dyn Fn(&mut Input<'_>) -> Result<Option<Box<dyn AnyProblem + 'a>>, InputError>;

/// What a generator or strategy made.
pub(super) struct Generated<'a> {
    /// Its text in a plugin's format.
    pub text: Option<String>,
    /// An error if that text cannot be read.
    pub problems: Result<Vec<Box<dyn AnyProblem + 'a>>, String>,
}

impl std::fmt::Debug for Generated<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.text.fmt(f)
    }
}

/// A random instance, with the way to simpler ones.
pub(super) type Tree<'a> = Box<dyn ValueTree<Value = Generated<'a>> + 'a>;
/// Makes one of the given size.
type NewTree<'f, 'a> = &'f dyn Fn(usize, &mut TestRunner) -> Result<Tree<'a>, String>;

/// Checks what a plugin generates. Its instances are shrunk by lowering the rolls of its dice.
pub(crate) fn check_generated(
    examiner: Examiner<'_>,
    sample: &Sample,
    generate: fn(usize, &mut Dice) -> String,
    parse: Parse<'_>,
) -> Report {
    let seed = sample.seed;
    check_random(examiner, sample, &|size, runner| {
        let rolls = vec![0..=u16::MAX; ROLLS].prop_map(move |rolls| {
            // The first rolls seed those that cannot be shrunk, so that large instances differ throughout.
            let mix = |seed: u64, &roll: &u16| seed.rotate_left(16) ^ u64::from(roll);
            let seed = rolls.iter().take(4).fold(seed, mix);
            let text = generate(size, &mut Dice::loaded(seed, rolls));
            let problems = parse_all(&text, parse)
                .map_err(|error| format!("`parse` refuses what `generate` wrote: {error}"));
            Generated { text: Some(text), problems }
        });
        Ok(Box::new(rolls.new_tree(runner).map_err(|reason| reason.to_string())?))
    })
}

fn parse_all<'a>(
    text: &str,
    parse: Parse<'a>,
) -> Result<Vec<Box<dyn AnyProblem + 'a>>, InputError> {
    let mut input = Input::new("text", text.as_bytes());
    std::iter::from_fn(|| parse(&mut input).transpose()).collect()
}

/// Checks instances of each size in turn, and shrinks the first that shows a fault.
pub(super) fn check_random(
    examiner: Examiner<'_>,
    sample: &Sample,
    new_tree: NewTree<'_, '_>,
) -> Report {
    let rng_seed = RngSeed::Fixed(sample.seed);
    let mut runner =
        TestRunner::new(Config { rng_seed, failure_persistence: None, ..Config::default() });
    let mut new_tree = |size| {
        new_tree(size, &mut runner).map_err(|reason| {
            Fault::new(FaultKind::Unreadable, format!("The strategy gives no value: {reason}"))
        })
    };
    let smallest = *sample.sizes.start();
    examiner.report(|combinations, report| {
        let mut seen = HashSet::new();
        let mut tried = HashSet::new();
        let mut dice = Dice::new(sample.seed);
        for size in sample.sizes.clone().cycle().take(sample.instances.unwrap_or(INSTANCES)) {
            let has_enough =
                sample.instances.is_none() && size == smallest && report.nodes > TOTAL_NODES;
            if has_enough || examiner.cancel.is_cancelled() {
                break;
            }
            let tree = new_tree(size)?;
            let instance = tree.current();
            // A third of the instances get the settings of `default`, and the others any.
            let chosen = if dice.below(3) == 0 { 0 } else { dice.below(combinations.len()) };
            if instance.text.as_ref().is_some_and(|text| !seen.insert((text.clone(), chosen))) {
                continue;
            }
            report.settings_tried += usize::from(tried.insert(chosen));
            let Err(fault) = examine(examiner, &instance, &combinations[chosen], report) else {
                continue;
            };
            // A panic prints its message each time, so it is shown as found.
            if fault.kind == FaultKind::Panic {
                return Err(fault);
            }
            let suites = &combinations[0];
            let mut shrinker = Shrinker { examiner, suites, report, fault, tried: HashMap::new() };
            // A setting is named only if the fault needs it.
            if chosen > 0 && !shrinker.fails(&instance) {
                shrinker.suites = &combinations[chosen];
                shrinker.tried.clear();
            }
            let smaller = (smallest..size)
                .flat_map(|size| std::iter::repeat_n(size, TRIES_PER_SIZE))
                .flat_map(&mut new_tree)
                .find(|tree| shrinker.fails(&tree.current()));
            return Err(shrinker.shrink(smaller.unwrap_or(tree)));
        }
        Ok(())
    })
}

fn examine(
    examiner: Examiner<'_>,
    Generated { text, problems }: &Generated<'_>,
    suites: &[Suite],
    report: &mut Report,
) -> Checked {
    let problems = problems.as_ref().map_err(|error| {
        let instance = text.clone().unwrap_or_default();
        Box::new(Fault { instance, ..*Fault::new(FaultKind::Unreadable, error) })
    })?;
    problems
        .iter()
        .try_for_each(|problem| examiner.examine(&**problem, text.as_deref(), suites, report))
}

struct Shrinker<'s> {
    examiner: Examiner<'s>,
    suites: &'s [Suite],
    report: &'s Report,
    /// That of the simplest instance so far.
    fault: Box<Fault>,
    /// Most rolls go unused, and lowering those gives a text that was tried already.
    tried: HashMap<String, Option<Box<Fault>>>,
}

impl Shrinker<'_> {
    /// Whether `instance` shows the same fault.
    fn fails(&mut self, instance: &Generated<'_>) -> bool {
        let same_fault = || {
            let fault =
                examine(self.examiner, instance, self.suites, &mut self.report.clone()).err();
            fault.filter(|fault| fault.kind == self.fault.kind && fault.rule == self.fault.rule)
        };
        let fault = match &instance.text {
            Some(text) => self.tried.entry(text.clone()).or_insert_with(same_fault).clone(),
            None => same_fault(),
        };
        let Some(fault) = fault else { return false };
        self.fault = fault;
        true
    }

    fn shrink(mut self, mut tree: Tree<'_>) -> Box<Fault> {
        let started = Instant::now();
        let mut has_next = tree.simplify();
        while has_next && started.elapsed() < SHRINK_TIME {
            has_next =
                if self.fails(&tree.current()) { tree.simplify() } else { tree.complicate() };
        }
        self.fault
    }
}
