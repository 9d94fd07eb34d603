//! Telling solutions apart, and comparing lists of them.

use crate::tools::erased::AnyNode;

/// A solution.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Found {
    /// Its name or, failing that, the best guess at what tells it from others.
    identity: String,
    pub value: i64,
    is_named: bool,
    pub text: String,
}

impl Found {
    pub fn new(goal: &dyn AnyNode<'_>, value: i64) -> Self {
        if let Some(name) = goal.solution_name() {
            return Self { identity: name.clone(), value, is_named: true, text: name };
        }
        let text = goal.labels().join(" ");
        let drawing = goal.draw();
        let identity = if drawing.is_empty() { text.clone() } else { drawing };
        Self { identity, value, is_named: false, text }
    }

    /// As one of several that are equally good.
    pub fn by_value_alone(self) -> Self {
        Self { identity: String::new(), is_named: true, ..self }
    }
}

/// How a second list of solutions differs from a first.
pub(super) struct Difference<'a> {
    /// Whether the second lacks a solution, as opposed to having one more.
    pub is_loss: bool,
    /// That solution, if it can be told which.
    pub example: Option<&'a Found>,
}

/// Both lists are sorted. Solutions without names differ only in their number or their values.
pub(super) fn difference<'a>(first: &'a [Found], second: &'a [Found]) -> Option<Difference<'a>> {
    let identity = |found: &'a Found| (&found.identity, found.value);
    let missing = |left: &'a [Found], right: &'a [Found]| {
        let mut right = right.iter().map(identity);
        left.iter()
            .find(|&found| right.find(|&other| other >= identity(found)) != Some(identity(found)))
    };
    let (lost, added) = (missing(first, second), missing(second, first));
    let example = lost.or(added)?;
    if example.is_named || lost.is_none() || added.is_none() {
        return Some(Difference { is_loss: lost.is_some(), example: Some(example) });
    }
    let [had, has] = [first, second].map(|list| {
        let mut values: Vec<_> = list.iter().map(|found| found.value).collect();
        values.sort_unstable();
        values
    });
    (had != has).then_some(Difference { is_loss: had.len() >= has.len(), example: None })
}
