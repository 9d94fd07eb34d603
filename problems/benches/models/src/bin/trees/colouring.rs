//! Four-colourings of a sparse graph: a `Vec` that moves push to, with the problem's own undo.

use tremaux::*;

/// Each vertex's earlier neighbours.
pub struct Colouring(Vec<Vec<usize>>);

impl Colouring {
    pub fn new(picks: &[u64]) -> Self {
        let earlier = |(vertex, picks): (usize, &[u64])| {
            picks.iter().filter_map(|&pick| (pick as usize).checked_rem(vertex)).collect()
        };
        Self(picks.chunks(3).enumerate().map(earlier).collect())
    }

    fn is_free(&self, colours: &[u8], colour: u8) -> bool {
        self.0[colours.len()].iter().all(|&other| colours[other] != colour)
    }

    pub fn plain(&self) -> i64 {
        fn go(graph: &Colouring, colours: &mut Vec<u8>) -> i64 {
            if colours.len() == graph.0.len() {
                return 1;
            }
            let mut count = 0;
            for colour in 0..4 {
                if graph.is_free(colours, colour) {
                    colours.push(colour);
                    count += go(graph, colours);
                    colours.pop();
                }
            }
            count
        }
        go(self, &mut Vec::new())
    }
}

impl SearchProblem for Colouring {
    type State = Vec<u8>;
    type Move = u8;
    type Moves = Listed;

    const UNDO: Option<fn(&Self, &mut Vec<u8>, u8)> = Some(|_, colours, _| {
        colours.pop();
    });

    fn root(&self) -> Vec<u8> {
        Vec::new()
    }
    fn moves(&self, colours: &Vec<u8>, buffer: Buffer<u8>) -> Listed {
        if self.goal(colours) {
            return buffer.finish();
        }
        buffer.filter(0..4, |colour| self.is_free(colours, colour))
    }
    fn apply(&self, colours: &mut Vec<u8>, colour: u8) {
        colours.push(colour);
    }
    fn goal(&self, colours: &Vec<u8>) -> bool {
        colours.len() == self.0.len()
    }
}
