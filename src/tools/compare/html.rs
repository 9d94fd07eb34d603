//! A comparison or a tuning as a page.

use serde_json::json;

use super::render::Block;
use super::results::{Comparison, Disagreement, PolicyResult, Tuning};
use crate::tools::figures::signed;
use crate::tools::page;

struct Page<'a> {
    title: String,
    blocks: Vec<Block>,
    /// Where the charts and the lists of cases come from.
    comparison: Option<&'a Comparison>,
    disagreements: &'a [Disagreement],
    /// The policy to use, and the best while tuning.
    tuned: Option<[&'a str; 2]>,
}

impl Page<'_> {
    fn html(&self, trace_command: &[String]) -> String {
        let policy = |result: &PolicyResult| {
            let cases = result.cases.iter().map(|case| {
                let seconds = (case.seconds * 1e9).round() / 1e9;
                // As text, since a page's numbers hold only 53 bits.
                let scores = [case.best_score, case.bound].map(|score| score.map(signed));
                json!([case.case, case.answer, case.nodes, seconds, scores, case.seconds_to_best])
            });
            let gaps = result.quality.as_ref().map(|quality| &quality.curve);
            json!({"name": result.policy, "cases": cases.collect::<Vec<_>>(), "gaps": gaps})
        };
        let block = |block: &Block| match block {
            Block::Text(text) => json!({"text": text}),
            Block::Table(table) => json!({"table": table.rows}),
        };
        let policies = self.comparison.iter().flat_map(|comparison| &comparison.policies);
        let data = json!({
            "title": self.title,
            "blocks": self.blocks.iter().map(block).collect::<Vec<_>>(),
            "policies": policies.map(policy).collect::<Vec<_>>(),
            "worth": self.comparison.map(|comparison| &comparison.worth),
            "disagreements": self.disagreements,
            "tuned": self.tuned,
            "trace_command": trace_command,
        });
        let scripts = [include_str!("page/charts.js"), include_str!("page/report.js")];
        page::assemble(
            include_str!("page/report.html"),
            include_str!("page/report.css"),
            &scripts,
            &data,
        )
    }
}

impl Comparison {
    /// One HTML file with the tables, the charts and the hardest cases, that opens offline.
    pub fn html(&self) -> String {
        self.html_with(&[])
    }

    /// The same, showing how to trace a case: by these words, then `--case`, `--policy` and `-o`.
    pub fn html_with(&self, trace_command: &[String]) -> String {
        let (title, disagreements) =
            (format!("{}: {}", self.problem, self.task), &self.disagreements);
        Page { title, blocks: self.blocks(), comparison: Some(self), disagreements, tuned: None }
            .html(trace_command)
    }
}

impl Tuning {
    /// One HTML file with the policy to use, the ranking and the confirmation, that opens offline.
    pub fn html(&self) -> String {
        self.html_with(&[])
    }

    /// The same, with commands as in [`Comparison::html_with`].
    pub fn html_with(&self, trace_command: &[String]) -> String {
        let (comparison, disagreements) = (self.confirmation.as_ref(), &self.disagreements);
        let title = comparison
            .map_or("Tuning".into(), |of| format!("{}: tuning for {}", of.problem, of.task));
        Page {
            title,
            blocks: self.blocks(),
            comparison,
            disagreements,
            tuned: self.is_repeatable().then_some([&self.policy, &self.winner]),
        }
        .html(trace_command)
    }
}
