//! A trace as a Graphviz graph.

use super::recorder::{Kept, Outcome};
use super::{Record, Trace};
use crate::tools::figures::plural;

/// Graphviz reads escapes and character entities inside a quoted string.
fn quote(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
            .replace('\n', "\\n")
            .replace(char::is_control, " ")
    )
}

impl Trace {
    /// The tree in Graphviz's DOT language, with the page's shapes and colours.
    pub fn dot(&self) -> String {
        let mut text = format!(
            "digraph search {{\n  graph [label={}, ordering=out];\n  node [style=filled, fontsize=10];\n",
            quote(&self.title)
        );
        let rows = match self.merged() {
            Some(merged) => merged.rows,
            None => (0..self.runs[0].tree.nodes.len())
                .map(|index| ([Some(index), None], None))
                .collect(),
        };
        let mut path: Vec<usize> = Vec::new();
        for (id, (pair, only)) in rows.into_iter().skip(1).enumerate() {
            // Of two searches, the one that went less far here shows where they part.
            let sides = self.runs.iter().zip(pair).filter_map(|(run, index)| Some((run, index?)));
            let size = |&(run, index): &(&Record, usize)| run.tree.nodes[index].kept.totals.nodes;
            let Some((run, index)) = sides.min_by_key(size) else { continue };
            let Kept { level, outcome, totals, .. } = &run.tree.nodes[index].kept;
            let (label, shape, colour) = match *outcome {
                _ if run.tree.is_folded(index) => {
                    let colour = if totals.solutions == 0 { "#f0b4ae" } else { "#9ad5b0" };
                    (plural(totals.nodes, "node"), "triangle", colour)
                }
                Outcome::Cut(rule) => {
                    (run.rules[usize::from(rule)].name.into(), "octagon", "#f5c16c")
                }
                Outcome::Goal => (outcome.name().into(), "diamond", "#6fcf97"),
                Outcome::WeakGoal => (String::new(), "diamond", "#ffffff"),
                Outcome::DeadEnd => (String::new(), "square", "#e8837a"),
                Outcome::Memo => (outcome.name().into(), "hexagon", "#c5a8f0"),
                Outcome::Dominated => (outcome.name().into(), "hexagon", "#ffffff"),
                Outcome::Limit => (outcome.name().into(), "circle", "#ffffff"),
                Outcome::Branch | Outcome::Lump => (String::new(), "circle", "#8fbcef"),
            };
            let (label, border) = (quote(&label), if only.is_some() { ", penwidth=3" } else { "" });
            text += &format!(
                "  n{id} [label={label}, shape={shape}, fillcolor=\"{colour}\"{border}];\n"
            );
            path.truncate(level - 1);
            if let Some(parent) = path.last() {
                text +=
                    &format!("  n{parent} -> n{id} [label={}];\n", quote(run.tree.label(index)));
            }
            path.push(id);
        }
        text + "}\n"
    }
}
