//! The settings that say how to read a file that could be read in two ways.

use tremaux::{Input, InputError, Setting};

pub(in crate::clique) const SETTINGS: &[Setting] = &[
    Setting::new("format", "`edges`, `bipartite`, `adjacency`, `matrix` or `metis`")
        .read_with(|input| one_of(input, &["edges", "bipartite", "adjacency", "matrix", "metis"])),
    Setting::new("columns", "the two columns that hold an edge's vertices, as in `2,3`").read_with(
        |input| {
            checked(input, "two different columns, as in `2,3`", |text| columns(text).is_some())
        },
    ),
    Setting::new("header", "how many lines, other than comments, stand above the data").read_with(
        |input| checked(input, "a number of lines", |text| text.parse::<usize>().is_ok()),
    ),
    Setting::new("comments", "the marks that start a comment, or `none`; `# % //` unless set"),
    Setting::new("zeros", "whether a Matrix Market entry of 0 is an `edge` or `ignored`")
        .read_with(|input| one_of(input, &["edge", "ignored"])),
];

/// Two columns that are counted from 1, as indices.
pub(super) fn columns(text: &str) -> Option<[usize; 2]> {
    let index = |text: &str| text.trim().parse::<usize>().ok()?.checked_sub(1);
    let (one, other) = text.split_once([',', ' '])?;
    let indices = [index(one)?, index(other)?];
    (indices[0] != indices[1]).then_some(indices)
}

fn one_of(input: &mut Input<'_>, values: &[&str]) -> Result<String, InputError> {
    checked(input, &format!("one of `{}`", values.join("`, `")), |text| values.contains(&text))
}

/// Takes the rest of the line as a setting's value.
fn checked(
    input: &mut Input<'_>,
    expected: &str,
    is_valid: impl Fn(&str) -> bool,
) -> Result<String, InputError> {
    let rest = if input.at_line_end() { None } else { input.line()? };
    let value = rest.unwrap_or_default().to_lowercase();
    if is_valid(&value) {
        Ok(value)
    } else {
        Err(input.error(format!("the setting must be {expected}, not {}", Input::quote(&value))))
    }
}
