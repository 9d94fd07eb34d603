//! A trace as a Graphviz graph.

use std::fmt::Write;

use super::Trace;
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
        let mut path: Vec<usize> = Vec::new();
        for (id, node) in self.tree.nodes.iter().skip(1).enumerate() {
            let Some(visit) = node.visits.iter().flatten().next() else { continue };
            let outcome = self.tree.texts[visit.outcome].as_str();
            let (label, shape, colour) = match (outcome, visit.rule) {
                _ if visit.folded => (
                    plural(visit.nodes, "node"),
                    "triangle",
                    if visit.goals > 0 { "#9ad5b0" } else { "#f0b4ae" },
                ),
                (_, Some(rule)) => (self.rules[rule].name.into(), "octagon", "#f5c16c"),
                ("goal", _) => (outcome.into(), "diamond", "#6fcf97"),
                ("dead_end", _) => (String::new(), "square", "#e8837a"),
                ("memo", _) => (outcome.into(), "hexagon", "#c5a8f0"),
                ("limit", _) => (outcome.into(), "circle", "#ffffff"),
                _ => (String::new(), "circle", "#8fbcef"),
            };
            let border = if node.visits.iter().any(Option::is_none) { ", penwidth=3" } else { "" };
            let _ = writeln!(
                text,
                "  n{id} [label={}, shape={shape}, fillcolor=\"{colour}\"{border}];",
                quote(&label)
            );
            path.truncate(node.level - 1);
            if let Some(parent) = path.last() {
                let _ = writeln!(
                    text,
                    "  n{parent} -> n{id} [label={}];",
                    quote(&self.tree.texts[node.label])
                );
            }
            path.push(id);
        }
        text + "}\n"
    }
}
