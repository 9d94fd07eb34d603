//! `check`.

use std::time::Duration;

use serde_json::json;

use super::args::Cases;
use super::console::{INTERRUPT, catch_signals, print};
use super::failure::{Failure, Status};
use super::lab::Lab;
use super::list::vet_size;
use super::meter::Meter;
use crate::tools::check::Report;
use crate::tools::check::examiner::{Examiner, MAX_NODES};
use crate::tools::check::given::check_given;
use crate::tools::check::random::{INSTANCES, Sample, check_generated};
use crate::tools::figures::plural;
use crate::tools::plugin::Input;

/// Without `--timeout`, the time for each case of a file and for all of them.
const CASE_TIME: Duration = Duration::from_secs(5);
const FILE_TIME: Duration = Duration::from_secs(15);

pub(super) fn run(
    lab: &Lab<'_>,
    cases: &Cases,
    instances: Option<usize>,
    size: Option<usize>,
) -> Result<Status, Failure> {
    let Lab { plugin, shared, .. } = *lab;
    // Every rule is checked whatever the policy, but a mistyped one is still worth an error.
    lab.plans(shared.policy_text()?)?;
    let sizes = match size {
        Some(size) => vet_size(plugin, size)?.min(*plugin.check_sizes.start())..=size,
        None => plugin.check_sizes.clone(),
    };
    let given = cases.file.as_ref().map(|_| lab.all_cases(cases)).transpose()?;
    let is_timed = given.is_some() && shared.timeout.is_none();
    catch_signals();
    let meter = Meter::new(shared.progress_every, None);
    let total = given.as_ref().map_or(instances.unwrap_or(INSTANCES), Vec::len) as f64;
    let show_progress = |report: &Report| {
        let done = plural(report.instances, "instance");
        let text = format!("{done} and {} checked", plural(report.nodes, "node"));
        meter.show_step(report.instances as f64 / total, &text);
    };
    let examiner = Examiner {
        catalog: lab.catalog,
        max_nodes: shared.max_nodes.unwrap_or(MAX_NODES),
        time_limit: shared.timeout.or(is_timed.then_some(CASE_TIME)),
        cancel: &INTERRUPT,
        on_instance: &show_progress,
    };
    let report = match &given {
        Some(cases) => check_given(examiner, cases, is_timed.then_some(FILE_TIME)),
        None => {
            let parse = |input: &mut Input<'_>| Ok((plugin.parse)(input)?.map(lab.erase));
            let sample = Sample { sizes, instances, seed: shared.seed };
            check_generated(examiner, &sample, plugin.generate, &parse)
        }
    };
    drop(meter);
    print(&if shared.json {
        format!("{}\n", as_json(&report))
    } else {
        format!("{}: {report}\n", plugin.name)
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
        "dominance_pairs": report.dominance_pairs, "too_many_states": report.too_many_states, "key_never_repeats": report.key_never_repeats,
    })
}
