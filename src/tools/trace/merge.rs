//! Laying two recorded trees over each other.

use std::collections::{HashMap, VecDeque};

use super::tree::{Drawing, Tree, TreeNode};

fn children(tree: &Tree) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); tree.nodes.len()];
    let mut path: Vec<usize> = Vec::new();
    for (index, node) in tree.nodes.iter().enumerate() {
        path.truncate(node.level);
        path.last().iter().for_each(|&&parent| children[parent].push(index));
        path.push(index);
    }
    children
}

/// Renumbers the texts and drawings of `second` to follow those of `first`, which takes them over.
fn adopt(first: &mut Tree, second: &mut Tree) {
    let texts: Vec<_> = second.texts.iter().map(|text| first.intern(text)).collect();
    let offset = first.drawings.len();
    for Drawing(base, lines, changes) in second.drawings.drain(..) {
        first.drawings.push(Drawing(
            base.map(|base| base + offset),
            lines,
            changes.into_iter().map(|(line, text)| (line, texts[text])).collect(),
        ));
    }
    for node in &mut second.nodes {
        (node.label, node.drawing) =
            (texts[node.label], node.drawing.map(|drawing| drawing + offset));
        node.visits.iter_mut().flatten().for_each(|visit| visit.outcome = texts[visit.outcome]);
    }
}

pub(super) fn merge(mut first: Tree, mut second: Tree) -> Tree {
    adopt(&mut first, &mut second);
    let trees = [&first, &second];
    let children = trees.map(children);
    let mut nodes = Vec::new();
    let mut to_visit = vec![[Some(0), Some(0)]];
    while let Some(pair) = to_visit.pop() {
        let sides = [0, 1].map(|side| pair[side].map(|index| &trees[side].nodes[index]));
        let Some(shown) = sides[0].or(sides[1]) else { continue };
        nodes.push(TreeNode {
            visits: sides.map(|node| node.and_then(|node| node.visits[0].clone())).into(),
            ..shown.clone()
        });

        let [mut left, mut right] = [0, 1]
            .map(|side| pair[side].map(|index| children[side][index].clone()).unwrap_or_default());
        // Passes have no labels, and it is the last of each search that does the most work.
        if shown.level == 0 {
            left.reverse();
            right.reverse();
        }
        let mut by_label: HashMap<usize, VecDeque<usize>> = HashMap::new();
        right.iter().for_each(|&child| {
            by_label.entry(second.nodes[child].label).or_default().push_back(child)
        });
        let mut pairs: Vec<_> = left
            .iter()
            .map(|&child| {
                [
                    Some(child),
                    by_label.get_mut(&first.nodes[child].label).and_then(VecDeque::pop_front),
                ]
            })
            .collect();
        let mut unmatched: Vec<_> = by_label.into_values().flatten().collect();
        unmatched.sort_unstable();
        pairs.extend(unmatched.into_iter().map(|child| [None, Some(child)]));
        if shown.level > 0 {
            pairs.reverse();
        }
        to_visit.extend(pairs);
    }
    Tree { nodes, ..first }
}
