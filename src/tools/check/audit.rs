//! Tests each claim that a rule or the key makes, by unpruned search from the state in question.

use std::collections::HashMap;

use super::oracle::{Found, Inspector, Oracle, Spot, Summit, first_missing};
use super::{Fault, FaultKind, Report};
use crate::moves::MoveStore;
use crate::problem::{ANY_VALUE, value_of};
use crate::{Effect, Keeps, Key, Node, Observer, Plugin, RuleCall, RuleInfo, RuleKind, Verdict};

/// Deductions that have changed one node this often are undoing each other.
const MOST_CHANGES: u32 = 10_000;

pub(super) struct Audit<'a, P: Plugin> {
    /// Searches without rules, in the same order of moves.
    plain: &'a Oracle<'a, P>,
    /// Searches with the rules under test.
    ruled: &'a Oracle<'a, P>,
    report: &'a mut Report,
    /// The current node before its latest deduction, if there are deductions.
    before: Option<Spot<'a, P>>,
    changes: u32,
    keys: Option<HashMap<Key, FirstWithKey<'a, P>>>,
    fault: Option<Box<Fault>>,
}

/// The first state seen with a key, and its future once that is known.
type FirstWithKey<'a, P> = (Spot<'a, P>, Option<Summit>);

/// `Some(())` if the claim held, `None` if it could not be tested.
type Tested = Result<Option<()>, Box<Fault>>;

impl<'a, P: Plugin> Audit<'a, P> {
    pub fn new(
        plain: &'a Oracle<'a, P>,
        ruled: &'a Oracle<'a, P>,
        report: &'a mut Report,
        tests_keys: bool,
    ) -> Self {
        Self {
            plain,
            ruled,
            report,
            before: None,
            changes: 0,
            keys: tests_keys.then(HashMap::new),
            fault: None,
        }
    }

    fn remember(&mut self, node: Node<'_, P>) {
        self.before = (!self.ruled.judge().schedule.deductions.is_empty())
            .then(|| Spot::of(self.plain.problem, node));
    }

    fn lost(
        &self,
        kind: FaultKind,
        detail: String,
        node: Node<'_, P>,
        (text, value): Found,
    ) -> Box<Fault> {
        let score = P::OBJECTIVE
            .is_scored()
            .then(|| format!(" The solution scores {}.", P::OBJECTIVE.orient(value)));
        Box::new(Fault {
            places: vec![self.plain.place(node)],
            solution: Some(text),
            ..*Fault::new(kind, detail + &score.unwrap_or_default())
        })
    }

    /// No solution below `start` may be worth `target`.
    fn expect_none(
        &self,
        start: Node<'_, P>,
        target: i64,
        kind: FaultKind,
        at: Node<'_, P>,
        claim: impl FnOnce() -> String,
    ) -> Tested {
        match self.plain.any(start, target) {
            Some(Some(found)) => Err(self.lost(kind, claim(), at, found)),
            tested => Ok(tested.map(|_| ())),
        }
    }

    fn test_keeps_all(&self, node: Node<'_, P>, call: RuleCall<P::Move>, rule: RuleInfo) -> Tested {
        let (kind, target) = match call.bound {
            Some(bound) => (FaultKind::TightBound, P::OBJECTIVE.ceiling(bound).saturating_add(1)),
            None => (FaultKind::LostSolution, ANY_VALUE),
        };
        let verb = call.bound.map(|bound| format!("gives the bound {bound} for"));
        let Some(step) = call.step else {
            let start = self
                .before
                .as_ref()
                .filter(|_| rule.kind == RuleKind::Deduce)
                .map_or(node, Spot::node);
            return match call.effect {
                Effect::Changed => self.test_deduction(start, node),
                _ => self.expect_none(start, target, kind, start, || {
                    format!("It {} this node.", verb.as_deref().unwrap_or("cuts"))
                }),
            };
        };
        let judge = self.plain.judge();
        let mut steps = vec![step];
        if call.effect == Effect::CutRest {
            let shown = format!("{step:?}");
            steps.extend(
                judge
                    .moves(node.state, &mut MoveStore::new())
                    .skip_while(|other| format!("{other:?}") != shown)
                    .skip(1),
            );
        }
        steps.into_iter().try_fold(Some(()), |tested, skipped| {
            let child = Spot {
                problem: self.plain.problem,
                state: judge.child(node.state, skipped),
                moves: [node.moves, &[skipped]].concat(),
            };
            let claim = || {
                let later = if call.effect == Effect::CutRest { " and all later ones" } else { "" };
                format!(
                    "It {} the move {}{later}.",
                    verb.as_deref().unwrap_or("skips"),
                    self.plain.problem.label(step)
                )
            };
            Ok(tested.and(self.expect_none(child.node(), target, kind, node, claim)?))
        })
    }

    fn test_deduction(&self, before: Node<'_, P>, after: Node<'_, P>) -> Tested {
        let Some((had, has)) =
            self.plain.all(before, None).and_then(|had| Some((had, self.plain.all(after, None)?)))
        else {
            return Ok(None);
        };
        let (kind, found) = match (first_missing(&had, &has), first_missing(&has, &had)) {
            (Some(lost), _) => (FaultKind::LostSolution, lost),
            (_, Some(made_up)) => (FaultKind::FalseSolution, made_up),
            (None, None) => return Ok(Some(())),
        };
        let mut fault = self.lost(
            kind,
            "It changes the first of these states into the second.".into(),
            before,
            found.clone(),
        );
        fault.places.push(self.plain.place(after));
        Err(fault)
    }

    /// The rules, run from this node down, must leave one of its best solutions.
    fn test_keeps_one_below(&self, node: Node<'_, P>, rule: RuleInfo) -> Tested {
        let start =
            self.before.as_ref().filter(|_| rule.kind == RuleKind::Deduce).map_or(node, Spot::node);
        let Some(summit) = self.plain.summit(start, ANY_VALUE, None) else { return Ok(None) };
        let Some((best, _)) = summit else { return Ok(Some(())) };
        match (self.ruled.any(start, best), self.plain.any(start, best).flatten()) {
            (Some(None), Some(found)) => Err(self.lost(
                FaultKind::LostAnswer,
                "It keeps none of the best solutions below this node.".into(),
                start,
                found,
            )),
            (tested, _) => Ok(tested.map(|_| ())),
        }
    }

    fn test_key(&mut self, node: Node<'_, P>) -> Option<()> {
        let plain = self.plain;
        let mut key = Key::default();
        plain.problem.key(node.state, &mut key);
        let keys = self.keys.as_mut().filter(|_| !key.words.is_empty())?;
        let pairs = self.report.key_pairs.get_or_insert(0);
        let Some((first, known)) = keys.get_mut(&key) else {
            if keys.len() < plain.purse.copies {
                keys.insert(key, (Spot::of(plain.problem, node), None));
            } else {
                plain.purse.cut_short.set(true);
            }
            return None;
        };
        let summits = [
            *known.insert(known.or_else(|| plain.summit(first.node(), ANY_VALUE, None))?),
            plain.summit(node, ANY_VALUE, None)?,
        ];
        *pairs += 1;
        let values =
            [first.node(), node].map(|node| i128::from(value_of(plain.problem, node.state)));
        // Only gains that are within the horizon of both states can be compared.
        let least_gain = i128::from(plain.horizon.target) - values[0].min(values[1]);
        let futures = [0, 1].map(|side| {
            summits[side]
                .map(|(best, count)| (i128::from(best) - values[side], count))
                .filter(|future| future.0 >= least_gain)
        });
        if futures[0] != futures[1] {
            let [first_future, second_future] = futures.map(|future| match future {
                None => "no solution".into(),
                Some((gain, count)) if P::OBJECTIVE.is_scored() => format!(
                    "{count} best, each adding {} to the score",
                    P::OBJECTIVE.orient(gain as i64)
                ),
                Some((_, count)) => crate::tools::figures::plural(count, "solution"),
            });
            let detail = format!(
                "Below the first of these states: {first_future}. Below the second: {second_future}. The key leaves out something that `moves`, `goal` or `score` reads."
            );
            let (richer, best) = if futures[0] > futures[1] {
                (first.node(), summits[0]?.0)
            } else {
                (node, summits[1]?.0)
            };
            let solution = plain.any(richer, best).flatten().map(|found| found.0);
            self.fault = Some(Box::new(Fault {
                places: vec![plain.place(first.node()), plain.place(node)],
                solution,
                ..*Fault::new(FaultKind::SharedKey, detail)
            }));
        }
        Some(())
    }
}

impl<P: Plugin> Observer<P> for Audit<'_, P> {
    fn enter(&mut self, node: Node<'_, P>) {
        self.changes = 0;
        self.remember(node);
    }

    fn rule(&mut self, node: Node<'_, P>, call: RuleCall<P::Move>) {
        let rule = self.ruled.policy.rulebook().catalog().rules[call.rule];
        let fired = call.effect != Effect::Passed;
        self.changes += u32::from(call.effect == Effect::Changed);
        if self.changes > MOST_CHANGES {
            let mut fault = Fault::new(
                FaultKind::Endless,
                "It and another deduction go on reporting a change at this node.",
            );
            (fault.rule, fault.places) = (Some(rule.name), vec![self.plain.place(node)]);
            // The engine cannot be paused inside a node, so the fault is thrown past it.
            std::panic::resume_unwind(self.fault.take().unwrap_or(fault));
        }
        // A bound that cuts nothing is tested once, in the walk where nothing is cut.
        let claims = fired
            || (call.bound.is_some()
                && P::OBJECTIVE.is_scored()
                && node.target <= self.plain.horizon.target);
        if self.fault.is_some() || !claims {
            return;
        }
        let is_alone = self.ruled.policy.plan(false).rules.len() == 1;
        let tested = match rule.keeps {
            Keeps::All => self.test_keeps_all(node, call, rule),
            Keeps::OneBelow if is_alone => self.test_keeps_one_below(node, rule),
            // What is left of these promises is tested on the answer of the whole walk.
            Keeps::OneBelow | Keeps::One => Ok((!self.plain.purse.cut_short.get()).then_some(())),
        };
        match tested {
            Ok(tested) => self.report.fired[call.rule] += u64::from(fired && tested.is_some()),
            Err(fault) => self.fault = Some(Box::new(Fault { rule: Some(rule.name), ..*fault })),
        }
        if call.effect == Effect::Changed {
            self.remember(node);
        }
    }

    fn judged(&mut self, node: Node<'_, P>, verdict: Verdict) {
        if self.fault.is_none()
            && self.keys.is_some()
            && matches!(verdict, Verdict::Branch | Verdict::Goal | Verdict::DeadEnd)
        {
            self.test_key(node);
        }
    }
}

impl<P: Plugin> Inspector<P> for Audit<'_, P> {
    fn finding(&mut self) -> &mut Option<Box<Fault>> {
        &mut self.fault
    }
}
