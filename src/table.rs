//! A table of text in aligned columns.

use std::fmt;

/// The first column holds names.
pub(crate) struct Table {
    pub rows: Vec<Vec<String>>,
    /// Whether the other columns hold figures, which are set to the right.
    has_figures: bool,
}

impl Table {
    /// The first row is the heading. A column that is empty below it is left out.
    pub fn of_figures<const N: usize>(
        heading: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let mut rows: Vec<_> = rows.into_iter().collect();
        let is_used = |&column: &usize| rows.iter().any(|row| !row[column].is_empty());
        let used: Vec<_> = (0..N).filter(is_used).collect();
        rows.insert(0, heading.map(String::from));
        let used_cells =
            |row: &[String; N]| used.iter().map(|&column| row[column].clone()).collect();
        Self { rows: rows.iter().map(used_cells).collect(), has_figures: true }
    }

    /// Names, each with a text. It has no heading.
    pub fn of_texts(rows: impl IntoIterator<Item = [String; 2]>) -> Self {
        Self { rows: rows.into_iter().map(Vec::from).collect(), has_figures: false }
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        let width = |column: usize| self.rows.iter().map(|row| row[column].chars().count()).max();
        let columns = self.rows.first().map_or(0, Vec::len);
        let widths: Vec<_> = (0..columns).filter_map(width).collect();
        self.rows.iter().map(move |row| {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
                if column > 0 && self.has_figures {
                    format!("{cell:>width$}")
                } else {
                    format!("{cell:width$}")
                }
            });
            cells.collect::<Vec<_>>().join("  ").trim_end().into()
        })
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines().collect::<Vec<_>>().join("\n"))
    }
}
