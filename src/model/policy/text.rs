//! Reading and writing policy text.

use std::str::FromStr;

use super::catalog::{Catalog, PolicyError};
use super::plan::{LevelsPlan, MemoPlan, MoveOrder, Plan, Strategy};
pub(crate) use super::strategies::RESTART_UNIT;
use super::strategies::STRATEGIES;
use crate::model::problem::Objective;
use crate::model::rule::Keeps;

fn unknown<'a>(what: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> PolicyError {
    let valid: Vec<_> = valid.into_iter().collect();
    PolicyError(format!("unknown {what} `{name}`; valid names: {}", valid.join(", ")))
}

fn number<T: FromStr>(term: &str, digits: &str) -> Result<T, PolicyError> {
    digits
        .parse()
        .map_err(|_| PolicyError(format!("`{term}` needs a whole number, not `{digits}`")))
}

impl Catalog {
    /// Reads policy text into the plan for solving, or for counting and listing.
    pub(crate) fn read(&self, text: &str, counting: bool) -> Result<Plan, PolicyError> {
        let mut plan = Plan::NONE;
        self.apply_text(&mut plan, text, counting, self.policies.len())?;
        Ok(self.make_sound(plan, counting))
    }

    /// Only the first `visible` named policies can be used, so that none can name itself.
    fn apply_text(
        &self,
        plan: &mut Plan,
        text: &str,
        counting: bool,
        visible: usize,
    ) -> Result<(), PolicyError> {
        fn bare(term: &str) -> &str {
            term.trim().trim_start_matches('+').trim_start()
        }
        for term in text.split(',').map(bare).filter(|term| !term.is_empty()) {
            match (term.split_once(':').map(|(task, term)| (task.trim(), bare(term))), counting) {
                (None, _) => self.apply_term(plan, term, counting, visible)?,
                (Some(("solve", term)), false) | (Some(("count", term)), true) => {
                    self.apply_term(plan, term, counting, visible)?
                }
                (Some(("solve" | "count", _)), _) => {}
                (Some((task, _)), _) => return Err(unknown("task", task, ["solve", "count"])),
            }
        }
        Ok(())
    }

    fn apply_term(
        &self,
        plan: &mut Plan,
        term: &str,
        counting: bool,
        visible: usize,
    ) -> Result<(), PolicyError> {
        if let Some((index, _, text)) =
            self.policies.get_full(term).filter(|named| named.0 < visible)
        {
            return self.apply_text(plan, text, counting, index);
        }
        // A problem's own rule takes the name before a term of the engine's.
        let is_rule = self.rules.contains_key(term.trim_start_matches('-'));
        match term.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
            Some(("order", names)) => {
                let orders = names.split('/').map(|name| self.order(name.trim()));
                plan.other_orders = orders.collect::<Result<_, _>>()?;
                plan.order = plan.other_orders.remove(0);
            }
            Some(("strategy", name)) => plan.strategy = self.strategy(name)?,
            Some(("levels", "auto")) => plan.levels = LevelsPlan::Auto,
            Some(("memo", "auto")) => plan.memo = MemoPlan::Auto,
            Some(("memo", digits)) => plan.memo = MemoPlan::After(number(term, digits)?),
            Some((name, digits)) => {
                let setting = self.settings.get_index_of(name);
                let setting = setting.ok_or_else(|| unknown("setting", name, self.keys()))?;
                self.set(plan, setting, number(term, digits)?);
            }
            None => match term {
                "none" => *plan = Plan::NONE,
                "memo" => plan.memo = MemoPlan::After(0),
                "-memo" => plan.memo = MemoPlan::Off,
                "levels" if !is_rule => plan.levels = LevelsPlan::On,
                "-levels" if !is_rule => plan.levels = LevelsPlan::Off,
                "dominance" if !is_rule => plan.dominance = true,
                "-dominance" if !is_rule => plan.dominance = false,
                "all" => plan.rules = (0..self.rules.len() as u8).collect(),
                "default" => {
                    plan.rules = (0..self.rules.len() as u8).collect();
                    plan.memo = MemoPlan::Auto;
                }
                term => self.switch_rule(plan, term)?,
            },
        }
        Ok(())
    }

    /// Gives the setting with this place in the catalog a value.
    pub(crate) fn set(&self, plan: &mut Plan, setting: usize, value: i64) {
        plan.settings.retain(|other| usize::from(other.0) != setting);
        if value != self.settings[setting].default {
            plan.settings.push((setting as u8, value));
            plan.settings.sort_unstable();
        }
    }

    fn switch_rule(&self, plan: &mut Plan, term: &str) -> Result<(), PolicyError> {
        let removed = term.strip_prefix('-');
        let Some(rule) = self.rules.get_index_of(removed.unwrap_or(term)) else {
            return Err(match removed {
                Some(name) => unknown(
                    "rule",
                    name,
                    self.rules.keys().copied().chain(["memo", "levels", "dominance"]),
                ),
                None => unknown(
                    "rule or policy",
                    term,
                    self.words().chain(["levels", "dominance", "order=NAME", "strategy=NAME"]),
                ),
            });
        };
        plan.rules.retain(|&other| usize::from(other) != rule);
        plan.rules.extend(removed.is_none().then_some(rule as u8));
        Ok(())
    }

    fn order(&self, name: &str) -> Result<MoveOrder, PolicyError> {
        let order = self.orders().find(|order| order.0 == name).map(|order| order.1);
        order.ok_or_else(|| unknown("order", name, self.orders().map(|order| order.0)))
    }

    fn strategy(&self, name: &str) -> Result<Strategy, PolicyError> {
        let strategy = match name.strip_prefix("restarts/") {
            Some(digits) => Strategy::Restarts { unit: number::<u32>(name, digits)?.max(1) },
            None => match STRATEGIES.iter().find(|row| row.name == name) {
                Some(row) => row.strategy,
                None => {
                    return Err(unknown("strategy", name, STRATEGIES.iter().map(|row| row.name)));
                }
            },
        };
        if self.unbounded && strategy.row().needs_finite_tree {
            return Err(PolicyError(format!(
                "`{name}` might never end, as this problem's depth is unbounded; use ida or deepen"
            )));
        }
        Ok(strategy)
    }

    /// Drops what would give a wrong count, and deepens where a branch may not end.
    pub(crate) fn make_sound(&self, mut plan: Plan, counting: bool) -> Plan {
        let by_cost = self.objective == Objective::Minimize;
        if counting {
            plan.rules.retain(|&rule| self.rules[usize::from(rule)].keeps == Keeps::All);
        }
        plan.strategy = match plan.strategy {
            // The fixed optimum of a counting pass is already a limit on cost.
            _ if counting && self.unbounded && by_cost => Strategy::DepthFirst,
            Strategy::DepthFirst if self.unbounded && by_cost => Strategy::Ida,
            _ if self.unbounded && !by_cost => Strategy::Deepen,
            Strategy::Ida if !self.objective.is_scored() => Strategy::Deepen,
            strategy if counting && !strategy.row().can_count => Strategy::DepthFirst,
            strategy => strategy,
        };
        if !matches!(plan.strategy, Strategy::Restarts { .. }) {
            plan.other_orders.clear();
        }
        plan
    }

    /// The terms of a plan's text: its rules, then whatever else differs from `none`.
    pub(crate) fn terms_of(&self, plan: &Plan) -> Vec<String> {
        let mut terms: Vec<String> =
            plan.rules.iter().map(|&rule| self.rules[usize::from(rule)].name.into()).collect();
        for &(setting, value) in &plan.settings {
            terms.push(format!("{}={value}", self.settings[usize::from(setting)].name));
        }
        if plan.order != MoveOrder::Given || !plan.other_orders.is_empty() {
            let name = |order| self.orders().find(|known| known.1 == order).map(|known| known.0);
            let orders = [plan.order].into_iter().chain(plan.other_orders.iter().copied());
            terms.push(format!("order={}", orders.filter_map(name).collect::<Vec<_>>().join("/")));
        }
        terms.extend(match plan.memo {
            MemoPlan::Off => None,
            MemoPlan::After(0) => Some("memo".into()),
            MemoPlan::After(nodes) => Some(format!("memo={nodes}")),
            MemoPlan::Auto => Some("memo=auto".into()),
        });
        terms.extend(match plan.levels {
            LevelsPlan::Off => Some("-levels".into()),
            LevelsPlan::Auto => None,
            LevelsPlan::On => Some("levels".into()),
        });
        terms.extend((!plan.dominance).then(|| "-dominance".into()));
        match plan.strategy {
            Strategy::DepthFirst => {}
            Strategy::Restarts { unit } if unit != RESTART_UNIT => {
                terms.push(format!("strategy=restarts/{unit}"));
            }
            strategy => terms.push(format!("strategy={}", strategy.row().name)),
        }
        terms
    }

    /// A plan as text that names no policy but `none`.
    pub(crate) fn spell(&self, plan: &Plan) -> String {
        let terms = self.terms_of(plan);
        if terms.is_empty() { "none".into() } else { terms.join(",") }
    }

    /// Text that reads back as both plans.
    pub(super) fn spell_both(&self, solving: &Plan, counting: &Plan) -> String {
        if self.make_sound(solving.clone(), true) == *counting {
            return self.spell(solving);
        }
        let prefixed =
            |task, plan| self.terms_of(plan).into_iter().map(move |term| format!("{task}:{term}"));
        prefixed("solve", solving).chain(prefixed("count", counting)).collect::<Vec<_>>().join(",")
    }
}
