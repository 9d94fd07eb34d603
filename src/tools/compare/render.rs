//! A comparison as text, Markdown, CSV and JSON Lines, and a tuning as text.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::results::{Comparison, Disagreement, PolicyResult, RankedRule, RuleWorth, Tuning};
use super::table::{Table, escape_markdown};
use crate::tools::figures::{OUT_OF_RANGE, grouped, plural, rough, time};

const MOST_DISAGREEMENTS: usize = 10;

/// A part of a report, the same in every format but CSV and JSON.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Block {
    Text(String),
    Table(Table),
}

fn write_blocks(f: &mut fmt::Formatter<'_>, blocks: &[Block]) -> fmt::Result {
    let parts = blocks.iter().map(|block| match block {
        Block::Text(text) => text.clone(),
        Block::Table(table) => table.aligned(),
    });
    f.write_str(&parts.collect::<Vec<_>>().join("\n\n"))
}

fn at_least(is_bound: bool, figure: String) -> String {
    if is_bound { format!("≥ {figure}") } else { figure }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { case, policy, answer, reference, reference_answer } = self;
        write!(f, "case {case}: {policy} gives {answer}, but {reference} gives {reference_answer}")
    }
}

fn describe_disagreements(all: &[Disagreement]) -> String {
    let mut text = String::from(
        "The policies DISAGREE, so a rule, key or order is wrong; check can show which.",
    );
    text.extend(
        all.iter().take(MOST_DISAGREEMENTS).map(|disagreement| format!("\n  {disagreement}")),
    );
    text.extend(
        (all.len() > MOST_DISAGREEMENTS)
            .then(|| format!("\n  and {} more", all.len() - MOST_DISAGREEMENTS)),
    );
    text
}

impl Comparison {
    fn policy_row(&self, result: &PolicyResult) -> [String; 7] {
        let (best, is_bound) = (&self.policies[0], !result.is_complete());
        [
            format!("{}{}", result.policy, if result.agrees { "" } else { " (disagrees)" }),
            at_least(is_bound, grouped(result.nodes)),
            at_least(is_bound, time(result.seconds)),
            if result.runs > 1 {
                format!("+{:.0}%", 100.0 * result.spread / result.seconds)
            } else {
                String::new()
            },
            if best.is_complete() {
                at_least(is_bound, format!("{}×", rough(result.seconds / best.seconds)))
            } else {
                String::new()
            },
            format!("{}/{}", result.finished, result.cases.len()),
            result
                .estimated_nodes
                .map(|nodes| {
                    format!(
                        "{}{}",
                        if nodes > OUT_OF_RANGE { "" } else { "about " },
                        rough(nodes.round())
                    )
                })
                .unwrap_or_default(),
        ]
    }

    fn rule_row(worth: &RuleWorth) -> [String; 8] {
        let signed = |number: i64| {
            format!("{}{}", if number < 0 { "-" } else { "" }, grouped(number.unsigned_abs()))
        };
        [
            worth.rule.into(),
            grouped(worth.calls),
            grouped(worth.cuts),
            format!(
                "{}{}",
                if worth.sole_cuts_sampled { "about " } else { "" },
                grouped(worth.sole_cuts)
            ),
            if worth.changes > 0 { grouped(worth.changes) } else { String::new() },
            time((worth.seconds_per_call * 1e9).round() / 1e9),
            worth
                .saving
                .map(|saving| at_least(saving.at_least, signed(saving.nodes)))
                .unwrap_or_default(),
            worth
                .saving
                .map(|saving| at_least(saving.at_least, time(saving.seconds)))
                .unwrap_or_default(),
        ]
    }

    /// What won, and by how much.
    pub fn verdict(&self) -> String {
        let [best, others @ ..] = &self.policies[..] else { return String::new() };
        let cases = plural(best.cases.len() as u64, "case");
        let (Some(second), Some(last)) = (others.first(), others.last()) else {
            let obstacle =
                best.obstacle.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
            return format!("{} finished {} of {cases}{obstacle}.", best.policy, best.finished);
        };
        if let Some(obstacle) = &best.obstacle {
            return format!("No clear winner, as {} was stopped: {obstacle}.", best.policy);
        } else if best.finished == 0 {
            return "No policy finished a case; give them a larger budget.".into();
        } else if !best.is_complete() && best.finished == second.finished {
            return format!(
                "No clear winner: {} and {} each finished {} of {cases}; give them a larger budget.",
                best.policy, second.policy, best.finished
            );
        } else if !best.is_complete() {
            return format!(
                "{} finished the most: {} of {cases}, against {} for {}.",
                best.policy, best.finished, second.finished, second.policy
            );
        }
        let lead = |other: &PolicyResult| {
            let bound = if other.is_complete() { "" } else { "at least " };
            let note = if best.beats(other) { "" } else { " (within the noise)" };
            format!(
                "{bound}{}× as fast as {}{note}",
                rough(other.seconds / best.seconds),
                other.policy
            )
        };
        let more = if others.len() > 1 { format!(", and {}", lead(last)) } else { String::new() };
        let caveat = if best.agrees { "" } else { " But its answers are in doubt." };
        match self.winner() {
            Some(_) => format!("{} won: {}{more}.{caveat}", best.policy, lead(second)),
            None => format!("No clear winner: {} is {}{more}.{caveat}", best.policy, lead(second)),
        }
    }

    pub(super) fn blocks(&self) -> Vec<Block> {
        if self.policies.iter().all(|result| result.cases.is_empty()) {
            return vec![Block::Text("There are no cases to compare policies on.".into())];
        }
        let rows = self.policies.iter().map(|result| self.policy_row(result));
        let mut blocks = vec![Block::Table(Table::new(
            ["policy", "nodes", "time", "spread", "ratio", "finished", "whole tree, estimated"],
            rows,
        ))];
        let mut text = self.verdict();
        if self.policies.iter().any(|result| !result.is_complete()) {
            text += "\n≥ marks a policy that ran out of budget. The estimate is of the whole tree: an early solution, memo hits or a tighter bound can cut it by far.";
        }
        if self.common_loop {
            text += "\nAs some rules are added or out of declared order, no policy's were inlined.";
        }
        text += "\n";
        text += &if self.disagreements.is_empty() {
            "The policies agree on every case that they finished.".into()
        } else {
            describe_disagreements(&self.disagreements)
        };
        blocks.push(Block::Text(text));
        if let Some(policy) = &self.weighed_in {
            blocks.push(Block::Text(format!(
                "The rules of {policy}. Sole cuts are those that no other rule would have made."
            )));
            let heading = [
                "rule",
                "calls",
                "cuts",
                "sole cuts",
                "changes",
                "per call",
                "nodes saved",
                "time saved",
            ];
            blocks.push(Block::Table(Table::new(heading, self.worth.iter().map(Self::rule_row))));
        }
        blocks
    }

    /// The tables and the verdict in Markdown.
    pub fn markdown(&self) -> String {
        let parts = self.blocks().into_iter().map(|block| match block {
            Block::Text(text) => text
                .lines()
                .map(|line| escape_markdown(line.trim()))
                .collect::<Vec<_>>()
                .join("\n\n"),
            Block::Table(table) => table.markdown(),
        });
        parts.collect::<Vec<_>>().join("\n\n") + "\n"
    }

    /// A row for each policy, with two columns for each rule.
    pub fn csv(&self) -> String {
        // A spreadsheet would take such a cell for a formula.
        let as_text = |text: &str| {
            if text.trim_start().starts_with(['=', '+', '-', '@']) {
                format!("'{text}")
            } else {
                text.into()
            }
        };
        let rules: indexmap::IndexSet<_> =
            self.policies.iter().flat_map(|result| result.rules.keys()).collect();
        let heading = [
            "policy",
            "finished",
            "cases",
            "agrees",
            "nodes",
            "estimated_nodes",
            "seconds",
            "spread",
        ]
        .map(String::from);
        let mut rows = vec![
            heading
                .into_iter()
                .chain(rules.iter().flat_map(|rule| {
                    ["calls", "cuts"].map(|what| as_text(&format!("{rule} {what}")))
                }))
                .collect::<Vec<_>>(),
        ];
        for result in &self.policies {
            let estimate =
                result.estimated_nodes.map(|nodes| format!("{nodes:.3e}")).unwrap_or_default();
            let mut row = vec![
                as_text(&result.policy),
                result.finished.to_string(),
                result.cases.len().to_string(),
                result.agrees.to_string(),
                result.nodes.to_string(),
                estimate,
            ];
            row.extend([result.seconds, result.spread].map(|seconds| format!("{seconds:.9}")));
            row.extend(rules.iter().flat_map(|&rule| {
                result
                    .rules
                    .get(rule)
                    .map(|rule| [rule.calls, rule.cuts].map(|number| number.to_string()))
                    .unwrap_or_default()
            }));
            rows.push(row);
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        rows.iter()
            .try_for_each(|row| writer.write_record(row))
            .expect("the rows are of one length");
        String::from_utf8_lossy(&writer.into_inner().expect("memory can be written")).into()
    }

    /// One JSON object a line, for each policy. The weighed policy's rules carry their worth.
    pub fn json_lines(&self) -> String {
        let line = |result: &PolicyResult| {
            let mut line = json!(result);
            line["cases"] = result.cases.len().into();
            for worth in
                self.worth.iter().filter(|_| self.weighed_in.as_ref() == Some(&result.policy))
            {
                line["rules"][worth.rule] = json!(worth);
            }
            format!("{line}\n")
        };
        self.policies.iter().map(line).collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_blocks(f, &self.blocks())
    }
}

impl Tuning {
    pub(super) fn blocks(&self) -> Vec<Block> {
        let row = |ranked: &RankedRule| {
            let bound = if ranked.finished < self.tuning_cases { "≥ " } else { "" };
            let name = ranked.rule.map_or("no rule".into(), |rule| format!("+ {rule}"));
            [
                name,
                format!("{bound}{}", grouped(ranked.nodes)),
                format!("{bound}{}", time(ranked.seconds)),
                format!("{}/{}", ranked.finished, self.tuning_cases),
            ]
        };
        let cases = plural(self.tuning_cases as u64, "case");
        let mut blocks = vec![
            Block::Text(format!(
                "The rules in order of worth on {cases}, each added to those above it:"
            )),
            Block::Table(Table::new(
                ["rule", "nodes", "time", "finished"],
                self.ranking.iter().map(row),
            )),
            Block::Text(format!(
                "The fastest of {} policies tried was {}.",
                self.tried, self.winner
            )),
        ];
        if let Some(comparison) = &self.confirmation {
            blocks.push(Block::Text(format!(
                "On the {} that it was not tuned on:",
                plural(comparison.policies[0].cases.len() as u64, "case")
            )));
            blocks.extend(comparison.blocks().into_iter().take(1));
            blocks.push(Block::Text(comparison.verdict()));
        }
        blocks.extend(
            (!self.disagreements.is_empty())
                .then(|| Block::Text(describe_disagreements(&self.disagreements))),
        );
        let verdict = match self.confirmed {
            Some(true) => "Confirmed. Use:",
            Some(false) if self.disagreements.iter().any(|found| found.policy == "default") => {
                "Not confirmed as faster, but default is in doubt. Try:"
            }
            Some(false) => "Not confirmed, so there is no reason to change. Use:",
            None => "Not confirmed, as that needs a second case. Try:",
        };
        blocks.push(Block::Text(format!("{verdict}\n--policy {}", self.policy)));
        blocks
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_blocks(f, &self.blocks())
    }
}
