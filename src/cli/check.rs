//! `check`.

use std::time::Duration;

use serde_json::json;

use super::args::{Cases, Shared};
use super::cases::CaseReader;
use super::console::{INTERRUPT, catch_signals, print};
use super::list::vet_size;
use super::meter::Meter;
use super::{Failure, Status};
use crate::model::policy::rulebook::Rulebook;
use crate::tools::check::{Check, Report};
use crate::tools::figures::plural;
use crate::tools::plugin::Plugin;

/// Without `--timeout`, the time for each case of a file and for all of them.
const FILE_TIME: (Duration, Duration) = (Duration::from_secs(5), Duration::from_secs(15));

pub(super) fn run<P: Plugin>(
    book: &Rulebook<P>,
    cases: &Cases,
    instances: Option<usize>,
    size: Option<usize>,
    shared: &Shared,
) -> Result<Status, Failure> {
    // Every rule is checked whatever the policy, but a mistyped one is still worth an error.
    book.policy(shared.policy_text()?)?;
    let mut check = Check {
        instances,
        seed: shared.seed,
        time_limit: shared.timeout,
        cancel: INTERRUPT.clone(),
        ..Check::new(book.clone())
    };
    check.max_nodes = shared.max_nodes.unwrap_or(check.max_nodes);
    if let Some(size) = size {
        check.sizes = size.min(*check.sizes.start())..=vet_size::<P>(size)?;
    }
    let given = cases.file.as_ref().map(|_| CaseReader::open(cases)?.all()).transpose()?;
    if given.is_some() && shared.timeout.is_none() {
        (check.time_limit, check.total_time) = (Some(FILE_TIME.0), Some(FILE_TIME.1));
    }
    catch_signals();
    let meter = Meter::new(shared.progress_every, None);
    let total =
        given.as_ref().map_or(instances.unwrap_or(crate::tools::check::INSTANCES), Vec::len) as f64;
    check.on_instance = Some(Box::new(move |report| {
        let done = format!(
            "{} and {} checked",
            plural(report.instances, "instance"),
            plural(report.nodes, "node")
        );
        meter.show_step(report.instances as f64 / total, &done);
    }));
    let report = given.as_ref().map_or_else(|| check.generated(), |cases| check.cases(cases));
    drop(check);
    print(&if shared.json {
        format!("{}\n", as_json(&report))
    } else {
        format!("{}: {report}\n", P::NAME)
    })?;

    // A generator may overshoot now and then; that leaves a check incomplete only if it always does.
    let all_were_asked_for =
        given.is_some() || shared.max_nodes.is_some() || shared.timeout.is_some();
    let incomplete = if all_were_asked_for {
        report.cut_short + report.not_reached > 0
    } else {
        report.cut_short == report.instances
    };
    Ok(match report.fault {
        Some(_) => Status::Fault,
        None if incomplete || INTERRUPT.is_cancelled() => Status::Incomplete,
        None => Status::Finished,
    })
}

fn as_json(report: &Report) -> serde_json::Value {
    let fault = report.fault.as_ref().map(|fault| {
        let places: Vec<_> = fault.places.iter().map(|place| json!({"moves": place.moves, "drawing": place.drawing})).collect();
        json!({
            "kind": fault.kind.to_string(), "rule": fault.rule, "detail": fault.detail, "instance": fault.instance,
            "case": fault.case, "policy": fault.policy, "places": places, "solution": fault.solution,
        })
    });
    let fired: serde_json::Map<_, _> =
        report.fired.iter().map(|(&name, &fired)| (name.into(), fired.into())).collect();
    json!({
        "fault": fault, "instances": report.instances, "nodes": report.nodes, "fired": fired, "key_pairs": report.key_pairs,
        "settings": report.settings, "settings_tried": report.settings_tried,
        "unchecked_rules": report.unchecked_rules(), "cut_short": report.cut_short, "not_reached": report.not_reached,
    })
}
