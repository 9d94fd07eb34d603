//! A stored frontier in a few characters, for checkpoints of millions of cases.
//!
//! It is a list of numbers, each in Elias's gamma code, six bits to a character. Most steps of a path
//! take a first move, which costs one bit.

use crate::model::count::Count;
use crate::run::stored::{Branch, Class, Found, Frontier, Pass, Tally, Target, Walk, Word};
use crate::run::task::{Scope, Task};

/// The characters are the 64 from this one on, with `p` for the backslash, which JSON would escape.
const ZERO: u8 = b'0';
const BACKSLASH: u8 = b'p';
/// Values that stand for "none" or "any". Others are written as a difference from the best value.
const COMMON_VALUES: [i64; 4] = [i64::MIN, 0, i64::MIN + 1, i64::MAX];

pub(super) fn pack(frontier: &Frontier) -> String {
    let Frontier {
        pass,
        branches,
        tally,
        best,
        finished,
        scope,
        kept,
        total,
        walk,
        levels,
        revision,
        task: _,
        origin: _,
    } = frontier;
    let mut out = Writer { text: String::with_capacity(24), bits: 0, len: 0 };
    for flag in [
        *finished,
        pass.counting,
        tally.cut_short,
        scope.shortest,
        scope.has_start,
        walk.is_running,
    ] {
        out.bits(flag.into(), 1);
    }
    out.list(best.iter(), Writer::found);
    let anchor = best.as_ref().map_or(0, |best| best.value);
    for value in [pass.target, tally.ceiling] {
        let common = COMMON_VALUES.iter().position(|&common| common == value);
        out.number(common.map_or(0, |index| index as u64 + 1));
        if common.is_none() {
            out.signed(value.wrapping_sub(anchor));
        }
    }
    for number in [pass.number, pass.nodes_before, tally.nodes, walk.nodes] {
        out.number(number);
    }
    out.count(&tally.count);
    out.list(branches.iter(), |out, branch| {
        out.number(branch.floor.into());
        out.path(&branch.path, &branch.targets);
    });
    out.list(scope.within.into_iter(), Writer::signed);
    out.list(scope.horizon.into_iter(), Writer::number);
    out.list(kept.iter(), Writer::found);
    out.list(total.iter(), Writer::count);
    out.list(tally.classes.iter(), |out, Class(value, count)| {
        out.signed(*value);
        out.count(count);
    });
    if !pass.saved.is_empty() || *revision > 0 || !levels.is_empty() {
        out.list(pass.saved.iter(), |out, word| out.number(word.0));
        out.number((*revision).into());
        out.list(levels.iter(), |out, word| out.number(word.0));
    }
    out.bits(0, 5);
    out.text
}

pub(super) fn unpack(text: &str, task: Task) -> Option<Frontier> {
    let mut from = Reader { text: text.bytes(), bits: 0, len: 0 };
    let [finished, counting, cut_short, shortest, has_start, is_running] =
        [(); 6].map(|()| from.bits(1) == Some(1));
    let best = from.option(Reader::found)?;
    let anchor = best.as_ref().map_or(0, |best| best.value);
    let mut value = || match from.number()? {
        0 => Some(from.signed()?.wrapping_add(anchor)),
        index => COMMON_VALUES.get(index as usize - 1).copied(),
    };
    let target = value()?;
    let ceiling = value()?;
    let number = from.number()?;
    let nodes_before = from.number()?;
    let nodes = from.number()?;
    let walk = Walk { nodes: from.number()?, is_running };
    let count = from.count()?;
    let branches = from.list(|from| {
        let floor = from.index()?;
        let (path, targets) = from.path()?;
        Some(Branch { path, floor, targets })
    })?;
    let within = from.option(Reader::signed)?;
    let horizon = from.option(Reader::number)?;
    let kept = from.list(Reader::found)?;
    let total = from.option(Reader::count)?;
    let classes = from.list(|from| Some(Class(from.signed()?, from.count()?)))?;
    // Most records have neither of these, and end before them.
    let saved = from.list(|from| from.number().map(Word)).unwrap_or_default();
    let revision = from.index().unwrap_or(0);
    let levels = from.list(|from| from.number().map(Word)).unwrap_or_default();
    Some(Frontier {
        task,
        pass: Pass { counting, number, target, nodes_before, saved },
        branches,
        tally: Tally { nodes, count, ceiling, cut_short, classes },
        best,
        finished,
        scope: Scope { within, horizon, shortest, has_start },
        kept,
        total,
        walk,
        levels,
        origin: None,
        revision,
    })
}

struct Writer {
    text: String,
    /// The lowest `len` are not in `text` yet.
    bits: u128,
    len: u32,
}

impl Writer {
    fn bits(&mut self, bits: u128, len: u32) {
        (self.bits, self.len) = (self.bits << len | bits, self.len + len);
        while self.len >= 6 {
            self.len -= 6;
            let byte = ZERO + (self.bits >> self.len) as u8 % 64;
            self.text.push(char::from(if byte == b'\\' { BACKSLASH } else { byte }));
        }
    }

    fn number(&mut self, number: u64) {
        let code = u128::from(number) + 1;
        self.bits(0, code.ilog2());
        self.bits(code, code.ilog2() + 1);
    }

    fn signed(&mut self, number: i64) {
        self.number((number << 1 ^ number >> 63) as u64);
    }

    fn list<T>(&mut self, items: impl ExactSizeIterator<Item = T>, write: impl Fn(&mut Self, T)) {
        self.number(items.len() as u64);
        items.for_each(|item| write(self, item));
    }

    fn count(&mut self, count: &Count) {
        self.list(count.words().into_iter(), Self::number);
    }

    fn path(&mut self, path: &[u32], targets: &[Target]) {
        self.list(path.iter(), |out, &index| out.number(index.into()));
        self.list(targets.iter(), |out, &Target(depth, target)| {
            out.number(depth.into());
            out.signed(target);
        });
    }

    fn found(&mut self, found: &Found) {
        self.signed(found.value);
        self.number(found.pass);
        self.path(&found.path, &found.targets);
    }
}

struct Reader<'a> {
    text: std::str::Bytes<'a>,
    /// The lowest `len` are unread.
    bits: u128,
    len: u32,
}

impl Reader<'_> {
    fn bits(&mut self, len: u32) -> Option<u128> {
        while self.len < len {
            let byte = self.text.next().map(|byte| if byte == BACKSLASH { b'\\' } else { byte })?;
            self.bits = self.bits << 6 | u128::from(byte.wrapping_sub(ZERO) % 64);
            self.len += 6;
        }
        self.len -= len;
        Some(self.bits >> self.len & ((1 << len) - 1))
    }

    fn number(&mut self) -> Option<u64> {
        let zeros = (0..=64).find(|_| self.bits(1) == Some(1))?;
        u64::try_from((1 << zeros | self.bits(zeros)?) - 1).ok()
    }

    fn index(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    fn signed(&mut self) -> Option<i64> {
        self.number().map(|number| (number >> 1) as i64 ^ -((number & 1) as i64))
    }

    fn list<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let len = self.number()?;
        let mut items = Vec::with_capacity(len.min(1024) as usize);
        (0..len).try_for_each(|_| read(self).map(|item| items.push(item))).map(|()| items)
    }

    fn option<T>(&mut self, read: impl Fn(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.number()? == 0 { Some(None) } else { read(self).map(Some) }
    }

    fn count(&mut self) -> Option<Count> {
        match self.number()? {
            0 => Some(0.into()),
            1 => self.number().map(Count::from),
            len => Some(Count::from_words(
                &(0..len).map(|_| self.number()).collect::<Option<Vec<_>>>()?,
            )),
        }
    }

    fn path(&mut self) -> Option<(Vec<u32>, Vec<Target>)> {
        self.list(Self::index).zip(self.list(|from| Some(Target(from.index()?, from.signed()?))))
    }

    fn found(&mut self) -> Option<Found> {
        let (value, pass, (path, targets)) = (self.signed()?, self.number()?, self.path()?);
        Some(Found { value, path, pass, targets })
    }
}
