//! Building a problem from the names of its items.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use tremaux::Input;

use super::matrix::{Bunch, Cover, Options};
use super::narrow::Masks;
use super::sweep::Sweep;

/// The most items of a problem.
pub const MAX_ITEMS: usize = 10_000_000;
/// The most items in all options together.
pub const MAX_ENTRIES: usize = 50_000_000;

/// Why an item or an option was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CoverError(String);

impl fmt::Display for CoverError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CoverError {}

fn refuse<T>(name: &str, cause: &str) -> Result<T, CoverError> {
    Err(CoverError(format!("{} {cause}", Input::quote(name))))
}

/// A [`Cover`] that still takes options.
#[derive(Clone, Debug, Default)]
pub struct CoverBuilder {
    primary: usize,
    items: usize,
    /// The number of each `item` and each `item:colour`.
    claims: HashMap<Box<str>, u32>,
    claimed_items: Vec<u32>,
    options: Options,
    text: String,
    text_starts: Vec<usize>,
}

impl Cover {
    /// Starts a problem with these items. Their names must differ, and hold no `:` or `|`.
    pub fn builder(
        primary: impl IntoIterator<Item: AsRef<str>>,
        secondary: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<CoverBuilder, CoverError> {
        let mut builder = CoverBuilder { text_starts: vec![0], ..CoverBuilder::default() };
        primary.into_iter().try_for_each(|name| builder.item(name.as_ref()))?;
        builder.primary = builder.items;
        secondary.into_iter().try_for_each(|name| builder.item(name.as_ref()))?;
        Ok(builder)
    }
}

impl CoverBuilder {
    fn item(&mut self, name: &str) -> Result<(), CoverError> {
        if self.items == MAX_ITEMS {
            return Err(CoverError(format!("a problem may have {MAX_ITEMS} items at most")));
        }
        if name.contains([':', '|']) {
            return refuse(name, "cannot name an item, as it holds a `:` or a `|`");
        }
        if self.claims.insert(name.into(), self.items as u32).is_some() {
            return refuse(name, "names two items");
        }
        self.claimed_items.push(self.items as u32);
        self.items += 1;
        Ok(())
    }

    /// The number of `item` or `item:colour`.
    fn claim(&mut self, word: &str) -> Result<u32, CoverError> {
        if let Some(&claim) = self.claims.get(word) {
            return Ok(claim);
        }
        let (name, colour) = word.split_once(':').unwrap_or((word, ""));
        match self.claims.get(name) {
            None => refuse(name, "is not an item"),
            Some(&item) if (item as usize) < self.primary => {
                refuse(word, "gives a colour to a primary item")
            }
            Some(_) if colour.is_empty() => refuse(word, "has no colour after its `:`"),
            Some(&item) => {
                let claim = self.claimed_items.len() as u32;
                self.claimed_items.push(item);
                self.claims.insert(word.into(), claim);
                Ok(claim)
            }
        }
    }

    /// Adds an option, of which each word is `item` or, for a secondary one, `item:colour`. An option
    /// without a primary item is in no solution. After an error the problem is as it was.
    pub fn option(&mut self, words: impl IntoIterator<Item: AsRef<str>>) -> Result<(), CoverError> {
        let (start, text_start) = (self.options.claims.len(), self.text.len());
        self.add_option(start, words).inspect_err(|_| {
            self.options.claims.truncate(start);
            self.text.truncate(text_start);
        })
    }

    fn add_option(
        &mut self,
        start: usize,
        words: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<(), CoverError> {
        for word in words {
            if self.options.claims.len() == MAX_ENTRIES {
                let cause = format!("the options may have {MAX_ENTRIES} items in all at most");
                return Err(CoverError(cause));
            }
            let claim = self.claim(word.as_ref())?;
            self.options.claims.push(claim);
            self.text.extend([word.as_ref(), " "]);
        }
        let claims = &mut self.options.claims[start..];
        let item = |claim: &u32| self.claimed_items[*claim as usize];
        claims.sort_unstable_by_key(item);
        if let Some(pair) = claims.windows(2).find(|pair| item(&pair[0]) == item(&pair[1])) {
            let named = self.claims.iter().find(|&(_, &claim)| claim == item(&pair[0]));
            return refuse(named.map_or("", |(name, _)| name), "is in the option twice");
        }
        let primary = claims.partition_point(|&claim| (claim as usize) < self.primary);
        self.options.spans.push([0, primary, claims.len()].map(|len| (start + len) as u32));
        self.text_starts.push(self.text.len());
        Ok(())
    }

    /// The problem.
    pub fn build(self) -> Cover {
        let Self { primary, items, claims, claimed_items, options, text, text_starts } = self;
        let mut names = vec![Box::default(); items];
        for (name, claim) in claims.into_iter().filter(|&(_, claim)| (claim as usize) < items) {
            names[claim as usize] = name;
        }

        let mut entries = Vec::with_capacity(options.claims.len());
        for option in 0..options.spans.len() {
            let entry = |&claim: &u32| (claimed_items[claim as usize], claim, option as u32);
            if !options.primary_items(option).is_empty() {
                entries.extend(options.claims(option).iter().map(entry));
            }
        }
        entries.sort_unstable();
        let (mut bunches, mut bunch_starts) = (Vec::new(), Vec::new());
        for same in entries.chunk_by(|one, other| (one.1, one.2 / 64) == (other.1, other.2 / 64)) {
            let (item, claim, first) = same[0];
            bunch_starts.resize(item as usize + 1, bunches.len() as u32);
            let options = same.iter().map(|(.., option)| 1 << (option % 64)).sum();
            bunches.push(Bunch { word: first / 64, claim, options });
        }
        bunch_starts.resize(items + 1, bunches.len() as u32);

        let options = Arc::new(options);
        let (masks, sweep) = (None, None);
        let problem = Cover {
            names,
            primary,
            options,
            claimed_items,
            bunches,
            bunch_starts,
            masks,
            sweep,
            text,
            text_starts,
        };
        Cover { masks: Masks::new(&problem), sweep: Sweep::new(&problem), ..problem }
    }
}
