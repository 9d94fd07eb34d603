//! What makes a problem a plugin: its file format, its drawing and its generator.

mod input;
mod setting;

use std::ops::RangeInclusive;

pub use input::{Input, InputError};
pub use setting::Setting;
#[cfg(feature = "persist")]
pub(crate) use setting::version_1_settings;
pub(crate) use setting::{Settings, find_setting};

use crate::model::dice::Dice;
use crate::search::outcome::Solution;
use crate::search::threads::Threaded;

/// A problem that can be read from a file and shown, which gives it the whole command line, traces
/// and `check`.
pub trait Plugin: Threaded {
    /// Its name on the command line.
    const NAME: &'static str;
    /// Other names for it.
    const ALIASES: &'static [&'static str] = &[];
    /// One line on the puzzle.
    const ABOUT: &'static str = "";
    /// One line on its file format.
    const FORMAT: &'static str = "";
    /// Raise this whenever the same input and policy text would give another tree, so that stored
    /// checkpoints and jobs are refused and not misread. To have them go on instead, leave it as it is
    /// and use [`Rules::version`](crate::Rules::version).
    const VERSION: u32 = 1;
    /// The sizes that [`generate`](Self::generate) accepts.
    const SIZES: RangeInclusive<usize> = 1..=20;
    /// The sizes that `check` tries, smallest first. Unpruned search of them should take thousands
    /// of nodes at most. The largest is also the default of the `generate` command.
    const CHECK_SIZES: RangeInclusive<usize> = 1..=6;
    /// Set this if a file can hold only one case.
    const ONE_CASE_A_FILE: bool = false;
    /// A line that ends a generated file, such as `0 0 0`.
    const TERMINATOR: &'static str = "";
    /// Set this if tabs part cells that may be empty, so that those at a line's ends must stay.
    const KEEPS_TABS: bool = false;
    /// Values that define the instance beside a case's own text.
    const SETTINGS: &'static [Setting] = &[];
    /// Set this if [`answer`](Self::answer) says only whether there is a solution. A run that is
    /// stopped after any solution is known then prints it.
    const ANSWER_IS_VERDICT: bool = false;

    /// Reads the next case. It is called only while there is input left; `None` ends the file early,
    /// as a terminator does.
    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError>;

    /// A random case of this size, in the file format. Take every choice from `dice`, with its low
    /// rolls for the plainest case: that is how `check` shrinks a counterexample.
    fn generate(size: usize, dice: &mut Dice) -> String;

    /// A solution as text, from its state or its moves. The same solution must give the same text
    /// under every policy, and different solutions different texts.
    fn solution(&self, _state: &Self::State, moves: &[Self::Move]) -> String {
        moves.iter().map(|&step| self.label(step)).collect::<Vec<_>>().join(" ")
    }

    /// The line that `solve` prints. Unless overridden: the score if there is one, else the
    /// solution's text, or `NO`.
    fn answer(&self, solution: Option<&Solution<Self>>) -> String {
        match solution {
            Some(found) if Self::OBJECTIVE.is_scored() => found.score.to_string(),
            Some(found) => self.solution(&found.state, &found.moves),
            None => "NO".into(),
        }
    }

    /// A picture of any state in monospaced text, for `--show`, traces and `check`. `moves` led to it.
    fn draw(&self, _state: &Self::State, moves: &[Self::Move]) -> String {
        moves.iter().map(|&step| self.label(step)).collect::<Vec<_>>().join(" ")
    }

    /// A move in a few characters.
    fn label(&self, step: Self::Move) -> String {
        format!("{step:?}")
    }

    /// All the cases in `text`.
    fn parse_all(text: &str) -> Result<Vec<Self>, InputError> {
        Ok(Case::parse_all(text)?.into_iter().map(|case| case.problem).collect())
    }
}

/// A problem with its place in a file and its text there.
pub struct Case<P> {
    /// Its number, from 1.
    pub number: u64,
    /// Its text, in the plugin's format, below a line for each [`Setting`] that has a value.
    pub text: String,
    /// What that text describes.
    pub problem: P,
}

impl<P: Plugin> Case<P> {
    /// All the cases in `text`.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, InputError> {
        let mut input = Input::new("text", text.as_bytes());
        let mut cases = Vec::new();
        while let Some(problem) = input.next_case()? {
            cases.push(Self { number: input.case(), text: input.text_with_settings(), problem });
        }
        Ok(cases)
    }
}
