//! Trying a rule of your own on the bundled `tempter`, without forking it:
//! `cargo run --release --example own_rule -- check tempter`.

use std::process::ExitCode;

use tremaux::{Cli, PolicyError, Rulebook};
use tremaux_problems::tempter::{Tempter, Walk};

/// With more than one step to go, the last step must come from a free cell beside the door.
fn door_is_shut_in(_: &Tempter, walk: &Walk) -> bool {
    let (row, column) = walk.door();
    let above = (row.wrapping_sub(1), column);
    let left = (row, column.wrapping_sub(1));
    let beside = [above, left, (row + 1, column), (row, column + 1)];
    walk.steps_left() > 1 && !beside.into_iter().any(|cell| walk.is_free(cell))
}

fn main() -> Result<ExitCode, PolicyError> {
    let rules =
        Rulebook::new().cut("shut-in", "no free cell is beside the door", door_is_shut_in)?;
    Ok(Cli::new().plugin_with(rules).run())
}

#[test]
fn the_added_rule_is_sound_and_saves_nodes() {
    use tremaux::check::Check;
    use tremaux::compare::Compare;

    let rules = Rulebook::new().cut("shut-in", "", door_is_shut_in).unwrap();
    let report = Check { instances: Some(18), ..Check::new(rules.clone()) }.generated();
    assert!(report.fault.is_none() && report.fired["shut-in"] > 0, "{report}");

    let cases = tremaux::Case::parse_all("5 5 20 S.... ..... ..... ..... ....D").unwrap();
    let task = tremaux::Task::Count { limit: None };
    let compare = Compare { rules, task, max_nodes: Some(u64::MAX), ..Compare::new(&cases) };
    let comparison = compare.run(&["classic", "classic,shut-in"]).unwrap();
    let nodes =
        |text| comparison.policies.iter().find(|result| result.policy == text).unwrap().nodes;
    assert!(comparison.disagreements.is_empty() && nodes("classic,shut-in") < nodes("classic"));
}
