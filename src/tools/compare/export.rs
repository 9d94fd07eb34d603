//! A comparison as Markdown, CSV and JSON Lines.

use indexmap::IndexSet;
use serde_json::json;

use super::render::Block;
use super::results::{Comparison, PolicyResult};
use crate::table::Table;

const CSV_COLUMNS: [&str; 12] = [
    "policy",
    "finished",
    "cases",
    "agrees",
    "nodes",
    "dominated",
    "seconds",
    "spread",
    "best_score",
    "bound",
    "seconds_to_best",
    "primal_integral",
];

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\`*_[]<>|&~$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

fn markdown_table(table: &Table) -> String {
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row.iter().map(|cell| escape_markdown(cell)).collect();
        format!("| {} |", cells.join(" | "))
    };
    let mut lines: Vec<_> = table.rows.iter().map(line).collect();
    lines.insert(1, format!("|---|{}", "--:|".repeat(table.rows[0].len().saturating_sub(1))));
    lines.join("\n")
}

/// A spreadsheet would take a cell that starts with a sign for a formula.
fn csv_text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.into() }
}

fn csv_row(result: &PolicyResult, rules: &IndexSet<&str>) -> Vec<String> {
    fn cell(figure: Option<impl ToString>) -> String {
        figure.map(|figure| figure.to_string()).unwrap_or_default()
    }
    let quality = result.quality.as_ref();
    let mut row = vec![
        csv_text(&result.policy),
        result.finished.to_string(),
        result.cases.len().to_string(),
        result.agrees.to_string(),
        result.nodes.to_string(),
        result.dominated.to_string(),
        format!("{:.9}", result.seconds),
        format!("{:.9}", result.spread),
        cell(quality.and_then(|quality| quality.best_score)),
        cell(quality.and_then(|quality| quality.bound)),
        cell(quality.map(|quality| format!("{:.9}", quality.seconds_to_best))),
        cell(quality.map(|quality| format!("{:.9}", quality.primal_integral))),
    ];
    for &rule in rules {
        let work = result.rules.get(rule);
        row.push(cell(work.map(|work| work.calls)));
        row.push(cell(work.map(|work| work.cuts)));
    }
    row
}

impl Comparison {
    /// The tables and the verdict in Markdown.
    pub fn markdown(&self) -> String {
        let mut parts = Vec::new();
        for block in self.blocks() {
            match block {
                Block::Text(text) => parts.extend(text.lines().map(str::trim).map(escape_markdown)),
                Block::Table(table) => parts.push(markdown_table(&table)),
            }
        }
        parts.join("\n\n") + "\n"
    }

    /// A row for each policy, with two columns for each rule.
    pub fn csv(&self) -> String {
        let rules: IndexSet<_> =
            self.policies.iter().flat_map(|result| result.rules.keys().copied()).collect();
        let mut heading = Vec::from(CSV_COLUMNS.map(String::from));
        for rule in &rules {
            heading.extend(["calls", "cuts"].map(|what| csv_text(&format!("{rule} {what}"))));
        }
        let rows = self.policies.iter().map(|result| csv_row(result, &rules));
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in [heading].into_iter().chain(rows) {
            writer.write_record(row).expect("the rows are of one length");
        }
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
