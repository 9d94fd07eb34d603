//! A frontier in a few characters, for checkpoints of millions of cases.
//!
//! It is a list of numbers, each in Elias's gamma code, six bits to a character. Most steps of a path
//! take a first move, which costs one bit.

use super::stored::{Best, Branch, Frontier, Pass, Tally, Task};
use crate::Count;

/// The characters are the 64 from this one on, with `p` for the backslash, which JSON would escape.
const ZERO: u8 = b'0';
const BACKSLASH: u8 = b'p';
/// Values that stand for "none" or "any". Others are written as a difference from the best value.
const COMMON_VALUES: [i64; 4] = [i64::MIN, 0, i64::MIN + 1, i64::MAX];

pub(super) fn pack(frontier: &Frontier) -> String {
    let Frontier { task: _, pass, branches, tally, best, finished } = frontier;
    let mut out = Writer { text: String::with_capacity(24), bits: 0, len: 0 };
    for flag in [*finished, pass.counting, tally.cut_short, best.is_some()] {
        out.bits(flag.into(), 1);
    }
    if let Some(best) = best {
        out.signed(best.value);
        out.number(best.pass);
        out.list(&best.path, |out, &index| out.number(index.into()));
    }
    let anchor = best.as_ref().map_or(0, |best| best.value);
    for value in [pass.target, tally.ceiling] {
        let common = COMMON_VALUES.iter().position(|&common| common == value);
        out.number(common.map_or(0, |index| index as u64 + 1));
        if common.is_none() {
            out.signed(value.wrapping_sub(anchor));
        }
    }
    [pass.number, pass.nodes_before, tally.nodes].into_iter().for_each(|number| out.number(number));
    out.list(&tally.count.words(), |out, &word| out.number(word));
    out.list(branches, |out, branch| {
        out.number(branch.floor.into());
        out.list(&branch.path, |out, &index| out.number(index.into()));
    });
    out.bits(0, 5);
    out.text
}

pub(super) fn unpack(text: &str, task: Task) -> Option<Frontier> {
    let mut from = Reader { text: text.bytes(), bits: 0, len: 0 };
    let [finished, counting, cut_short, has_best] = [(); 4].map(|()| from.bits(1) == Some(1));
    let mut best = None;
    if has_best {
        let (value, pass) = (from.signed()?, from.number()?);
        best = Some(Best { value, pass, path: from.list(Reader::index)? });
    }
    let anchor = best.as_ref().map_or(0, |best| best.value);
    let mut value = || match from.number()? {
        0 => Some(from.signed()?.wrapping_add(anchor)),
        index => COMMON_VALUES.get(index as usize - 1).copied(),
    };
    let (target, ceiling) = (value()?, value()?);
    let pass = Pass { counting, target, number: from.number()?, nodes_before: from.number()? };
    let (nodes, count) = (from.number()?, Count::from_words(&from.list(Reader::number)?));
    let branches =
        from.list(|from| Some(Branch { floor: from.index()?, path: from.list(Reader::index)? }))?;
    let tally = Tally { nodes, count, ceiling, cut_short };
    Some(Frontier { task, pass, branches, tally, best, finished })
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

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.number(items.len() as u64);
        items.iter().for_each(|item| write(self, item));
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
}
