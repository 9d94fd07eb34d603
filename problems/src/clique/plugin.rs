//! Cliques on the command line: printing, drawing and generating.

use std::fmt::Write;
use std::ops::RangeInclusive;

use tremaux::{Dice, Input, InputError, Plugin, Setting};

use super::{Clique, Members, Pick, format};

/// A drawing lists no more candidates than this.
const DRAWN_CANDIDATES: usize = 200;

impl Plugin for Clique {
    const NAME: &'static str = "clique";
    const ABOUT: &'static str = "the largest set of vertices that are all joined to each other";
    const FORMAT: &'static str =
        "DIMACS (`p edge VERTICES EDGES`, then `e U V` lines), Matrix Market, or `U V` lines";
    const SIZES: RangeInclusive<usize> = 1..=5000;
    const CHECK_SIZES: RangeInclusive<usize> = 1..=12;
    const SETTINGS: &'static [Setting] = format::SETTINGS;

    fn parse(input: &mut Input<'_>) -> Result<Option<Self>, InputError> {
        format::read(input).map(Some)
    }

    fn generate(size: usize, dice: &mut Dice) -> String {
        let density = dice.between(20, 80) as f64 / 100.0;
        let pairs = (1..=size).flat_map(|one| (1..one).map(move |other| (one, other)));
        let (mut lines, mut edges) = (String::new(), 0);
        for (one, other) in pairs.filter(|_| dice.chance(density)) {
            _ = write!(lines, "\ne {one} {other}");
            edges += 1;
        }
        format!("p edge {size} {edges}{lines}")
    }

    fn label(&self, pick: Pick) -> String {
        self.name(pick.vertex).to_string()
    }

    fn solution(&self, members: &Members, _: &[Pick]) -> String {
        self.in_order(members.vertices().iter().copied())
    }

    fn draw(&self, members: &Members, moves: &[Pick]) -> String {
        let mut text = format!("clique: {}", self.solution(members, moves));
        let drawn: Vec<_> = members.candidates().take(DRAWN_CANDIDATES).collect();
        for class in drawn.chunk_by(|one, other| one.colour == other.colour) {
            let vertices = self.in_order(class.iter().map(|pick| pick.vertex));
            _ = write!(text, "\ncolour {}: {vertices}", class[0].colour);
        }
        if members.candidates().len() > DRAWN_CANDIDATES {
            text.push_str(" …");
        }
        text
    }
}

impl Clique {
    /// Vertices by the names that the file gives them, in rising order.
    fn in_order(&self, vertices: impl Iterator<Item = u32>) -> String {
        let mut names: Vec<_> = vertices.map(|vertex| self.name(vertex)).collect();
        names.sort_unstable();
        names.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    }
}
