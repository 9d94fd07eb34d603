//! The command line that every group takes.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

const USAGE: &str = "\
Times the rows whose titles hold one of the words, or all if no word is given.

  --policy TEXT    Tremaux's policy, in place of `default`
  --memo-mib N     the memo's cap
  --seconds N      a limit on each of Tremaux's searches
  --runs N         how often each side runs; the least time counts
  --alone          runs Tremaux's side only, as for a profiler
  --tours DIR      for `optimise`: further tours, as Potvin and Bengio's `.txt` files";

#[derive(Clone)]
pub struct Options {
    pub policy: Option<String>,
    pub memo_mib: Option<usize>,
    pub time_limit: Option<Duration>,
    pub runs: Option<usize>,
    pub alone: bool,
    pub tours: Option<PathBuf>,
    words: Vec<String>,
}

impl Options {
    /// Reads the command line, or exits with the usage.
    pub fn from_args() -> Self {
        Self::parse().unwrap_or_else(|error| {
            eprintln!("{error}\n\n{USAGE}");
            std::process::exit(2)
        })
    }

    fn parse() -> Result<Self, Box<dyn Error>> {
        let mut args = pico_args::Arguments::from_env();
        let seconds = args.opt_value_from_str("--seconds")?;
        let options = Self {
            policy: args.opt_value_from_str("--policy")?,
            memo_mib: args.opt_value_from_str("--memo-mib")?,
            time_limit: seconds.map(Duration::try_from_secs_f64).transpose()?,
            runs: args.opt_value_from_str("--runs")?,
            alone: args.contains("--alone"),
            tours: args.opt_value_from_str("--tours")?,
            words: args.finish().iter().map(|word| word.to_string_lossy().into()).collect(),
        };
        match options.words.iter().find(|word| word.starts_with("--")) {
            Some(word) => Err(format!("there is no option {word}").into()),
            None => Ok(options),
        }
    }

    pub fn selects(&self, title: &str) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| title.contains(word))
    }
}
