use tremaux::check::Check;
use tremaux::{Dice, Plugin, Rulebook, Search, Solution};
use tremaux_problems::tempter::{Tempter, Walk};

use super::oracle::Maze;

const RULES: [&str; 12] = [
    "parity",
    "distance",
    "cells",
    "dead-ends",
    "corridors",
    "colours",
    "blocks",
    "reach",
    "matching",
    "range",
    "period",
    "longest",
];
const ORDERS: [&str; 11] = [
    "compass",
    "fewest",
    "outward",
    "sweep",
    "sweep-tight",
    "sweep-long",
    "narrow",
    "cheapest",
    "stretch",
    "compass/stretch",
    "shuffled",
];

fn random_policy(dice: &mut Dice) -> String {
    let mut terms: Vec<_> = RULES.into_iter().filter(|_| dice.chance(0.5)).collect();
    dice.shuffle(&mut terms);
    let settings = [
        "full-pass=8",
        "slack=4",
        "longest-from=0",
        "tight-steps=6",
        "long-steps=4,long-cells=6",
        "reach-steps=4",
    ];
    terms.extend(settings.into_iter().filter(|_| dice.chance(0.5)));
    terms.push(["-memo", "memo", "memo=20"][dice.below(3)]);
    terms.push(["strategy=dfs", "strategy=restarts/50"][dice.below(2)]);
    format!("{},order={}", terms.join(","), ORDERS[dice.below(ORDERS.len())])
}

fn text(maze: &Tempter, found: &Solution<Tempter>) -> String {
    maze.solution(&found.state, &found.moves)
}

fn count(maze: &Tempter, policy: &str) -> u64 {
    Search::new(maze).policy(policy).unwrap().count().unwrap().to_string().parse().unwrap()
}

/// Solves within a budget of nodes, and checks the route if there is one.
fn has_route(maze: &Maze, steps: usize, budget: u64) -> bool {
    let tempter = maze.with_steps(steps);
    let found = Search::new(&tempter).max_nodes(budget).first().unwrap();
    let route = found.map(|found| text(&tempter, &found));
    route.inspect(|route| assert!(route.len() == steps && maze.allows(route))).is_some()
}

#[test]
fn rules_orders_and_key_are_sound() {
    let check = Check::<Tempter> { instances: Some(24), max_nodes: 2_000, ..Check::default() };
    let report = check.generated();
    // So few instances seldom reach `longest`, which has a test of its own.
    let has_fired = |rule| rule == "longest" || report.fired[rule] > 0;
    assert!(report.fault.is_none() && RULES.into_iter().all(has_fired), "{report}");
}

#[test]
fn every_task_matches_plain_recursion_under_random_policies() {
    let mut dice = Dice::new(1010);
    let shapes = [(1, 2), (1, 12), (3, 3), (4, 4), (4, 5), (2, 8), (8, 2), (2, 10), (9, 2), (3, 9)];
    for (height, width) in shapes.into_iter().cycle().take(600) {
        let maze = Maze::random(height, width, dice.below(25) as f64 / 100.0, &mut dice);
        let mut routes = maze.routes();
        let likely = routes.get(dice.below(routes.len())).map_or(0, String::len);
        let steps = if dice.chance(0.7) { likely } else { dice.below(height * width + 2) };
        routes.retain(|route| route.len() == steps);

        let (tempter, policy) = (maze.with_steps(steps), random_policy(&mut dice));
        let search = || Search::new(&tempter).policy(&policy).unwrap();
        let case = format!("T = {steps}, policy {policy}\n{maze}");
        let mut listed: Vec<_> =
            search().solutions().map(|found| text(&tempter, &found.unwrap())).collect();
        listed.sort();
        assert_eq!(listed, routes, "{case}");
        assert_eq!(count(&tempter, &policy), routes.len() as u64, "{case}");
        let first = search().first().unwrap().map(|found| text(&tempter, &found));
        assert!(first.map_or(routes.is_empty(), |route| routes.contains(&route)), "{case}");
    }
}

#[test]
fn the_default_policy_matches_plain_recursion_for_every_time() {
    let mut dice = Dice::new(7);
    for (side, walls) in [(6, 0.15), (7, 0.22), (8, 0.3), (9, 0.33)].into_iter().cycle().take(40) {
        let maze = Maze::random(side, side, walls, &mut dice);
        let routes = maze.routes();
        for steps in 0..side * side {
            let expected = routes.iter().filter(|route| route.len() == steps).count() as u64;
            assert_eq!(count(&maze.with_steps(steps), "default"), expected, "{steps}\n{maze}");
            assert_eq!(has_route(&maze, steps, 100_000), expected > 0, "{steps}\n{maze}");
        }
    }
}

#[test]
fn open_squares_have_their_published_counts() {
    // OEIS A007764, then A001184 for the routes through every cell.
    let maze = Maze::open(7, 7);
    let total: u64 = (0..50).map(|steps| count(&maze.with_steps(steps), "default")).sum();
    assert_eq!(total, 575_780_564);
    assert_eq!(count(&Maze::open(9, 9).with_steps(80), "default"), 2_688_307_514);
}

/// One maze keeps the origin of its first sweep, which those under other deductions do not share.
#[test]
fn sweeps_under_different_deductions_count_as_a_walk_does() {
    let mut dice = Dice::new(74);
    let mut policies = ["default", "memo", "dead-ends,corridors,memo", "matching,blocks,memo"];
    for walls in [0.05, 0.15, 0.25].into_iter().cycle().take(12) {
        let maze = Maze::random(4, 10, walls, &mut dice);
        policies.rotate_left(1);
        for steps in 20..36 {
            let tempter = maze.with_steps(steps);
            let walked = count(&tempter, "default,order=compass");
            for policy in policies {
                for order in ["sweep", "narrow"] {
                    let swept = count(&tempter, &format!("{policy},order={order}"));
                    assert_eq!(swept, walked, "{policy} {order} {steps}\n{maze}");
                }
            }
        }
    }
}

#[test]
fn walking_counts_the_open_7x7_in_under_two_million_nodes() {
    let maze = Maze::open(7, 7).with_steps(36);
    let search = Search::new(&maze).policy("default,order=compass").unwrap();
    assert_eq!(search.max_nodes(2_000_000).count().unwrap(), 116_826_664);
}

#[test]
fn routes_near_the_shortest_are_counted_in_few_nodes() {
    let count_within = |maze: &Tempter, nodes| Search::new(maze).max_nodes(nodes).count().unwrap();
    // C(38, 19)
    assert_eq!(count_within(&Maze::open(20, 20).with_steps(38), 2_000), 35_345_263_800);
    // By a dynamic program over a cell, the last step, and whether the one step back has been taken.
    assert_eq!(count_within(&Maze::open(20, 20).with_steps(40), 6_000), 1_093_683_448_440);

    let mut dice = Dice::new(38);
    for walls in [0.0, 0.05, 0.1, 0.2].into_iter().cycle().take(24) {
        let maze = Maze::random(5, 9, walls, &mut dice);
        for steps in 6..14 {
            let tempter = maze.with_steps(steps);
            assert_eq!(
                count(&tempter, "range,memo"),
                count(&tempter, "classic"),
                "{steps}\n{maze}"
            );
        }
    }
}

/// Whether the policy refutes a time at the root.
fn refutes(policy: &str, maze: &Maze, steps: usize) -> bool {
    let tempter = maze.with_steps(steps);
    let mut search = Search::new(&tempter).policy(policy).unwrap().max_nodes(1);
    matches!(search.first().finished(), Some(None))
}

#[test]
fn longest_refutes_just_the_times_beyond_the_longest_route() {
    let mut dice = Dice::new(14);
    let mut solvable = 0;
    for (height, width, walls) in
        [(3, 9, 0.1), (9, 4, 0.2), (6, 9, 0.3)].into_iter().cycle().take(30)
    {
        let maze = Maze::random(height, width, walls, &mut dice);
        if let Some(longest) = maze.routes().iter().map(String::len).max() {
            solvable += 1;
            assert!(!refutes("longest,longest-from=0", &maze, longest), "{maze}");
            assert!(
                longest == 1 || refutes("longest,longest-from=0", &maze, longest + 1),
                "{maze}"
            );
        }
    }
    assert!(solvable > 15);
}

#[test]
fn period_refutes_the_times_that_a_lattice_of_corridors_skips() {
    for (side, spacing) in [(9, 2), (10, 3)] {
        let mut maze = Maze::open(side, side);
        for (_, cells) in maze.0.iter_mut().enumerate().filter(|(row, _)| row % spacing != 0) {
            (0..side)
                .filter(|column| column % spacing != 0)
                .for_each(|column| cells[column] = b'X');
        }
        let lengths: Vec<_> = maze.routes().iter().map(String::len).collect();
        for steps in 2 * side - 2..=*lengths.iter().max().unwrap() {
            assert_eq!(refutes("period", &maze, steps), !lengths.contains(&steps), "{steps}");
        }
    }
}

#[test]
fn a_later_pass_finds_what_the_first_order_misses_and_can_be_resumed() {
    let maze = Maze::random(24, 24, 0.25, &mut Dice::new(1));
    let tempter = maze.with_steps(325);
    let search = || Search::new(&tempter).policy("default,full-pass=0").unwrap();
    let first_order =
        Search::new(&tempter).policy("default,full-pass=0,order=sweep-tight").unwrap();
    assert!(first_order.max_nodes(1_000).first().finished().is_none());

    let mut whole = search().max_nodes(1_000);
    let route = text(&tempter, &whole.first().unwrap().unwrap());
    assert!(route.len() == 325 && maze.allows(&route));
    let mut part = search().max_nodes(whole.nodes() - 20);
    assert!(part.first().finished().is_none());
    let mut rest = search().resume(part.frontier().unwrap()).unwrap();
    assert_eq!(text(&tempter, &rest.first().unwrap().unwrap()), route);
}

#[test]
fn threads_find_the_same_route_and_count() {
    let maze = Maze::open(7, 7).with_steps(42);
    let search = |threads| Search::new(&maze).poll_every(8).threads(threads);
    let route = |threads| text(&maze, &search(threads).first().unwrap().unwrap());
    assert_eq!(route(3), route(1));
    assert_eq!(search(3).count(), search(1).count());
}

#[test]
fn large_mazes_need_little_backtracking() {
    let open = Maze::open(255, 257);
    assert!(has_route(&open, 510, 2_000));
    assert!(has_route(&open, 255 * 257 - 1, 100_000));
    assert!(!has_route(&open, 255 * 257 + 1, 1));

    let ladder = Maze::open(2, 20_001);
    assert!([20_001, 30_001].into_iter().all(|steps| has_route(&ladder, steps, 21_000)));

    let walled = Maze::random(100, 100, 0.2, &mut Dice::new(3));
    assert_ne!(has_route(&walled, 5_000, 20_000), has_route(&walled, 5_001, 20_000));
}

#[test]
fn single_rows_and_columns_have_one_route() {
    for maze in [Maze::open(1, 65_536), Maze::open(65_536, 1)] {
        assert_eq!(count(&maze.with_steps(65_535), "none"), 1);
        assert!(has_route(&maze, 65_535, 1));
        assert!(!has_route(&maze, 65_533, 1));
    }
}

#[test]
fn a_time_of_zero_or_beyond_all_routes_has_no_solution() {
    for maze in [Maze::open(1, 2), Maze::open(2, 3), Maze::open(2, 9)] {
        for steps in [0, 64, 65_535, 1 << 16 | 3, 1 << 32 | 3, u64::MAX] {
            let maze = Tempter::new(&maze.0, steps).unwrap();
            for policy in RULES.into_iter().chain(["none", "memo", "order=sweep-long,memo"]) {
                assert_eq!(count(&maze, policy), 0);
            }
        }
    }
}

#[test]
fn a_rule_of_ones_own_can_read_the_state() {
    let too_far_left = |maze: &Tempter, walk: &Walk| {
        let places = (0..maze.height()).flat_map(|row| (0..maze.width()).map(move |c| (row, c)));
        assert_eq!(places.filter(|&place| walk.is_free(place)).count() as u64, walk.free_cells());
        assert!(!walk.is_free(walk.position()) && !walk.is_free((usize::MAX, usize::MAX)));
        (walk.door().1 - walk.position().1) as u64 > walk.steps_left()
    };
    let book = Rulebook::new().cut("far-left", "", too_far_left).unwrap();
    for maze in [Maze::open(4, 4).with_steps(12), Maze::open(3, 9).with_steps(20)] {
        let [plain, pruned] = ["none", "far-left"].map(|policy| {
            let policy = book.policy(policy).unwrap();
            let mut search = Search::new(&maze).with_policy(&policy);
            (search.count().unwrap(), search.nodes())
        });
        assert_eq!(pruned.0, plain.0);
        assert!(pruned.1 < plain.1);
    }
}

#[test]
fn the_drawing_shows_the_route_and_the_dropped_cells() {
    let maze = Tempter::new(&["S.X.", "X..D"], 4).unwrap();
    let found = Search::new(&maze).first().unwrap().unwrap();
    assert_eq!(maze.draw(&found.state, &found.moves), "> v X -\nX > > D\nsteps left: 0");
}
