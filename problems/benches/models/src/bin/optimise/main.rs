//! Hard optimisation, beside `create_cabs` of the `rpid` crate on the same model and one thread.

mod line;
mod model;
mod talent;
mod tardiness;
mod tour;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Duration;

use tremaux::{Outcome, Search};
use tremaux_models::{Options, Runner, Table};

use line::Line;
use model::{ForTremaux, Model, by_cabs};
use talent::Talent;
use tardiness::Tardiness;
use tour::Tour;

const TIME_TO_PROVE: Duration = Duration::from_secs(5);
const TIME_TO_IMPROVE: Duration = Duration::from_secs(1);

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = Options::from_args();
    options.runs.get_or_insert(1);
    let time_to_prove = *options.time_limit.get_or_insert(TIME_TO_PROVE);

    let mut tours = options.tours.as_deref().map_or(Ok(Vec::new()), read_tours)?;
    tours.retain(|(title, _)| options.selects(title));
    let is_proved = |(_, tour): &(String, Tour)| {
        options.alone || !by_cabs(tour, Some(time_to_prove)).is_time_limit_reached
    };
    let (proved, unproved): (Vec<_>, Vec<_>) = tours.into_iter().partition(is_proved);

    Table::print(&options, "Tours with time windows, proved", "`rpid`", |table| {
        for (title, tour) in &proved {
            time_proof(table, title, tour);
        }
        for (towns, width) in [(20, 14_000), (30, 9000), (40, 9500), (60, 8500)] {
            time_proof(
                table,
                &format!("random tour of {towns} towns"),
                &Tour::random(towns, width, 1),
            );
        }
    });
    Table::print(&options, "Line balancing, proved", "`rpid`", |table| {
        for tasks in [50, 56, 58, 60, 64] {
            time_proof(
                table,
                &format!("line of {tasks} tasks"),
                &Line::random(tasks, tasks as u64),
            );
        }
    });
    Table::print(&options, "Talent scheduling, proved", "`rpid`", |table| {
        for scenes in 14..=17 {
            time_proof(
                table,
                &format!("talent in {scenes} scenes"),
                &Talent::random(scenes, scenes as u64),
            );
        }
    });

    options.time_limit = Some(TIME_TO_IMPROVE);
    let mut rows: Vec<_> =
        unproved.iter().filter_map(|(title, tour)| compare_scores(&options, title, tour)).collect();
    rows.extend(compare_scores(
        &options,
        "after 1 s: wide windows in 50 towns",
        &Tour::random(50, 30_000, 1),
    ));
    for (earliest, latest) in [(10, 70), (30, 50), (20, 100)] {
        let title = format!("after 1 s: tardiness, due from {earliest}% to {latest}%");
        rows.extend(compare_scores(&options, &title, &Tardiness::random(earliest, latest, 1)));
    }
    if !rows.is_empty() {
        println!(
            "\n| Least cost in 1 s by the wall clock | Nodes | Tremaux | `rpid` |\n|---|--:|--:|--:|"
        );
        println!("{}", rows.join("\n"));
    }
    Ok(())
}

fn read_tours(directory: &Path) -> Result<Vec<(String, Tour)>, Box<dyn Error>> {
    let mut tours = Vec::new();
    for entry in
        fs::read_dir(directory).map_err(|error| format!("{}: {error}", directory.display()))?
    {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if let Some(stem) = name.strip_suffix(".txt") {
            let tour = Tour::parse(&fs::read_to_string(directory.join(&name))?);
            tours.push((format!("tour {stem}"), tour.map_err(|error| format!("{name}: {error}"))?));
        }
    }
    tours.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(tours)
}

fn time_proof(table: &mut Table, title: &str, model: &impl Model) {
    table.row(title, |runner| runner.best(&ForTremaux(model)), || by_cabs(model, None).cost);
}

/// A row with each side's best score at the time limit, if the options select it.
fn compare_scores(options: &Options, title: &str, model: &impl Model) -> Option<String> {
    if !options.selects(title) {
        return None;
    }
    let show = |score: Option<i64>| score.map_or("none".into(), |score| score.to_string());
    let mut runner = Runner::new(options);
    let ours = runner.ask(Search::new(&ForTremaux(model)), |search| {
        let _ = search.best();
        Outcome::Finished(search.best_score())
    });
    let ours = show(ours.ok()?);
    let theirs =
        if options.alone { String::new() } else { show(by_cabs(model, options.time_limit).cost) };
    Some(format!("| {title} | {} | {ours} | {theirs} |", runner.nodes()))
}
