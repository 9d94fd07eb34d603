//! A comparison and a tuning as tables and text.

use std::fmt;

use super::results::{Comparison, Measure, PolicyResult, Quality, RankedRule, RuleWorth, Tuning};
use super::verdict::describe_disagreements;
use crate::table::Table;
use crate::tools::figures::{grouped, percent, plural, rough, signed, time};

/// A part of a report, the same in every format but CSV and JSON.
pub(super) enum Block {
    Text(String),
    Table(Table),
}

fn write_blocks(f: &mut fmt::Formatter<'_>, blocks: &[Block]) -> fmt::Result {
    let parts = blocks.iter().map(|block| match block {
        Block::Text(text) => text.clone(),
        Block::Table(table) => table.to_string(),
    });
    f.write_str(&parts.collect::<Vec<_>>().join("\n\n"))
}

fn at_least(is_bound: bool, figure: String) -> String {
    if is_bound { format!("≥ {figure}") } else { figure }
}

/// The cell of a figure that may be missing.
fn cell(figure: Option<String>) -> String {
    figure.unwrap_or_default()
}

fn policy_table(policies: &[PolicyResult]) -> Table {
    let best = &policies[0];
    let row = |result: &PolicyResult| {
        let is_bound = !result.is_complete();
        let spread = format!("+{:.0}%", 100.0 * result.spread / result.seconds);
        let ratio = at_least(is_bound, format!("{}×", rough(result.seconds / best.seconds)));
        [
            format!("{}{}", result.policy, if result.agrees { "" } else { " (disagrees)" }),
            at_least(is_bound, grouped(result.nodes)),
            cell((result.dominated > 0).then(|| grouped(result.dominated))),
            at_least(is_bound, time(result.seconds)),
            cell((result.runs > 1 && result.finished > 0).then_some(spread)),
            cell((best.is_complete() && result.agrees).then_some(ratio)),
            format!("{}/{}", result.finished, result.cases.len()),
        ]
    };
    let heading = ["policy", "nodes", "dominated", "time", "spread", "ratio", "finished"];
    Table::of_figures(heading, policies.iter().map(row))
}

/// Each row is a name, with its quality on so many `cases`.
fn quality_table<'q>(
    names: &str,
    cases: usize,
    rows: impl Iterator<Item = (String, &'q Quality)>,
) -> Table {
    let score = |score: Option<i64>| score.map_or("none".into(), signed);
    let row = |(name, quality): (String, &Quality)| {
        [
            name,
            cell((cases > 1).then(|| format!("{}/{cases}", quality.found))),
            score(quality.best_score),
            score(quality.bound),
            cell((quality.found > 0).then(|| time(quality.seconds_to_best))),
            percent(quality.primal_integral),
        ]
    };
    let heading = [names, "found", "best score", "bound", "time to best", "primal integral"];
    Table::of_figures(heading, rows.map(row))
}

fn rule_table(worth: &[RuleWorth]) -> Table {
    let row = |worth: &RuleWorth| {
        let about = if worth.sole_cuts_sampled { "about " } else { "" };
        [
            worth.rule.into(),
            grouped(worth.calls),
            grouped(worth.cuts),
            format!("{about}{}", grouped(worth.sole_cuts)),
            cell((worth.changes > 0).then(|| grouped(worth.changes))),
            time((worth.seconds_per_call * 1e9).round() / 1e9),
            cell(worth.saving.map(|saving| at_least(saving.at_least, signed(saving.nodes)))),
            cell(worth.saving.map(|saving| at_least(saving.at_least, time(saving.seconds)))),
        ]
    };
    let heading =
        ["rule", "calls", "cuts", "sole cuts", "changes", "per call", "nodes saved", "time saved"];
    Table::of_figures(heading, worth.iter().map(row))
}

impl Comparison {
    fn case_count(&self) -> usize {
        self.policies.first().map_or(0, |result| result.cases.len())
    }

    /// The work of the policies and, if that is what ranks them, their quality.
    fn policy_blocks(&self) -> Vec<Block> {
        let mut blocks = vec![Block::Table(policy_table(&self.policies))];
        if self.policies[0].quality.is_some() {
            let rows = self.policies.iter();
            let rows =
                rows.filter_map(|result| Some((result.policy.clone(), result.quality.as_ref()?)));
            blocks.push(Block::Table(quality_table("policy", self.case_count(), rows)));
        }
        blocks
    }

    fn remarks(&self) -> String {
        let mut lines = vec![self.verdict()];
        if self.policies.iter().any(|result| !result.is_complete()) {
            lines.push("≥ marks a policy that ran out of budget.".into());
        }
        if self.policies[0].quality.is_some() {
            lines.push("The primal integral is the mean gap, over the time, to the best score that any policy found. With no solution the gap is 100%.".into());
            if self.case_count() > 1 {
                lines.push("Scores, bounds and times are sums over the cases.".into());
            }
        }
        if self.common_loop {
            lines.push(
                "As some rules are added or out of declared order, no policy's were inlined."
                    .into(),
            );
        }
        if !self.disagreements.is_empty() {
            lines.push(describe_disagreements(&self.disagreements));
        } else if self.policies.iter().any(|result| result.finished > 0) {
            lines.push("The policies agree on every case that they finished.".into());
        }
        lines.join("\n")
    }

    pub(super) fn blocks(&self) -> Vec<Block> {
        if self.case_count() == 0 {
            return vec![Block::Text("There are no cases to compare policies on.".into())];
        }
        let mut blocks = self.policy_blocks();
        blocks.push(Block::Text(self.remarks()));
        if let Some(policy) = self.weighed_in.as_ref().filter(|_| !self.worth.is_empty()) {
            blocks.push(Block::Text(format!(
                "The rules of {policy}. Sole cuts are those that no other rule would have made."
            )));
            blocks.push(Block::Table(rule_table(&self.worth)));
        }
        blocks
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_blocks(f, &self.blocks())
    }
}

impl Tuning {
    fn ranking_table(&self) -> Table {
        let name =
            |ranked: &RankedRule| ranked.rule.map_or("no rule".into(), |rule| format!("+ {rule}"));
        if self.ranking.iter().all(|ranked| ranked.quality.is_some()) {
            let rows = self.ranking.iter();
            let rows = rows.filter_map(|ranked| Some((name(ranked), ranked.quality.as_ref()?)));
            return quality_table("rule", self.tuning_cases, rows);
        }
        let row = |ranked: &RankedRule| {
            let is_bound = ranked.finished < self.tuning_cases;
            [
                name(ranked),
                at_least(is_bound, grouped(ranked.nodes)),
                at_least(is_bound, time(ranked.seconds)),
                format!("{}/{}", ranked.finished, self.tuning_cases),
            ]
        };
        Table::of_figures(["rule", "nodes", "time", "finished"], self.ranking.iter().map(row))
    }

    fn finding(&self) -> String {
        let Self { tried, winner, .. } = self;
        match self.measure {
            Some(Measure::Time) => format!("The fastest of {tried} policies tried was {winner}."),
            Some(Measure::PrimalIntegral) => {
                format!(
                    "Of {tried} policies tried, none had a clearly lower primal integral than {winner}."
                )
            }
            Some(Measure::CasesFinished) => {
                format!("Of {tried} policies tried, {winner} finished the most cases.")
            }
            None => {
                format!("None of {tried} policies tried got anywhere; give them a larger budget.")
            }
        }
    }

    pub(super) fn is_repeatable(&self) -> bool {
        !self.disagreements.iter().any(|found| found.is_with_itself())
    }

    fn advice(&self) -> String {
        if !self.is_repeatable() {
            return "No policy can be advised until that is mended.".into();
        }
        let is_default_in_doubt = self.disagreements.iter().any(|found| found.policy == "default");
        let advice = match self.confirmed {
            Some(true) => "Confirmed. Use:",
            Some(false) if is_default_in_doubt => {
                "Not confirmed as better, but default is in doubt. Try:"
            }
            Some(false) => "Not confirmed, so there is no reason to change. Use:",
            None => "Not confirmed, as that needs a second case. Try:",
        };
        format!("{advice}\n--policy {}", self.policy)
    }

    pub(super) fn blocks(&self) -> Vec<Block> {
        let cases = plural(self.tuning_cases as u64, "case");
        let mut blocks = vec![
            Block::Text(format!(
                "The rules in order of worth on {cases}, each added to those above it:"
            )),
            Block::Table(self.ranking_table()),
            Block::Text(self.finding()),
        ];
        if let Some(comparison) = &self.confirmation {
            let cases = plural(comparison.case_count() as u64, "case");
            blocks.push(Block::Text(format!("On the {cases} that it was not tuned on:")));
            blocks.extend(comparison.policy_blocks());
            blocks.push(Block::Text(comparison.verdict()));
        }
        if !self.disagreements.is_empty() {
            blocks.push(Block::Text(describe_disagreements(&self.disagreements)));
        }
        blocks.push(Block::Text(self.advice()));
        blocks
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_blocks(f, &self.blocks())
    }
}
