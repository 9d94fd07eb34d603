//! A policy in the form that the engine and the runner read. It is the same type for every problem.

use std::fmt;

use super::catalog::{Catalog, PolicyError};
use super::plan::Plan;
use super::standard::Shared;
use crate::model::rule::{Keeps, RuleInfo, RuleKind};

/// The bit of `prune` in [`RuleMasks::on_nodes`], whatever its place in the catalog.
pub(crate) const PRUNE_BIT: u64 = 1 << 63;

/// Declared rules, a bit for each. The engine tests the bits in straight-line code, which lets every
/// rule inline.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct RuleMasks {
    pub on_nodes: u64,
    pub on_moves: u64,
}

/// A plan, with its rules sorted by when they run.
pub(crate) struct Schedule {
    pub plan: Plan,
    pub on_nodes: Vec<u8>,
    pub on_moves: Vec<u8>,
    /// The only rules that replaying a path must run.
    pub deductions: Vec<u8>,
    /// Its rules, if they are declared ones in declared order, then perhaps `prune`.
    pub masks: Option<RuleMasks>,
    /// A bit for each rule whose surviving solution may lie outside the subtree.
    pub nonlocal: u64,
    /// Whether any of its rules bounds the score.
    pub has_bounds: bool,
    /// Every setting of the catalog, with its value.
    pub settings: Vec<(&'static str, i64)>,
}

impl Schedule {
    fn new(catalog: &Catalog, declared: usize, plan: Plan) -> Self {
        let rules = |wanted: fn(&RuleInfo) -> bool| -> Vec<u8> {
            let rules = plan.rules.iter().copied();
            rules.filter(|&rule| wanted(&catalog.rules[usize::from(rule)])).collect()
        };
        let mask = |rules: &[u8]| {
            rules.iter().try_fold(0, |mask, &rule| {
                let declared_bit = (usize::from(rule) < declared).then(|| 1 << rule);
                let bit = if rule == catalog.prune() { PRUNE_BIT } else { declared_bit? };
                (bit > mask).then_some(mask | bit)
            })
        };
        let on_nodes = rules(|rule| !rule.kind.is_on_moves());
        let on_moves = rules(|rule| rule.kind.is_on_moves());
        let mut settings: Vec<_> =
            catalog.settings().map(|setting| (setting.name, setting.default)).collect();
        for &(setting, value) in &plan.settings {
            settings[usize::from(setting)].1 = value;
        }
        Self {
            masks: (mask(&on_nodes).zip(mask(&on_moves)))
                .map(|(on_nodes, on_moves)| RuleMasks { on_nodes, on_moves }),
            on_nodes,
            on_moves,
            deductions: rules(|rule| rule.kind == RuleKind::Deduce),
            nonlocal: rules(|rule| rule.keeps == Keeps::One).iter().map(|rule| 1 << rule).sum(),
            has_bounds: !rules(|rule| matches!(rule.kind, RuleKind::Bound | RuleKind::MoveBound))
                .is_empty(),
            settings,
            plan,
        }
    }

    /// The same without the rules that depend on the way to a state, if it has any.
    pub fn without_nonlocal_rules(&self) -> Option<Self> {
        let local = |rules: &[u8]| {
            rules.iter().copied().filter(|rule| self.nonlocal >> rule & 1 == 0).collect()
        };
        (self.nonlocal != 0).then(|| Self {
            plan: Plan { rules: local(&self.plan.rules), ..self.plan.clone() },
            on_nodes: local(&self.on_nodes),
            on_moves: local(&self.on_moves),
            deductions: local(&self.deductions),
            masks: None,
            nonlocal: 0,
            has_bounds: self.has_bounds,
            settings: self.settings.clone(),
        })
    }
}

/// The schedules for solving and for counting, with the names that they use.
pub(crate) struct Schedules {
    pub catalog: Shared<Catalog>,
    both: [Schedule; 2],
    /// Where branches may not end, the first without the rules that may drop a shallowest solution.
    by_depth: Option<Box<Schedule>>,
}

impl Schedules {
    /// The first `declared` rules of the catalog are the problem's own.
    pub(super) fn new(catalog: Shared<Catalog>, declared: usize, plans: [Plan; 2]) -> Self {
        let schedule = |plan| Schedule::new(&catalog, declared, plan);
        let by_depth = catalog.unbounded.then(|| {
            let mut plan = plans[0].clone();
            // Deductions stay, as they shape the tree.
            plan.rules.retain(|&rule| {
                let rule = catalog.rules[usize::from(rule)];
                rule.keeps == Keeps::All || rule.kind == RuleKind::Deduce
            });
            Box::new(schedule(plan))
        });
        Self { both: plans.map(schedule), by_depth, catalog }
    }

    pub(super) fn read(
        catalog: Shared<Catalog>,
        declared: usize,
        text: &str,
    ) -> Result<Self, PolicyError> {
        let plans = [catalog.read(text, false)?, catalog.read(text, true)?];
        Ok(Self::new(catalog, declared, plans))
    }

    /// The schedule for solving when a solution's depth matters.
    pub fn by_depth(&self) -> &Schedule {
        self.by_depth.as_deref().unwrap_or(self.get(false))
    }

    #[inline]
    pub fn get(&self, counting: bool) -> &Schedule {
        &self.both[usize::from(counting)]
    }

    #[inline]
    pub fn plan(&self, counting: bool) -> &Plan {
        &self.get(counting).plan
    }

    /// Whether a path means the same under `text` as under these: only cuts, memo and levels may differ.
    pub fn has_tree_of(&self, text: &str) -> bool {
        let tree = |mut plan: Plan| {
            plan.rules.retain(|&rule| {
                let rule = self.catalog.rules[usize::from(rule)];
                rule.kind == RuleKind::Deduce || rule.keeps != Keeps::All
            });
            Plan { memo: Plan::NONE.memo, levels: Plan::NONE.levels, dominance: true, ..plan }
        };
        [false, true].into_iter().all(|counting| {
            self.catalog.read(text, counting).map(tree) == Ok(tree(self.plan(counting).clone()))
        })
    }
}

impl fmt::Display for Schedules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.catalog.spell_both(self.plan(false), self.plan(true)))
    }
}
