//! What `check` found.

use std::fmt;

use super::fault::Fault;
use crate::model::policy::catalog::Names;
use crate::table::Table;
use crate::tools::figures::{grouped, plural};

/// What a check examined, and the fault if it found one.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The instances that were examined, in full or not.
    pub instances: u64,
    /// Those of them on which some search was cut short.
    pub cut_short: u64,
    /// Those whose states recur, and were too many to hold. They were checked near the root.
    pub too_many_states: u64,
    /// Those of them in which no moves led back to an earlier key.
    pub key_never_repeats: u64,
    /// Given cases that the time did not reach.
    pub not_reached: u64,
    /// The nodes of all its searches.
    pub nodes: u64,
    /// How often each rule fired where its claim could be tested.
    pub fired: Names<u64>,
    /// Pairs of states with one key whose futures were compared; `None` if there is no key.
    pub key_pairs: Option<u64>,
    /// The same for pairs of which one has better resources; `None` if the key has no resources.
    pub dominance_pairs: Option<u64>,
    /// The combinations of the problem's settings that it set out to try.
    pub settings: usize,
    /// Those of them that it reached.
    pub settings_tried: usize,
    /// The first fault, shrunk if its instance was generated.
    pub fault: Option<Box<Fault>>,
}

impl Report {
    /// The rules that never fired, and so were not checked.
    pub fn unchecked_rules(&self) -> Vec<&'static str> {
        self.fired.iter().filter(|(_, fired)| **fired == 0).map(|(name, _)| *name).collect()
    }

    /// For a `#[test]`.
    ///
    /// # Panics
    /// With the report, if there is a fault, a rule never fired, or no instance was searched in full.
    #[track_caller]
    pub fn assert_sound(&self) {
        assert!(
            self.fault.is_none()
                && self.unchecked_rules().is_empty()
                && self.cut_short < self.instances,
            "\n{self}\n"
        );
    }

    fn headline(&self) -> String {
        let work =
            format!("{} and {}", plural(self.instances, "instance"), plural(self.nodes, "node"));
        let unchecked = self.unchecked_rules();
        if self.cut_short >= self.instances {
            format!("incomplete: no instance could be searched in full, in {work}")
        } else if !unchecked.is_empty() {
            format!("incomplete: `{}` never fired in {work}", unchecked.join("`, `"))
        } else {
            format!("no fault in {work}")
        }
    }

    fn table(&self) -> Table {
        let mut rows = Vec::new();
        for (&name, &fired) in &self.fired {
            rows.push(match fired {
                0 => [name.into(), "not checked: it never fired".into()],
                _ => [name.into(), format!("fired {}", plural(fired, "time"))],
            });
        }
        rows.extend(self.key_pairs.map(|pairs| match pairs {
            0 => ["memo key".into(), "not checked: no two states shared one".into()],
            _ => ["memo key".into(), format!("{} of states compared", plural(pairs, "pair"))],
        }));
        rows.extend(self.dominance_pairs.map(|pairs| match pairs {
            0 => ["dominance".into(), "not checked: no state was better than another".into()],
            _ => ["dominance".into(), format!("{} of states compared", plural(pairs, "pair"))],
        }));
        if self.settings > 1 {
            let tried = format!("{} of {} combinations tried", self.settings_tried, self.settings);
            rows.push(["settings".into(), tried]);
        }
        Table::of_texts(rows)
    }

    /// What was not checked, and why.
    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.key_never_repeats > 0 {
            notes.push(format!(
                "the key never repeats: on {} of the instances, the states went on past the limit and no \
                 moves led back to an earlier key. If some should, the key holds something that only \
                 grows, such as the steps or the cost so far. Leave that out.",
                grouped(self.key_never_repeats)
            ));
        }
        if self.too_many_states > self.key_never_repeats {
            notes.push(format!(
                "checked near the root only: {} of the instances had more states than `max_nodes`, or \
                 than could be held",
                grouped(self.too_many_states - self.key_never_repeats)
            ));
        }
        if self.cut_short > 0 {
            let instances = grouped(self.cut_short);
            notes.push(format!(
                "not checked in full: the search was cut short on {instances} of the instances"
            ));
        }
        if self.not_reached > 0 {
            let cases = plural(self.not_reached, "further case");
            notes.push(format!("not checked: {cases} that the time did not reach"));
        }
        notes
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(fault) = &self.fault {
            return fault.fmt(f);
        }
        if self.instances + self.not_reached == 0 {
            return f.write_str("not checked: there was no instance");
        }
        f.write_str(&self.headline())?;
        self.table().lines().try_for_each(|line| write!(f, "\n  {line}"))?;
        self.notes().iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}
