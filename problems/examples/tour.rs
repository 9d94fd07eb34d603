//! The travelling salesman with time windows, in the file format of Potvin and Bengio:
//!
//! ```sh
//! cargo run --release --example tour -- generate tour --size 20 > towns.txt
//! cargo run --release --example tour -- solve tour towns.txt --show
//! ```
//!
//! A tour leaves town 0, the depot, at time 0, calls at every other town, and comes back. It must
//! reach each town by the time that it closes, and waits for free if it is early. The best tour
//! spends the least time travelling.

use tremaux::*;

/// Scores are whole numbers, so times are rounded to five decimals and kept in those units.
const SCALE: f64 = 1e5;
const LONGEST_TIME: f64 = 1e9;
const DEPOT: usize = 0;

struct Window {
    opens: i64,
    closes: i64,
}

struct Tour {
    travel: Vec<Vec<i64>>,
    windows: Vec<Window>,
    /// The least travel between two towns, which may lead through others.
    quickest: Vec<Vec<i64>>,
    /// Each town's shortest road in.
    shortest_in: Vec<i64>,
}

#[derive(Clone, Debug, Hash)]
struct Trip {
    /// A bit for each town still to reach, the depot among them.
    left: u64,
    at: usize,
    time: i64,
    travelled: i64,
}

impl Trip {
    fn towns_left(&self) -> impl Iterator<Item = usize> {
        Bits(self.left).map(|town| town as usize)
    }
}

impl Tour {
    fn new(travel: Vec<Vec<i64>>, windows: Vec<Window>) -> Self {
        let towns = 0..windows.len();
        let mut quickest = travel.clone();
        for via in towns.clone() {
            for from in towns.clone() {
                for to in towns.clone() {
                    let detour = quickest[from][via] + quickest[via][to];
                    quickest[from][to] = quickest[from][to].min(detour);
                }
            }
        }
        let shortest_in =
            |to| towns.clone().filter(|&from| from != to).map(|from| travel[from][to]).min();
        let shortest_in = towns.clone().filter_map(shortest_in).collect();
        Self { travel, windows, quickest, shortest_in }
    }

    fn misses_a_town(&self, trip: &Trip) -> bool {
        let quickest = &self.quickest[trip.at];
        trip.towns_left().any(|town| trip.time + quickest[town] > self.windows[town].closes)
    }

    fn least_travel(&self, trip: &Trip) -> i64 {
        trip.travelled + trip.towns_left().map(|town| self.shortest_in[town]).sum::<i64>()
    }
}

impl SearchProblem for Tour {
    type State = Trip;
    type Move = usize;
    type Moves = Listed;

    const OBJECTIVE: Objective = Objective::Minimize;
    const RULES: Rules<Self> = Rules::<Self>::new()
        .cut("late", "a town closes before it can be reached", Self::misses_a_town)
        .bound("roads-in", "each town left needs a road in", Self::least_travel);

    fn root(&self) -> Trip {
        Trip { left: u64::MAX >> (64 - self.windows.len()), at: DEPOT, time: 0, travelled: 0 }
    }

    fn moves(&self, trip: &Trip, buffer: Buffer<'_, usize>) -> Listed {
        let is_last_leg = trip.left == 1 << DEPOT;
        buffer.filter(trip.towns_left(), |town| {
            let is_in_time = trip.time + self.travel[trip.at][town] <= self.windows[town].closes;
            is_in_time && (town != DEPOT || is_last_leg)
        })
    }

    fn apply(&self, trip: &mut Trip, town: usize) {
        let travel = self.travel[trip.at][town];
        trip.left ^= 1 << town;
        trip.at = town;
        trip.time = self.windows[town].opens.max(trip.time + travel);
        trip.travelled += travel;
    }

    fn goal(&self, trip: &Trip) -> bool {
        trip.left == 0
    }

    fn score(&self, trip: &Trip) -> i64 {
        trip.travelled
    }

    fn key(&self, trip: &Trip, key: &mut Key) {
        key.add(&(trip.left, trip.at));
        key.less_is_better(trip.time);
    }
}

fn read_time(input: &mut Input<'_>, what: &str) -> Result<i64, InputError> {
    let cause = match input.word()? {
        None => format!("the input ends where {what} should be"),
        Some(word) => match word.parse::<f64>() {
            Ok(time @ 0.0..=LONGEST_TIME) => return Ok((time * SCALE).round() as i64),
            _ => format!("{what} must be from 0 to {LONGEST_TIME}, not {}", Input::quote(word)),
        },
    };
    Err(input.error(cause))
}

fn read_window(input: &mut Input<'_>) -> Result<Window, InputError> {
    let opens = read_time(input, "an opening time")?;
    let closes = read_time(input, "a closing time")?;
    if closes < opens {
        return Err(input.error("the town closes before it opens"));
    }
    Ok(Window { opens, closes })
}

fn unscaled(time: i64) -> f64 {
    time as f64 / SCALE
}

impl Plugin for Tour {
    const NAME: &'static str = "tour";
    const ABOUT: &'static str = "the shortest round trip that reaches each town in its time window";
    const FORMAT: &'static str =
        "the number of towns, the matrix of travel times, then when each town opens and closes";
    const SIZES: std::ops::RangeInclusive<usize> = 2..=64;
    const CHECK_SIZES: std::ops::RangeInclusive<usize> = 2..=7;

    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        let towns = input.number("the number of towns", Self::SIZES)?;
        let read_row = |_| (0..towns).map(|_| read_time(input, "a travel time")).collect();
        let travel = (0..towns).map(read_row).collect::<Result<_, _>>()?;
        let windows = (0..towns).map(|_| read_window(input)).collect::<Result<_, _>>()?;
        Ok(Some(Self::new(travel, windows)))
    }

    /// Towns on a street grid, with windows around the times of a tour that takes them in order.
    fn generate(towns: usize, dice: &mut Dice) -> String {
        let places: Vec<_> = (0..towns).map(|_| (dice.below(50), dice.below(50))).collect();
        let travel = |from: usize, to: usize| {
            places[from].0.abs_diff(places[to].0) + places[from].1.abs_diff(places[to].1)
        };
        let mut lines = vec![towns.to_string()];
        for from in 0..towns {
            let row: Vec<_> = (0..towns).map(|to| travel(from, to).to_string()).collect();
            lines.push(row.join(" "));
        }
        lines.push(format!("0 {}", 100 * towns));
        let mut time = 0;
        for town in 1..towns {
            time += travel(town - 1, town);
            let opens = time.saturating_sub(dice.below(200));
            lines.push(format!("{opens} {}", time + dice.below(200)));
        }
        lines.join("\n")
    }

    fn answer(&self, solution: Option<&Solution<Self>>) -> String {
        solution.map_or("NO".into(), |found| unscaled(found.score).to_string())
    }

    fn draw(&self, trip: &Trip, towns: &[usize]) -> String {
        let travelled = unscaled(trip.travelled);
        format!("towns {towns:?}\ntime {}, of which {travelled} travelling", unscaled(trip.time))
    }
}

fn main() -> std::process::ExitCode {
    Cli::new().plugin::<Tour>().run()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whole times that obey no triangle inequality, and windows that may rule out every tour.
    struct Towns {
        travel: Vec<Vec<usize>>,
        windows: Vec<Vec<usize>>,
    }

    impl Towns {
        fn random(towns: usize, dice: &mut Dice) -> Self {
            let travel = (0..towns).map(|_| (0..towns).map(|_| dice.below(8)).collect()).collect();
            let window = |_| {
                let opens = dice.below(3 * towns);
                vec![opens, opens + dice.below(5 * towns)]
            };
            Self { travel, windows: (0..towns).map(window).collect() }
        }

        fn text(&self) -> String {
            let numbers = self.travel.iter().chain(&self.windows).flatten();
            numbers.fold(self.windows.len().to_string(), |text, number| format!("{text} {number}"))
        }

        fn travel_if_in_time(&self, order: &[usize]) -> Option<usize> {
            let stops = [&[0], order, &[0]].concat();
            let mut time = 0;
            for leg in stops.windows(2) {
                time = self.windows[leg[1]][0].max(time + self.travel[leg[0]][leg[1]]);
                if time > self.windows[leg[1]][1] {
                    return None;
                }
            }
            Some(stops.windows(2).map(|leg| self.travel[leg[0]][leg[1]]).sum())
        }
    }

    /// Every order of the numbers from 1 to `last`.
    fn permutations(last: usize) -> Vec<Vec<usize>> {
        if last == 0 {
            return vec![Vec::new()];
        }
        let insert_last = |order: Vec<usize>| {
            (0..last).map(move |place| [&order[..place], &[last], &order[place..]].concat())
        };
        permutations(last - 1).into_iter().flat_map(insert_last).collect()
    }

    #[test]
    fn optima_and_their_counts_equal_brute_force() {
        let mut dice = Dice::new(1);
        let mut with_a_tour = 0;
        for size in (2..=7).cycle().take(300) {
            let towns = Towns::random(size, &mut dice);
            let orders = permutations(size - 1);
            let travels: Vec<_> =
                orders.iter().filter_map(|order| towns.travel_if_in_time(order)).collect();
            let least = travels.iter().copied().min();
            let optimal = travels.iter().filter(|&&travel| Some(travel) == least).count();
            with_a_tour += usize::from(least.is_some());

            let text = towns.text();
            let tour = &Tour::parse_all(&text).unwrap()[0];
            for policy in ["none", "default", "default,memo"] {
                let search = || Search::new(tour).policy(policy).unwrap();
                let answer = tour.answer(search().best().unwrap().as_ref());
                assert_eq!(answer.parse().ok(), least, "{policy}: {text}");
                assert_eq!(search().count().unwrap(), optimal as u64, "{policy}: {text}");
            }
        }
        assert!((50..280).contains(&with_a_tour), "{with_a_tour} cases have a tour");
    }

    #[test]
    fn the_rules_and_the_key_are_sound() {
        check::assert_sound::<Tour>();
    }

    #[test]
    fn decimals_add_up_exactly() {
        let tour = &Tour::parse_all("2\n0 0.1\n0.2 0\n0 0.3\n0 0.1").unwrap()[0];
        assert_eq!(tour.answer(Search::new(tour).best().unwrap().as_ref()), "0.3");
    }

    #[test]
    fn bad_input_names_its_cause() {
        for (text, cause) in [
            ("65", "the number of towns"),
            ("2 0 NaN", "a travel time must be"),
            ("2 0 -1", "a travel time must be"),
            ("2 0 1 1 0 0 9 5", "ends where a closing time"),
            ("2 0 1 1 0 0 9 5 4", "closes before it opens"),
        ] {
            let error = Tour::parse_all(text).err().expect(text).to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
