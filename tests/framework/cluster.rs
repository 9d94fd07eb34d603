//! Jobs, results and checkpoints.

use proptest::prelude::*;
use tremaux::persist::{
    Checkpoint, Job, JobResult, PersistError, Results, SearchId, Settlement, split,
};
use tremaux::{Case, Dice, Policy, Rulebook, Search, Task};

use crate::graph::{Graph, PLAIN, policies};
use crate::{for_each_objective, seeded};

const COUNT: Task = Task::Count { limit: None };

fn jobs<const AIM: u8>(text: &str, policy: &str, task: Task, parts: usize) -> Vec<Job> {
    split(&Case::<Graph<AIM>>::parse_all(text).unwrap(), &policy.parse().unwrap(), task, 3, parts)
}

fn work<const AIM: u8>(job: &Job, earlier: &[JobResult], nodes: u64) -> JobResult {
    let result =
        Job::parse(&job.line())
            .unwrap()
            .work::<Graph<AIM>>(&Rulebook::new(), earlier, |search| search.max_nodes(nodes));
    JobResult::parse(&result.unwrap().line()).unwrap()
}

fn settle<const AIM: u8>(results: &Results) -> Settlement<Graph<AIM>> {
    results.settle(&Rulebook::new()).next().unwrap().unwrap()
}

/// A scheduler that loses jobs, runs them twice with other limits, and runs jobs that no longer matter.
fn unreliable_cluster<const AIM: u8>(seed: u64, policy: &str, task: Task, parts: usize) {
    let dice = &mut Dice::new(seed);
    let first_jobs = jobs::<AIM>(&format!("{seed} 14"), policy, task, parts);
    assert!(first_jobs.len() <= parts);
    let mut results = Results::new(first_jobs).unwrap();
    let (mut done, mut strays) = (Vec::new(), Vec::new());
    let Settlement { problem: graph, policy, frontier, .. } = loop {
        let mut settlement = settle::<AIM>(&results);
        assert_eq!(settlement.frontier.is_finished(), settlement.pending.is_empty());
        if settlement.pending.is_empty() {
            break settlement;
        }
        settlement.pending.extend(strays.drain(..).take(4));
        dice.shuffle(&mut settlement.pending);
        for job in settlement.pending {
            for _ in 0..dice.below(3) {
                let result = work::<AIM>(
                    &job,
                    &done[dice.below(done.len() + 1)..],
                    [0, 1, 5, 30, u64::MAX][dice.below(5)],
                );
                strays.extend(result.handed_back().map(|rest| rest.clone().with_case_of(&job)));
                done.push(result.clone());
                results.add(result).unwrap();
            }
        }
    };
    let search = || Search::new(&graph).with_policy(&policy).seed(3);
    let mut merged = search().max_nodes(0).resume(frontier).unwrap();
    let best = graph.best_paths().len() as u64;
    match task {
        Task::Count { limit: None } => assert_eq!(merged.count().unwrap(), best),
        Task::Count { limit: Some(limit) } => {
            assert_eq!(merged.count_up_to(limit).unwrap(), best.min(limit))
        }
        Task::Top { size } => {
            let mut scores: Vec<_> = graph.paths().into_iter().map(|(_, score)| score).collect();
            scores.sort_by_key(|score| -score * Graph::<AIM>::SIGN);
            scores.truncate(size as usize);
            let top = merged.top(size as usize).unwrap();
            assert_eq!(top.iter().map(|found| found.score).collect::<Vec<_>>(), scores);
        }
        Task::CountByScore => {
            let mut counts = std::collections::BTreeMap::<_, tremaux::Count>::new();
            graph
                .paths()
                .iter()
                .for_each(|&(_, score)| *counts.entry(score).or_default() += &1.into());
            assert_eq!(merged.count_by_score().unwrap(), counts);
        }
        _ if AIM == PLAIN => assert_eq!(
            merged.best().unwrap().map(|best| best.moves),
            search().best().unwrap().map(|best| best.moves)
        ),
        _ => assert_eq!(merged.best().unwrap().map(|best| best.score), graph.optimum()),
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn lost_and_repeated_jobs_change_no_answer(seed: u64, policy in policies(), parts in 1..7usize, task in prop::sample::select(vec![Task::Solve, COUNT, Task::Count { limit: Some(4) }, Task::Top { size: 3 }, Task::CountByScore])) {
        for_each_objective!(unreliable_cluster(seed, &policy, task, parts));
    }
}

/// A case with thousands of nodes and many solutions.
fn large_case() -> String {
    let is_large = |&seed: &u64| Graph::<PLAIN>::random(seed, 20).best_paths().len() > 500;
    format!("{} 20", (0..).find(is_large).unwrap())
}

#[test]
fn the_jobs_nodes_add_up_to_the_tree() {
    let jobs = jobs::<PLAIN>(&large_case(), "none", COUNT, 5);
    let nodes: Vec<_> = jobs.iter().map(|job| work::<PLAIN>(job, &[], u64::MAX).nodes()).collect();
    let (graph, _) = jobs[0].setting::<Graph<PLAIN>>(&Rulebook::new()).unwrap();
    assert_eq!((nodes.len(), nodes.iter().sum()), (5, graph.tree_size()));
    assert!(nodes.iter().all(|&nodes| nodes < graph.tree_size() / 3), "{nodes:?}");
}

#[test]
fn complete_duplicates_that_disagree_are_an_error() {
    // Two workers whose rule of one name is not the same.
    let [sound, broken] = [false, true]
        .map(|cuts| Rulebook::<Graph<PLAIN>>::new().cut("mine", "", move |_, _| cuts).unwrap());
    let jobs = split(
        &Case::parse_all(&large_case()).unwrap(),
        &sound.policy("mine").unwrap(),
        COUNT,
        0,
        1,
    );
    let mut results = Results::new(jobs.clone()).unwrap();
    for book in [&sound, &broken] {
        results.add(jobs[0].work(book, &[], |search| search).unwrap()).unwrap();
    }
    assert!(matches!(results.settle(&sound).next(), Some(Err(PersistError::Disagreement(_)))));
}

#[test]
fn missing_jobs_foreign_results_and_changed_lines_are_refused() {
    let (ours, theirs) = (
        jobs::<PLAIN>(&large_case(), "none", COUNT, 3),
        jobs::<PLAIN>(&large_case(), "dead", COUNT, 3),
    );
    assert!(
        Results::new(ours[1..].to_vec())
            .is_err_and(|error| error.to_string().contains("2 of the 3 jobs"))
    );
    let foreign = work::<PLAIN>(&theirs[0], &[], u64::MAX);
    assert!(
        Results::new(ours)
            .unwrap()
            .add(foreign.clone())
            .is_err_and(|error| error.to_string().contains("its policy is dead, not none"))
    );

    let line = foreign.line();
    assert!(
        JobResult::parse_torn(&line.replace("\"count\":\"", "\"count\":\"1"))
            .is_err_and(|error| error.to_string().contains("checksum"))
    );
    assert!((1..line.len()).all(|len| JobResult::parse_torn(&line[..len]).unwrap().is_none()));
    assert!(JobResult::parse_torn(&[&line[..50], &line].concat()).unwrap().is_some());
    assert!(matches!(
        JobResult::parse(&line.replace("\"version\":3", "\"version\":4")),
        Err(PersistError::Version(4))
    ));
}

#[test]
fn a_checkpoint_keeps_its_policy_when_default_is_retuned() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    let id = |input: &str, policy: &str| {
        SearchId::new(input.as_bytes(), COUNT, &policy.parse::<Policy<Graph<PLAIN>>>().unwrap(), 0)
    };
    Checkpoint::open(&path, id("1 5", "dead"), "default").unwrap().save().unwrap();
    assert_eq!(
        Checkpoint::open(&path, id("1 5", "dead,memo"), "default").unwrap().policy(),
        "dead"
    );
    assert!(Checkpoint::open(&path, id("1 5", "dead"), "none,dead").is_ok());
    for (other, text) in [(id("1 5", "memo"), "memo"), (id("2 5", "dead"), "default")] {
        assert!(matches!(Checkpoint::open(&path, other, text), Err(PersistError::OtherSearch(_))));
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_checkpoint_gives_back_each_frontier(seed: u64, policy in policies(), task in prop::sample::select(vec![COUNT, Task::Top { size: 3 }, Task::CountByScore, Task::Sample { size: 3 }])) {
        for_each_objective!(frontiers_survive(seed, &policy, task));
    }
}

/// The cases are so far apart that most of them pass through the scratch file.
fn frontiers_survive<const AIM: u8>(seed: u64, policy: &str, task: Task) {
    let (graph, policy) = (Graph::<AIM>::random(seed, 14), policy.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let open = || {
        Checkpoint::open(folder.path().join("saved"), SearchId::new(b"", task, &policy, seed), "")
    };
    let mut search = Search::new(&graph).with_policy(&policy).seed(seed).max_nodes(9);
    let frontiers =
        (0..20).map(|step| (search.run(task), (1 + step * 700_001, search.frontier().unwrap())).1);
    let frontiers: Vec<_> = frontiers.collect();

    let mut checkpoint = open().unwrap();
    frontiers.iter().for_each(|(case, frontier)| checkpoint.record(*case, frontier.clone()));
    checkpoint.save().unwrap();
    assert!(open().is_err_and(|error| error.to_string().contains("in use")));
    drop(checkpoint);
    let checkpoint = open().unwrap();
    assert!(frontiers.iter().all(|(case, frontier)| checkpoint.frontier(*case) == Some(frontier)));
    assert_eq!(checkpoint.frontier(2), None);
}
