//! Knuth's DLX format, the drawing and the generator.

use std::fmt::Write;
use std::ops::RangeInclusive;

use tremaux::{Dice, Input, InputError, Plugin, Solution};

use super::{Cover, CoverBuilder, Selection};

/// A drawing shows no more chosen options, and no more items, than this.
const DRAWN: usize = 100;

/// Where a comment starts after other words, or else the end of the line.
fn comment_start(line: &str) -> usize {
    let mut starts = line.match_indices("//").map(|(at, _)| at);
    starts.find(|&at| line[..at].ends_with(char::is_whitespace)).unwrap_or(line.len())
}

/// Gives `read` the next line that is not a comment, if there is one, and the first word of the
/// comment at its end.
fn next_line<T>(
    input: &mut Input<'_>,
    read: impl FnOnce(&str, &str) -> Result<T, String>,
) -> Result<Option<T>, InputError> {
    input.skip_comments(|line| line.starts_with('|') || line.starts_with("//"))?;
    let Some(line) = input.peek_line()? else { return Ok(None) };
    let (data, comment) = line.split_at(comment_start(line));
    let (len, result) = (data.len(), read(data, comment.split_whitespace().next().unwrap_or("")));
    input.advance(len);
    input.skip_line();
    result.map(Some).map_err(|cause| input.error(cause))
}

/// Whether a word is `2|item` or `2:3|item`, as in the input of Knuth's DLX3.
fn has_multiplicity(word: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (bounds, item) = word.split_once('|').unwrap_or_default();
    !item.is_empty() && bounds.split(':').all(is_number)
}

fn read_items(line: &str) -> Result<CoverBuilder, String> {
    if let Some(word) = line.split_whitespace().find(|word| has_multiplicity(word)) {
        return Err(format!(
            "{} is an item with a multiplicity, as in Knuth's DLX3, and multiplicities are not \
             supported; if that `|` starts the secondary items, put spaces around it",
            Input::quote(word)
        ));
    }
    let (primary, secondary) = line.split_once('|').unwrap_or((line, ""));
    Cover::builder(primary.split_whitespace(), secondary.split_whitespace())
        .map_err(|error| format!("{error}; a title or comment must start with `|` or `//`"))
}

impl Plugin for Cover {
    const NAME: &'static str = "cover";
    const ABOUT: &'static str = "exact cover, with secondary items and colours";
    const FORMAT: &'static str =
        "Knuth's DLX: a line of items, with `|` before the secondary ones, then an option a line";
    const SIZES: RangeInclusive<usize> = 1..=1_000_000;
    const CHECK_SIZES: RangeInclusive<usize> = 1..=6;
    const ONE_CASE_A_FILE: bool = true;

    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        let items = next_line(input, |line, comment| {
            Ok((read_items(line)?, Input::quote(line), comment.to_owned()))
        })?;
        let Some((mut builder, item_line, item_comment)) = items else {
            return Err(input.error("there are only comments, and no line of items"));
        };
        // A title cannot be told from a line of items until the first option does not fit it.
        let mut hint = format!("; the items are {item_line}, and a title must start with `|`");
        while let Some(()) = next_line(input, |line, comment| {
            if comment.len() > 2 && comment.split(':').next() == Some(&item_comment) {
                return Err(format!(
                    "{} may be an item or a comment; rename it, or put a space after `//`",
                    Input::quote(comment)
                ));
            }
            builder.option(line.split_whitespace()).map_err(|error| format!("{error}{hint}"))
        })? {
            hint.clear();
        }
        Ok(Some(builder.build()))
    }

    /// Each option holds items that lie close together, so that large cases are sparse.
    fn generate(size: usize, dice: &mut Dice) -> String {
        let secondary = dice.below(size / 3 + 1);
        let mut items: Vec<_> = (1..=size).map(|item| format!("p{item}")).collect();
        items.extend((secondary > 0).then(|| "|".into()));
        items.extend((1..=secondary).map(|item| format!("s{item}")));
        let mut text = items.join(" ");
        let is_solvable = dice.chance(0.4);
        for first in 1..=size {
            for _ in 0..dice.between(1, 4) {
                _ = write!(text, "\np{first}");
                for item in (first + 1..=size.min(first + 3)).filter(|_| dice.chance(0.25)) {
                    _ = write!(text, " p{item}");
                }
                if secondary > 0 && dice.chance(0.4) {
                    let item = (first * secondary / size + dice.below(2)).clamp(1, secondary);
                    _ = write!(text, " s{item}{}", ["", ":a", ":b"][dice.below(3)]);
                }
            }
            if is_solvable {
                _ = write!(text, "\np{first}");
            }
        }
        text
    }

    fn label(&self, option: u32) -> String {
        (option + 1).to_string()
    }

    /// Two options may be written alike, so each has its number.
    fn solution(&self, selection: &Selection, _: &[u32]) -> String {
        in_order(selection, "\n", |option| self.numbered(option))
    }

    fn answer(&self, solution: Option<&Solution<Self>>) -> String {
        solution
            .map_or("NO".into(), |found| in_order(&found.state, " ", |option| self.label(option)))
    }

    fn draw(&self, selection: &Selection, moves: &[u32]) -> String {
        if selection.uncovered() == 0 {
            return self.solution(selection, moves);
        }
        let (earlier, latest) =
            selection.options().split_at(selection.options().len().saturating_sub(DRAWN));
        let mut text = String::from(if earlier.is_empty() { "" } else { "…\n" });
        text.extend(latest.iter().map(|&option| self.numbered(option) + "\n"));
        text.push_str("options left:");
        let uncovered = (selection.first_item().unwrap_or(0)..self.primary)
            .filter_map(|item| Some((self.name(item), selection.options_left(item)?)));
        for (place, (name, options)) in uncovered.take(DRAWN).enumerate() {
            _ = write!(text, "{}{name}={options}", if place % 10 == 0 { '\n' } else { ' ' });
        }
        text + if selection.uncovered() > DRAWN { " …" } else { "" }
    }
}

impl Cover {
    fn numbered(&self, option: u32) -> String {
        format!("{}: {}", option + 1, self.option_text(option as usize))
    }
}

fn in_order(selection: &Selection, separator: &str, show: impl Fn(u32) -> String) -> String {
    let mut options = selection.options().to_vec();
    options.sort_unstable();
    options.into_iter().map(show).collect::<Vec<_>>().join(separator)
}
