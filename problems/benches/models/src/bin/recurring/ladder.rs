//! A word ladder, which changes one letter at a time: a state and a key on the heap.

use pathfinding::prelude::bfs;
use rustc_hash::FxHashSet;
use tremaux::*;
use tremaux_models::Table;

const LETTERS: &[u8] = b"abcdef";
const LENGTH: usize = 7;

struct Ladder {
    words: FxHashSet<Vec<u8>>,
    from: Vec<u8>,
    to: Vec<u8>,
}

impl Ladder {
    fn new(words: usize, seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mut word = || (0..LENGTH).map(|_| LETTERS[dice.below(LETTERS.len())]).collect();
        let mut words: FxHashSet<Vec<u8>> = (0..words).map(|_| word()).collect();
        let to = vec![b'f'; LENGTH];
        words.insert(to.clone());
        Self { words, from: vec![b'a'; LENGTH], to }
    }

    /// Lends `visit` each word that is one letter away, with the place of that letter.
    fn neighbours(&self, word: &[u8], mut visit: impl FnMut(&[u8], usize)) {
        let mut next = word.to_vec();
        for place in 0..word.len() {
            for &letter in LETTERS {
                next[place] = letter;
                if letter != word[place] && self.words.contains(&next) {
                    visit(&next, place);
                }
            }
            next[place] = word[place];
        }
    }

    fn by_bfs(&self) -> Option<usize> {
        let successors = |word: &Vec<u8>| {
            let mut words = Vec::new();
            self.neighbours(word, |next, _| words.push(next.to_vec()));
            words
        };
        bfs(&self.from, successors, |word| *word == self.to).map(|path| path.len() - 1)
    }
}

impl SearchProblem for Ladder {
    type State = Vec<u8>;
    type Move = (usize, u8);
    type Moves = Listed;

    const UNBOUNDED: bool = true;

    fn root(&self) -> Vec<u8> {
        self.from.clone()
    }
    fn moves(&self, word: &Vec<u8>, mut buffer: Buffer<Self::Move>) -> Listed {
        self.neighbours(word, |next, place| buffer.push((place, next[place])));
        buffer.finish()
    }
    fn apply(&self, word: &mut Vec<u8>, (place, letter): Self::Move) {
        word[place] = letter;
    }
    fn goal(&self, word: &Vec<u8>) -> bool {
        *word == self.to
    }
    fn key(&self, word: &Vec<u8>, key: &mut Key) {
        key.add(word);
    }
}

pub fn rows(table: &mut Table) {
    let ladder = Ladder::new(40_000, 1);
    table.row("word ladder, in a `Vec`; `bfs`", |runner| runner.first(&ladder), || ladder.by_bfs());
}
