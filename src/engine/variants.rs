//! The forms in which the recursion is compiled, so that a search pays only for what it uses.

use std::ops::ControlFlow;

use super::dfs::Dfs;
use super::pass::LoopKind;
use super::recursion::Recurse;
use super::rules::{RuleRunner, Which};
use super::stats::Stats;
use crate::model::observer::{Node, RuleCall};
use crate::model::policy::plan::{MoveOrder, Strategy};
use crate::model::policy::schedule::{PRUNE_BIT, RuleMasks};
use crate::model::problem::SearchProblem;

pub(super) trait Variant<P: SearchProblem>: Sized {
    const RULES: RuleForm;
    /// Whether it keeps the moves that lead to each node.
    const KEEPS_PATH: bool = false;
    /// Whether it notes the bounds of what it cuts, which IDA* and the memo need.
    const NOTES_BOUNDS: bool = P::UNBOUNDED || !matches!(Self::RULES, RuleForm::All);
    /// Whether a node's code is likely to be short, and so worth repeating.
    const IS_SMALL: bool = match Self::RULES {
        RuleForm::OnlyPrune | RuleForm::All => true,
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

    #[inline(always)]
    fn note_call(&mut self, _: RuleCall<P::Move>) {}

    /// Searches below the node that the explicit stack has just entered.
    #[inline(always)]
    fn search(
        mut self,
        dfs: &mut Dfs<'_, P>,
        state: &mut P::State,
        depth: usize,
        budget: i64,
    ) -> i64 {
        dfs.rules.problem.search_subtree(dfs, state, budget, &mut self, depth)
    }
}

const fn has_few_rules<P: SearchProblem>() -> bool {
    P::RULES.tests.len <= 4
}

#[derive(Clone, Copy)]
pub(super) enum RuleForm {
    /// No rule but perhaps `prune`, and the given order. Idle rules would still crowd the registers.
    OnlyPrune,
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
            Self::OnlyPrune => Which::Inlined(mask & PRUNE_BIT),
            Self::All => Which::Inlined(mask | !PRUNE_BIT),
            Self::Masked => Which::Inlined(mask),
            Self::Called => Which::Called(rules),
        }
    }
}

/// These count solutions, or pause at one.
struct NoDeclaredRules;
struct AllRules;
struct SomeRules;

impl<P: SearchProblem> Variant<P> for NoDeclaredRules {
    const RULES: RuleForm = RuleForm::OnlyPrune;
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
        Listing(self).search(dfs, state, depth, budget)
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
/// statistics of a pass that has `ONLY_PRUNE`. Without it, those of queens on bit masks
/// take 43% longer.
struct General<'a, 'v, P: SearchProblem, const ONLY_PRUNE: bool> {
    visitor: Option<&'a mut (dyn Visitor<P> + 'v)>,
    stats: Option<&'a mut Stats>,
    looks_up: bool,
}

impl<P: SearchProblem, const ONLY_PRUNE: bool> Variant<P> for General<'_, '_, P, ONLY_PRUNE> {
    const RULES: RuleForm = if ONLY_PRUNE { RuleForm::OnlyPrune } else { RuleForm::Called };
    const KEEPS_PATH: bool = true;

    #[inline(always)]
    fn visit(&mut self, node: Node<'_, P>) -> ControlFlow<()> {
        self.visitor.as_mut().map_or(ControlFlow::Continue(()), |visitor| visitor.visit(node))
    }

    #[inline(always)]
    fn looks_up(&self) -> bool {
        !ONLY_PRUNE && self.looks_up
    }

    #[inline(always)]
    fn stats(&mut self) -> Option<&mut Stats> {
        self.stats.as_deref_mut()
    }

    #[inline(always)]
    fn note_call(&mut self, mut call: RuleCall<P::Move>) {
        let Some(stats) = &mut self.stats else { return };
        if ONLY_PRUNE {
            // An inlined `prune` does not know its number, which is the last.
            call.rule = stats.rules.len() - 1;
        }
        stats.note_call(call);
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
            Some(stats) if const { Dfs::<P>::IS_TINY } && dfs.has_only_prune() && !looks_up => {
                General::<_, true> { visitor, stats: Some(stats), looks_up }
                    .search(dfs, state, depth, budget)
            }
            stats => {
                General::<_, false> { visitor, stats, looks_up }.search(dfs, state, depth, budget)
            }
        };
        dfs.engine.stats = stats;
        return budget;
    } else if let Some(visitor) = visitor {
        return visitor.recurse(dfs, state, budget, depth);
    } else if looks_up {
        return Keyed.search(dfs, state, depth, budget);
    }

    let RuleMasks { on_nodes, on_moves } = dfs.rules.masks;
    let (rules, is_given) = (on_nodes | on_moves, dfs.config.order == MoveOrder::Given);
    if const { P::RULES.tests.len > 0 } && dfs.has_only_prune() {
        return NoDeclaredRules.search(dfs, state, depth, budget);
    }
    let has_all = rules & !PRUNE_BIT == const { (1 << P::RULES.tests.len) - 1 };
    let needs_bounds = P::OBJECTIVE.is_scored()
        && !P::UNBOUNDED
        && (dfs.config.schedule.plan.strategy == Strategy::Ida
            || !dfs.engine.open.on_stack.is_empty());
    if const { P::RULES.tests.len + P::RULES.orders.len == 0 }
        || (const { has_few_rules::<P>() } && is_given && has_all && !needs_bounds)
    {
        AllRules.search(dfs, state, depth, budget)
    } else {
        SomeRules.search(dfs, state, depth, budget)
    }
}
