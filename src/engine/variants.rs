//! The forms in which the recursion is compiled, so that a search pays only for what it uses.

use std::ops::ControlFlow;

use super::dfs::Dfs;
use super::pass::LoopKind;
use super::rules::{RuleRunner, Which};
use super::stats::Stats;
use crate::model::observer::Node;
use crate::model::policy::plan::{MoveOrder, Strategy};
use crate::model::policy::schedule::{PRUNE_BIT, RuleMasks};
use crate::model::problem::SearchProblem;

pub(super) trait Variant<P: SearchProblem> {
    const RULES: RuleForm;
    /// Whether it keeps the moves that lead to each node.
    const KEEPS_PATH: bool = false;
    /// Whether it notes the bounds of what it cuts, which IDA* and the memo need.
    const NOTES_BOUNDS: bool = P::UNBOUNDED || !matches!(Self::RULES, RuleForm::All);
    /// Whether a node's code is likely to be short, and so worth repeating.
    const IS_SMALL: bool = match Self::RULES {
        RuleForm::None | RuleForm::All => true,
        RuleForm::Masked => Self::KEEPS_PATH && has_few_rules::<P>(),
        RuleForm::Called => false,
    };

    /// Whether it asks the memo about each node.
    #[inline(always)]
    fn looks_up(&self) -> bool {
        false
    }

    #[inline(always)]
    fn visit(&mut self, _: Node<'_, P>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn stats(&mut self) -> Option<&mut Stats> {
        None
    }
}

const fn has_few_rules<P: SearchProblem>() -> bool {
    P::RULES.tests.len <= 4
}

#[derive(Clone, Copy)]
pub(super) enum RuleForm {
    /// No rule, and the given order. Idle rules would still crowd the registers.
    None,
    /// Every declared rule, perhaps `prune`, and the given order.
    All,
    /// Any declared rules in declared order, and any declared order of moves.
    Masked,
    /// Anything, by calls.
    Called,
}

impl RuleForm {
    #[inline(always)]
    pub fn on_nodes<'a, P: SearchProblem>(self, rules: &RuleRunner<'a, P>) -> Which<'a> {
        self.which(rules.masks.on_nodes, &rules.schedule.on_nodes)
    }

    #[inline(always)]
    pub fn on_moves<'a, P: SearchProblem>(self, rules: &RuleRunner<'a, P>) -> Which<'a> {
        self.which(rules.masks.on_moves, &rules.schedule.on_moves)
    }

    #[inline(always)]
    fn which(self, mask: u64, rules: &[u8]) -> Which<'_> {
        match self {
            Self::None => Which::Inlined(0),
            Self::All => Which::Inlined(mask | !PRUNE_BIT),
            Self::Masked => Which::Inlined(mask),
            Self::Called => Which::Called(rules),
        }
    }
}

/// These count solutions, or pause at one.
struct NoRules;
struct AllRules;
struct SomeRules;

impl<P: SearchProblem> Variant<P> for NoRules {
    const RULES: RuleForm = RuleForm::None;
}

impl<P: SearchProblem> Variant<P> for AllRules {
    const RULES: RuleForm = RuleForm::All;
}

impl<P: SearchProblem> Variant<P> for SomeRules {
    const RULES: RuleForm = RuleForm::Masked;
}

struct Keyed;

impl<P: SearchProblem> Variant<P> for Keyed {
    const RULES: RuleForm = RuleForm::Masked;

    #[inline(always)]
    fn looks_up(&self) -> bool {
        true
    }
}

/// Takes each solution of a listing, and may ask for a pause.
pub(crate) trait Visitor<P: SearchProblem> {
    fn visit(&mut self, node: Node<'_, P>) -> ControlFlow<()>;

    /// The recursion with this visitor inlined.
    fn recurse(
        &mut self,
        dfs: &mut Dfs<'_, P>,
        state: &mut P::State,
        budget: i64,
        depth: usize,
    ) -> i64;
}

impl<P: SearchProblem, F: FnMut(Node<'_, P>) -> ControlFlow<()>> Visitor<P> for F {
    #[inline(always)]
    fn visit(&mut self, node: Node<'_, P>) -> ControlFlow<()> {
        self(node)
    }

    fn recurse(
        &mut self,
        dfs: &mut Dfs<'_, P>,
        state: &mut P::State,
        budget: i64,
        depth: usize,
    ) -> i64 {
        dfs.start(&mut Listing(self), state, depth, budget)
    }
}

struct Listing<'a, V>(&'a mut V);

impl<P: SearchProblem, V: Visitor<P>> Variant<P> for Listing<'_, V> {
    const RULES: RuleForm = RuleForm::Masked;
    const KEEPS_PATH: bool = true;

    #[inline(always)]
    fn visit(&mut self, node: Node<'_, P>) -> ControlFlow<()> {
        self.0.visit(node)
    }
}

/// Any rules in any order, any visitor, and statistics. The cheapest nodes get a second copy, for the
/// statistics of a pass that `IS_BARE`.
struct General<'a, 'v, P: SearchProblem, const IS_BARE: bool> {
    visitor: Option<&'a mut (dyn Visitor<P> + 'v)>,
    stats: Option<&'a mut Stats>,
    looks_up: bool,
}

impl<P: SearchProblem, const IS_BARE: bool> Variant<P> for General<'_, '_, P, IS_BARE> {
    const RULES: RuleForm = if IS_BARE { RuleForm::None } else { RuleForm::Called };
    const KEEPS_PATH: bool = true;

    #[inline(always)]
    fn visit(&mut self, node: Node<'_, P>) -> ControlFlow<()> {
        self.visitor.as_mut().map_or(ControlFlow::Continue(()), |visitor| visitor.visit(node))
    }

    #[inline(always)]
    fn looks_up(&self) -> bool {
        !IS_BARE && self.looks_up
    }

    #[inline(always)]
    fn stats(&mut self) -> Option<&mut Stats> {
        self.stats.as_deref_mut()
    }
}

/// Searches below the node just entered, in the fastest variant that will do.
pub(super) fn start_recursion<P: SearchProblem>(
    dfs: &mut Dfs<'_, P>,
    state: &mut P::State,
    (depth, budget): (usize, i64),
    looks_up: bool,
    visitor: Option<&mut (dyn Visitor<P> + '_)>,
) -> i64 {
    if dfs.loop_kind == LoopKind::Called || (looks_up && visitor.is_some()) {
        let mut stats = dfs.engine.stats.take();
        let budget = match stats.as_deref_mut() {
            Some(stats) if const { Dfs::<P>::IS_TINY } && dfs.is_bare() && !looks_up => dfs.start(
                &mut General::<_, true> { visitor, stats: Some(stats), looks_up },
                state,
                depth,
                budget,
            ),
            stats => dfs.start(
                &mut General::<_, false> { visitor, stats, looks_up },
                state,
                depth,
                budget,
            ),
        };
        dfs.engine.stats = stats;
        return budget;
    } else if let Some(visitor) = visitor {
        return visitor.recurse(dfs, state, budget, depth);
    } else if looks_up {
        return dfs.start(&mut Keyed, state, depth, budget);
    }

    let RuleMasks { on_nodes, on_moves } = dfs.rules.masks;
    let (rules, is_given) = (on_nodes | on_moves, dfs.config.order == MoveOrder::Given);
    if const { P::RULES.tests.len > 0 } && dfs.is_bare() {
        return dfs.start(&mut NoRules, state, depth, budget);
    }
    let has_all = rules & !PRUNE_BIT == const { (1 << P::RULES.tests.len) - 1 };
    let needs_bounds = P::OBJECTIVE.is_scored()
        && !P::UNBOUNDED
        && (dfs.config.schedule.plan.strategy == Strategy::Ida || !dfs.engine.open.is_empty());
    if const { P::RULES.tests.len + P::RULES.orders.len == 0 }
        || (const { has_few_rules::<P>() } && is_given && has_all && !needs_bounds)
    {
        dfs.start(&mut AllRules, state, depth, budget)
    } else {
        dfs.start(&mut SomeRules, state, depth, budget)
    }
}
