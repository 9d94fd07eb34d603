//! The names that a policy may use.

use std::fmt;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::plan::{MoveOrder, Plan};
use crate::model::context::SettingInfo;
use crate::model::problem::Objective;
use crate::model::rule::{Keeps, RuleInfo, RuleKind};
use crate::model::rules::{Declared, MAX_RULES};

/// A map in declared order.
pub(crate) type Names<T> = IndexMap<&'static str, T, NameHasher>;

/// It needs no entropy. It is not exported, so that the choice of hasher is no part of the interface.
#[derive(Clone, Debug, Default)]
pub struct NameHasher(FixedState);

impl BuildHasher for NameHasher {
    type Hasher = <FixedState as BuildHasher>::Hasher;

    #[inline]
    fn build_hasher(&self) -> Self::Hasher {
        self.0.build_hasher()
    }
}

/// The names of the rule that stands for [`SearchProblem::prune`](crate::SearchProblem::prune): the
/// first, unless the problem has given that to a rule or a policy.
pub(crate) const PRUNE_NAMES: [&str; 2] = ["prune", "prune-hook"];

/// Policy text that could not be read. The message lists the valid names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PolicyError(pub(crate) String);

impl fmt::Display for PolicyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for PolicyError {}

/// A problem's rules, orders, settings and policies, in declared order.
#[derive(Clone, Debug)]
pub struct Catalog {
    /// A rule's number is its place here. The last is always `prune`.
    pub(crate) rules: Names<RuleInfo>,
    /// The given order, with its description.
    given_order: (&'static str, &'static str),
    named_orders: Names<&'static str>,
    pub(crate) settings: Names<SettingInfo>,
    /// The text of each policy that the problem names. `none`, `all` and `default` always exist.
    pub(crate) policies: Names<&'static str>,
    pub(crate) objective: Objective,
    pub(crate) unbounded: bool,
    pub(crate) version: u32,
    /// The first version that has today's solutions below the optimum.
    pub(crate) lesser_solutions_since: u32,
}

impl Catalog {
    pub(super) fn new(declared: &Declared, objective: Objective, unbounded: bool) -> Self {
        let mut catalog = Self {
            rules: Names::default(),
            given_order: declared.given_order,
            named_orders: Names::default(),
            settings: Names::default(),
            policies: Names::default(),
            objective,
            unbounded,
            version: declared.version,
            lesser_solutions_since: declared.lesser_solutions_since,
        };
        let added = catalog.add_declared(declared).and_then(|()| catalog.add_prune());
        added.unwrap_or_else(|error| panic!("{error}"));
        catalog
    }

    /// The rules, with `prune` last. A rule's number, as observers get it, is its place here.
    pub fn rules(&self) -> impl ExactSizeIterator<Item = &RuleInfo> {
        self.rules.values()
    }

    /// The name and the description of each order of moves.
    pub fn order_names(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.orders().map(|(name, _, about)| (name, about))
    }

    /// The settings.
    pub fn settings(&self) -> impl ExactSizeIterator<Item = &SettingInfo> {
        self.settings.values()
    }

    /// The names of all policies, the built-in ones included.
    pub fn policy_names(&self) -> impl Iterator<Item = &'static str> {
        let own = self.policies.keys().copied().filter(|&name| name != "default");
        ["none"].into_iter().chain(own).chain(["default", "all"])
    }

    /// The number of the rule `prune`.
    pub(crate) fn prune(&self) -> u8 {
        (self.rules.len() - 1) as u8
    }

    /// The plan as it is shown where `prune` never cut.
    pub(crate) fn without_prune(&self, plan: &Plan) -> Plan {
        let mut plan = plan.clone();
        plan.rules.retain(|&rule| rule != self.prune());
        plan
    }

    /// Each order's name and description, from the given one to the shuffled one.
    pub(crate) fn orders(&self) -> impl Iterator<Item = (&'static str, MoveOrder, &'static str)> {
        let named = self.named_orders.iter().zip(0..=u8::MAX);
        [(self.given_order.0, MoveOrder::Given, self.given_order.1)]
            .into_iter()
            .chain(named.map(|((&name, &about), index)| (name, MoveOrder::Named(index), about)))
            .chain([("shuffled", MoveOrder::Shuffled, "a random order, fixed by the seed")])
    }

    /// The terms that have no `=`.
    pub(super) fn words(&self) -> impl Iterator<Item = &'static str> {
        self.policy_names().chain(self.rules.keys().copied()).chain(["memo"])
    }

    /// What may stand before a `=`.
    pub(super) fn keys(&self) -> impl Iterator<Item = &'static str> {
        ["order", "strategy", "memo"].into_iter().chain(self.settings.keys().copied())
    }

    /// Lets `add` add names, and keeps `prune` the last rule.
    pub(super) fn extend(
        &mut self,
        add: impl FnOnce(&mut Self) -> Result<(), PolicyError>,
    ) -> Result<(), PolicyError> {
        self.rules.pop();
        add(self)?;
        self.add_prune()
    }

    fn add_prune(&mut self) -> Result<(), PolicyError> {
        let [usual, other] = PRUNE_NAMES;
        let name = if self.words().any(|word| word == usual) { other } else { usual };
        check_name("rule", name, self.words())?;
        let about = "the problem's own prune";
        self.rules.insert(name, RuleInfo { name, about, kind: RuleKind::Cut, keeps: Keeps::All });
        Ok(())
    }

    pub(super) fn add_declared(&mut self, declared: &Declared) -> Result<(), PolicyError> {
        self.policies.extend(declared.policies.iter());
        declared.rules.iter().try_for_each(|rule| self.add_rule(rule))?;
        for (name, about) in declared.orders.iter() {
            if self.named_orders.insert(name, about).is_some() {
                return Err(PolicyError(format!(
                    "`{name}` cannot name an order: the name is taken"
                )));
            }
        }
        for setting in declared.settings.iter() {
            check_name("setting", setting.name, self.keys())?;
            self.settings.insert(setting.name, setting);
        }
        Ok(())
    }

    pub(super) fn add_rule(&mut self, rule: RuleInfo) -> Result<(), PolicyError> {
        let name = rule.name;
        if self.rules.len() == MAX_RULES {
            return Err(PolicyError(format!(
                "`{name}` is one too many: a problem can have {MAX_RULES} rules"
            )));
        }
        check_name("rule", name, self.words())?;
        self.rules.insert(name, rule);
        Ok(())
    }
}

fn check_name(
    what: &str,
    name: &str,
    mut taken: impl Iterator<Item = &'static str>,
) -> Result<(), PolicyError> {
    let is_reserved = |c: char| c.is_whitespace() || ",:=".contains(c);
    let cause = if name.is_empty() || name.starts_with(['-', '+']) || name.contains(is_reserved) {
        "use one word without `,`, `:`, `=` or a leading sign"
    } else if taken.any(|taken| taken == name) {
        "the name is taken"
    } else {
        return Ok(());
    };
    Err(PolicyError(format!("`{name}` cannot name a {what}: {cause}")))
}
