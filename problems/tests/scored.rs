//! Every scored plugin under every question, against a list of the objects themselves.
//!
//! The lists come from each puzzle's definition. A list made from the plugin's tree would share any
//! fault of its `moves` and `goal`.

use std::collections::{BTreeMap, BTreeSet};

use tremaux::{Count, Dice, Plugin, Search, Solution};
use tremaux_problems::{clique::Clique, firenet::FireNet, tiles::Tiles};

/// Each solution's text and its score.
type Objects = BTreeMap<String, i64>;

/// `objects` has all solutions, or for a tree without end, all that are as good as `limit`.
struct Known<P> {
    problem: P,
    objects: Objects,
    limit: Option<i64>,
}

impl<P: Plugin> Known<P> {
    /// Higher is better.
    fn merit(score: i64) -> i64 {
        if P::OBJECTIVE == tremaux::Objective::Minimize { -score } else { score }
    }

    fn as_good_as(&self, limit: i64) -> Objects {
        let mut objects = self.objects.clone();
        objects.retain(|_, score| Self::merit(*score) >= Self::merit(limit));
        objects
    }

    /// The texts of solutions, each of which must be among `objects` with its score.
    fn texts(
        &self,
        found: impl IntoIterator<Item = Solution<P>>,
        objects: &Objects,
    ) -> Vec<String> {
        let text = |found: Solution<P>| {
            let text = self.problem.solution(&found.state, &found.moves);
            assert_eq!(objects.get(&text), Some(&found.score), "{text}");
            text
        };
        found.into_iter().map(text).collect()
    }

    fn agrees(&self, policy: &str) {
        let scores: BTreeSet<_> = self.objects.values().copied().collect();
        let optimum = *scores.iter().max_by_key(|&&score| Self::merit(score)).unwrap();
        let search = || Search::new(&self.problem).policy(policy).unwrap();
        self.counts_and_lists(search, &self.as_good_as(optimum));
        if self.limit.is_none() {
            self.ranks(search, &self.objects);
        }
        let out_of_reach = optimum + Self::merit(1);
        for limit in scores.into_iter().chain([out_of_reach]).chain(self.limit) {
            let objects = self.as_good_as(limit);
            self.counts_and_lists(|| search().within(limit), &objects);
            self.ranks(|| search().within(limit), &objects);
        }
    }

    fn counts_and_lists<'a>(&self, search: impl Fn() -> Search<'a, P>, objects: &Objects)
    where
        P: 'a,
    {
        let total = objects.len() as u64;
        assert_eq!(search().count().unwrap(), total);
        assert_eq!(search().count_up_to(3).unwrap(), total.min(3));

        let mut listed = self.texts(search().solutions().map(Result::unwrap), objects);
        listed.sort();
        assert!(listed.iter().eq(objects.keys()), "{listed:?}");

        // With so many picks, a uniform sample has each of a few objects.
        let picks = self.texts(search().sample(200).unwrap(), objects);
        assert_eq!(picks.len(), if total == 0 { 0 } else { 200 });
        assert!(total > 8 || BTreeSet::from_iter(&picks).len() == objects.len());
    }

    fn ranks<'a>(&self, search: impl Fn() -> Search<'a, P>, objects: &Objects)
    where
        P: 'a,
    {
        let mut scores = Vec::from_iter(objects.values().copied());
        scores.sort_by_key(|&score| -Self::merit(score));
        let best = search().best().unwrap();
        assert_eq!(best.as_ref().map(|found| found.score), scores.first().copied());
        self.texts(best, objects);
        assert_eq!(self.texts(search().first().unwrap(), objects).is_empty(), objects.is_empty());

        for size in [1, 5, objects.len() + 1] {
            let top = search().top(size).unwrap();
            assert!(top.iter().map(|found| &found.score).eq(scores.iter().take(size)));
            assert_eq!(BTreeSet::from_iter(self.texts(top, objects)).len(), size.min(scores.len()));
        }

        let count = |class: &[i64]| (class[0], Count::from(class.len() as u64));
        let by_score: BTreeMap<_, _> =
            scores.chunk_by(|one, other| one == other).map(count).collect();
        assert_eq!(search().count_by_score().unwrap(), by_score);
    }
}

fn agree_under<P: Plugin>(policies: &[&str], random: impl Fn(&mut Dice) -> Known<P>) {
    for seed in 0..30 {
        let known = random(&mut Dice::new(seed));
        for policy in ["none", "default", "all,memo", "all,order=shuffled"].iter().chain(policies) {
            println!("seed {seed}, policy {policy}");
            known.agrees(policy);
        }
    }
}

const STRATEGIES: [&str; 4] =
    ["all,strategy=deepen", "all,memo,strategy=ida", "all,strategy=lds", "all,strategy=restarts/4"];

/// The subsets of `0..size`.
fn subsets(size: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..1u32 << size).map(move |set| (0..size).filter(|member| set >> member & 1 == 1).collect())
}

fn pairs(members: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    (0..members.len()).flat_map(move |high| (0..high).map(move |low| (members[low], members[high])))
}

#[test]
fn cliques_are_the_sets_of_vertices_that_are_all_joined() {
    agree_under(&STRATEGIES, |dice| {
        let vertices = Vec::from_iter(0..dice.between(0, 9));
        let edges = Vec::from_iter(pairs(&vertices).filter(|_| dice.chance(0.6)));
        let cliques =
            subsets(vertices.len()).filter(|set| pairs(set).all(|pair| edges.contains(&pair)));
        let object = |set: Vec<usize>| {
            let names = Vec::from_iter(set.iter().map(|vertex| (vertex + 1).to_string()));
            (names.join(" "), set.len() as i64)
        };
        let objects = cliques.map(object).collect();
        let edges = Vec::from_iter(edges.iter().map(|&(low, high)| (low as u32, high as u32)));
        Known { problem: Clique::new(vertices.len(), &edges).unwrap(), objects, limit: None }
    });
}

#[test]
fn placements_are_the_sets_of_streets_that_do_not_see_each_other() {
    let policies = [&STRATEGIES[..], &["default,large=0,plan-above=0"]].concat();
    agree_under(&policies, |dice| {
        let (height, width) = (dice.between(1, 3), dice.between(1, 4));
        let walls = Vec::from_iter((0..height * width).map(|_| dice.chance(0.25)));
        let is_clear = |low, high, step| (low..=high).step_by(step).all(|cell: usize| !walls[cell]);
        let sees = |(low, high): (usize, usize)| {
            low / width == high / width && is_clear(low, high, 1)
                || low % width == high % width && is_clear(low, high, width)
        };
        let is_placement =
            |set: &Vec<usize>| !set.iter().any(|&cell| walls[cell]) && !pairs(set).any(sees);
        let object = |set: Vec<usize>| {
            let mut cells =
                Vec::from_iter(walls.iter().map(|&is_wall| if is_wall { "X" } else { "." }));
            set.iter().for_each(|&cell| cells[cell] = "O");
            (Vec::from_iter(cells.chunks(width).map(<[_]>::concat)).join("\n"), set.len() as i64)
        };
        let objects = subsets(walls.len()).filter(is_placement).map(object).collect();
        let problem = FireNet::new(height, width, |y, x| walls[y * width + x]).unwrap();
        Known { problem, objects, limit: None }
    });
}

/// Each walk of the blank by one more step that does not take back its last, with the board after it.
fn longer_walks(walks: &[(String, Vec<u8>)], width: usize) -> Vec<(String, Vec<u8>)> {
    let mut longer = Vec::new();
    for (walk, board) in walks {
        let blank = board.iter().position(|&tile| tile == 0).unwrap();
        let steps = [
            ('U', 'D', blank.checked_sub(width)),
            ('D', 'U', Some(blank + width).filter(|&cell| cell < board.len())),
            ('L', 'R', (blank % width > 0).then(|| blank - 1)),
            ('R', 'L', (blank % width + 1 < width).then_some(blank + 1)),
        ];
        for (step, opposite, cell) in steps {
            if let Some(cell) = cell.filter(|_| !walk.ends_with(opposite)) {
                let mut next = board.clone();
                next.swap(blank, cell);
                longer.push((format!("{walk}{step}"), next));
            }
        }
    }
    longer
}

#[test]
fn solutions_of_tiles_are_the_walks_that_end_at_the_goal() {
    const MOST_STEPS: usize = 14;
    agree_under(&["manhattan,strategy=deepen"], |dice| {
        let (width, cells) = [(2, 4), (3, 6), (2, 6), (3, 9)][dice.below(4)];
        let mut start = Vec::from_iter(0..cells);
        dice.shuffle(&mut start);
        let mut levels = vec![vec![(String::new(), start.clone())]];
        for steps in 0..MOST_STEPS {
            levels.push(longer_walks(&levels[steps], width));
        }
        let near = &levels[dice.between(0, 8)];
        let goal = near[dice.below(near.len())].1.clone();
        let solutions = levels.into_iter().flatten().filter(|(_, board)| *board == goal);
        let objects = solutions.map(|(walk, _)| (walk.clone(), walk.len() as i64)).collect();
        let problem = Tiles::with_goal(width, &start, &goal).unwrap();
        Known { problem, objects, limit: Some(MOST_STEPS as i64) }
    });
}
