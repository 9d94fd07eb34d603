//! A table of text, as aligned columns or as Markdown.

use serde::Serialize;

/// The first row is the heading. The first column holds names, and the others figures.
#[derive(Serialize)]
pub(super) struct Table(pub Vec<Vec<String>>);

impl Table {
    pub fn new<const N: usize>(
        heading: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        let used: Vec<_> =
            (0..N).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
        Self(
            [heading.map(String::from)]
                .into_iter()
                .chain(rows)
                .map(|row| used.iter().map(|&column| row[column].clone()).collect())
                .collect(),
        )
    }

    pub fn aligned(&self) -> String {
        let width =
            |column: usize| self.0.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let line = |row: &Vec<String>| {
            let cells =
                row.iter().enumerate().map(|(column, cell)| match (column, width(column)) {
                    (0, width) => format!("{cell:width$}"),
                    (_, width) => format!("{cell:>width$}"),
                });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_string()
        };
        self.0.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    pub fn markdown(&self) -> String {
        let mut lines: Vec<_> = self
            .0
            .iter()
            .map(|row| {
                format!(
                    "| {} |",
                    row.iter().map(|cell| escape_markdown(cell)).collect::<Vec<_>>().join(" | ")
                )
            })
            .collect();
        lines.insert(1, format!("|---|{}", "--:|".repeat(self.0[0].len().saturating_sub(1))));
        lines.join("\n")
    }
}

pub(super) fn escape_markdown(text: &str) -> String {
    let escape = |c: char| {
        ["\\`*_[]<>|&~$".contains(c).then_some('\\'), Some(if c.is_control() { ' ' } else { c })]
    };
    text.chars().flat_map(escape).flatten().collect()
}
