//! `check`.

use std::time::Duration;

use serde_json::json;

use super::args::{Cases, Shared};
use super::cases::CaseReader;
use super::console::{INTERRUPT, catch_signals, print};
use super::list::vet_size;
use super::meter::Meter;
use super::plugins::{Declared, Problem};
use super::{Failure, Status};
use crate::model::policy::rulebook::Rulebook;
use crate::tools::check::{Checker, INSTANCES, MAX_NODES, Report};
use crate::tools::erased::{AnyProblemType, ErasedCase, ProblemType};
use crate::tools::figures::plural;
use crate::tools::plugin::{Case, Input, Plugin};
use crate::tools::view::View;

/// Without `--timeout`, the time for each case of a file and for all of them.
const FILE_TIME: (Duration, Duration) = (Duration::from_secs(5), Duration::from_secs(15));

pub(super) fn run<P: Plugin + 'static>(
    book: &Rulebook<P>,
    cases: &Cases,
    instances: Option<usize>,
    size: Option<usize>,
    shared: &Shared,
) -> Result<Status, Failure> {
    // Every rule is checked whatever the policy, but a mistyped one is still worth an error.
    book.policy(shared.policy_text()?)?;
    let (problem_type, size) =
        (ProblemType::new(book, View::plugin()), size.map(vet_size::<P>).transpose()?);
    check(&Declared::of::<P>(), &problem_type, cases, instances, size, shared)
}

pub(super) fn read_cases<'a>(
    plugin: &Declared,
    problem_type: &'a dyn AnyProblemType,
    cases: &Cases,
) -> Result<Vec<ErasedCase<'a>>, Failure> {
    let cases = CaseReader::of_plugin(plugin, cases)?.all()?.into_iter();
    let erase = |Case::<Problem> { number, text, problem }| ErasedCase {
        number,
        text: text.into(),
        problem: problem_type.instance(problem),
    };
    Ok(cases.map(erase).collect())
}

fn check(
    plugin: &Declared,
    problem_type: &dyn AnyProblemType,
    cases: &Cases,
    instances: Option<usize>,
    size: Option<usize>,
    shared: &Shared,
) -> Result<Status, Failure> {
    let given = cases.file.as_ref().map(|_| read_cases(plugin, problem_type, cases)).transpose()?;
    let file_time = (given.is_some() && shared.timeout.is_none()).then_some(FILE_TIME);
    catch_signals();
    let meter = Meter::new(shared.progress_every, None);
    let total = given.as_ref().map_or(instances.unwrap_or(INSTANCES), Vec::len) as f64;
    let show_progress = |report: &Report| {
        let (instances, nodes) =
            (plural(report.instances, "instance"), plural(report.nodes, "node"));
        meter.show_step(
            report.instances as f64 / total,
            &format!("{instances} and {nodes} checked"),
        );
    };
    let checker = Checker {
        catalog: problem_type.catalog(),
        sizes: size.map_or(plugin.check_sizes.clone(), |size| {
            size.min(*plugin.check_sizes.start())..=size
        }),
        instances,
        seed: shared.seed,
        max_nodes: shared.max_nodes.unwrap_or(MAX_NODES),
        time_limit: shared.timeout.or(file_time.map(|(each, _)| each)),
        total_time: file_time.map(|(_, all)| all),
        cancel: &INTERRUPT,
        on_instance: Some(&show_progress),
    };
    let parse = |input: &mut Input<'_>| {
        Ok((plugin.parse)(input)?.map(|problem| problem_type.instance(problem)))
    };
    let report = match &given {
        Some(cases) => checker.given(cases),
        None => checker.generated(plugin.generate, &parse),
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
    })
}
