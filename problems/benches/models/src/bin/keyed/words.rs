//! Arrangements of letters with no two equal ones side by side: a state and a key on the heap.

use rustc_hash::FxHashMap;
use tremaux::*;

/// How many there are of each letter.
pub struct Words(pub Vec<u8>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rack {
    left: Vec<u8>,
    last: Option<usize>,
}

impl Words {
    pub fn plain(&self) -> u64 {
        fn go(rack: &mut Rack, memo: &mut FxHashMap<Rack, u64>) -> u64 {
            if rack.left.iter().all(|&left| left == 0) {
                return 1;
            }
            if let Some(&count) = memo.get(rack) {
                return count;
            }
            let last = rack.last;
            let mut count = 0;
            for letter in 0..rack.left.len() {
                if rack.left[letter] > 0 && last != Some(letter) {
                    rack.left[letter] -= 1;
                    rack.last = Some(letter);
                    count += go(rack, memo);
                    rack.left[letter] += 1;
                }
            }
            rack.last = last;
            memo.insert(rack.clone(), count);
            count
        }
        go(&mut self.root(), &mut FxHashMap::default())
    }
}

impl SearchProblem for Words {
    type State = Rack;
    type Move = usize;
    type Moves = Listed;

    fn root(&self) -> Rack {
        Rack { left: self.0.clone(), last: None }
    }
    fn moves(&self, rack: &Rack, buffer: Buffer<usize>) -> Listed {
        buffer.filter(0..self.0.len(), |letter| rack.left[letter] > 0 && rack.last != Some(letter))
    }
    fn apply(&self, rack: &mut Rack, letter: usize) {
        rack.left[letter] -= 1;
        rack.last = Some(letter);
    }
    fn goal(&self, rack: &Rack) -> bool {
        rack.left.iter().all(|&left| left == 0)
    }
    fn key(&self, rack: &Rack, key: &mut Key) {
        key.add(rack);
    }
}
