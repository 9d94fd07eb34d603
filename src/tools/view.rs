//! How the lab shows a problem: its name, moves, states and solutions.

use std::borrow::Borrow;
use std::fmt::Debug;
use std::marker::PhantomData;

use crate::model::problem::SearchProblem;
use crate::tools::plugin::Plugin;

type Picture<P> = fn(&P, &<P as SearchProblem>::State, &[<P as SearchProblem>::Move]) -> String;

/// The texts in a trace or a counterexample. [`view!`](crate::view) gives the best that a problem
/// has, and the `with_` methods replace any of them.
pub struct View<P: SearchProblem> {
    name: &'static str,
    label: fn(&P, P::Move) -> String,
    draw: Option<Picture<P>>,
    solution: Option<Picture<P>>,
    debug_state: Option<fn(&P::State) -> String>,
    debug_problem: Option<fn(&P) -> String>,
}

/// The [`View`] of a problem: what its `Plugin` says if it is one, and otherwise `Debug` of the move
/// and, where they have it, of the state and the problem.
///
/// Write `view!(Type)` or `view!(of &problem)`. It is a macro because a generic function cannot ask
/// which traits a type has.
#[macro_export]
macro_rules! view {
    (@probe $probe:expr) => {{
        #[allow(unused_imports)]
        use $crate::probe::Lacking as _;
        let probe = $probe;
        probe.debug_problem(probe.debug_state(probe.plugin()))
    }};
    (of $problem:expr) => {
        $crate::view!(@probe $crate::probe::Probe::of($problem))
    };
    ($problem:ty) => {
        $crate::view!(@probe $crate::probe::Probe::<$problem>::NEW)
    };
}

impl<P: SearchProblem> View<P> {
    /// The type's name and `Debug` of the move, with no drawing.
    pub fn new() -> Self {
        Self {
            name: short_name(std::any::type_name::<P>()),
            label: |_, step| format!("{step:?}"),
            draw: None,
            solution: None,
            debug_state: None,
            debug_problem: None,
        }
    }

    /// The plugin's name, labels, drawings and solutions.
    pub fn plugin() -> Self
    where
        P: Plugin,
    {
        Self { name: P::NAME, ..Self::new() }
            .with_label(P::label)
            .with_draw(P::draw)
            .with_solution(P::solution)
    }

    /// Labels moves as [`Plugin::label`] does.
    pub fn with_label(self, label: fn(&P, P::Move) -> String) -> Self {
        Self { label, ..self }
    }

    /// Draws states as [`Plugin::draw`] does.
    pub fn with_draw(self, draw: Picture<P>) -> Self {
        Self { draw: Some(draw), ..self }
    }

    /// Names solutions as [`Plugin::solution`] does. Without that, `check` holds deductions and orders
    /// only to the number of solutions and their scores, as they may reach one by other moves.
    pub fn with_solution(self, solution: Picture<P>) -> Self {
        Self { solution: Some(solution), ..self }
    }

    /// The problem's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// A move in a few characters.
    pub fn label(&self, problem: &P, step: P::Move) -> String {
        (self.label)(problem, step)
    }

    /// A picture of the state that `moves` led to. It is empty if there is none to give.
    pub fn draw(&self, problem: &P, state: &P::State, moves: &[P::Move]) -> String {
        self.own_drawing(problem, state, moves)
            .or_else(|| self.debug_state.map(|debug| debug(state)))
            .unwrap_or_default()
    }

    /// A solution as text: its moves, unless solutions have names.
    pub fn solution(&self, problem: &P, state: &P::State, moves: &[P::Move]) -> String {
        match self.solution {
            Some(solution) => solution(problem, state, moves),
            None => moves
                .iter()
                .map(|&step| self.label(problem, step) + " ")
                .collect::<String>()
                .trim_end()
                .into(),
        }
    }

    /// The author's picture, unless it only lists the moves, as a plugin's does by default.
    pub(crate) fn own_drawing(
        &self,
        problem: &P,
        state: &P::State,
        moves: &[P::Move],
    ) -> Option<String> {
        let drawing = self.draw?(problem, state, moves);
        let rest = moves.iter().try_fold(drawing.as_str(), |rest, &step| {
            rest.strip_prefix(' ').unwrap_or(rest).strip_prefix(&self.label(problem, step))
        });
        (rest != Some("")).then_some(drawing)
    }

    pub(crate) fn solution_name(
        &self,
        problem: &P,
        state: &P::State,
        moves: &[P::Move],
    ) -> Option<String> {
        self.solution.map(|solution| solution(problem, state, moves))
    }

    pub(crate) fn describe(&self, problem: &P) -> String {
        self.debug_problem.map(|debug| debug(problem)).unwrap_or_default()
    }
}

/// A problem or a reference to one. It is not exported, as no one has to name it.
#[doc(hidden)]
pub trait OwnedOrBorrowed<P>: Borrow<P> {}

impl<P: SearchProblem> OwnedOrBorrowed<P> for P {}
impl<P: SearchProblem> OwnedOrBorrowed<P> for &P {}

fn short_name(path: &'static str) -> &'static str {
    path.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(path)
}

impl<P: SearchProblem> Default for View<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: SearchProblem> Clone for View<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: SearchProblem> Copy for View<P> {}

/// What `view!` expands to. A method of `Probe` is found if `P` meets its bound, and that of
/// `Lacking` if not.
#[doc(hidden)]
pub mod probe {
    use super::*;

    pub struct Probe<P>(PhantomData<P>);

    impl<P: SearchProblem> Probe<P> {
        pub const NEW: Self = Self(PhantomData);

        pub fn of(_: &P) -> Self {
            Self::NEW
        }

        pub fn of_items(_: &impl IntoIterator<Item: OwnedOrBorrowed<P>>) -> Self {
            Self::NEW
        }

        #[cfg(feature = "check")]
        pub fn of_strategy(_: &impl proptest::strategy::Strategy<Value = P>) -> Self {
            Self::NEW
        }
    }

    impl<P: Plugin> Probe<P> {
        pub fn plugin(&self) -> View<P> {
            View::plugin()
        }
    }

    impl<P: SearchProblem<State: Debug>> Probe<P> {
        pub fn debug_state(&self, view: View<P>) -> View<P> {
            View { debug_state: Some(|state| format!("{state:?}")), ..view }
        }
    }

    impl<P: SearchProblem + Debug> Probe<P> {
        pub fn debug_problem(&self, view: View<P>) -> View<P> {
            View { debug_problem: Some(|problem| format!("{problem:?}")), ..view }
        }
    }

    pub trait Lacking<P: SearchProblem> {
        fn plugin(&self) -> View<P> {
            View::new()
        }

        fn debug_state(&self, view: View<P>) -> View<P> {
            view
        }

        fn debug_problem(&self, view: View<P>) -> View<P> {
            view
        }
    }

    impl<P: SearchProblem> Lacking<P> for Probe<P> {}
}
