//! How often the path of a limited discrepancy search strays from the order's first choice.
//!
//! That choice is the first move that no rule skips, and whose node no rule cuts at once.

#[derive(Default)]
pub(super) struct Discrepancies {
    /// For each node on the path, whether its first choice has been entered.
    has_chosen: Vec<bool>,
    /// For each node on the path, the discrepancies on the way to it.
    so_far: Vec<u64>,
}

impl Discrepancies {
    /// Notes a node that the rules have let through.
    pub fn enter(&mut self, depth: usize) {
        self.has_chosen.truncate(depth);
        self.so_far.truncate(depth);
        let so_far = depth.checked_sub(1).map_or(0, |parent| self.after_next_move(parent));
        self.pass_first_choice();
        self.so_far.push(so_far);
        self.has_chosen.push(false);
    }

    /// Notes that the node entered last has had its first choice.
    pub fn pass_first_choice(&mut self) {
        if let Some(has_chosen) = self.has_chosen.last_mut() {
            *has_chosen = true;
        }
    }

    /// The discrepancies of a path that takes the next move of the node at this depth.
    pub fn after_next_move(&self, depth: usize) -> u64 {
        self.so_far[depth] + u64::from(self.has_chosen[depth])
    }
}
