//! Everywhere that a figure can get to, and the safest way to each place.

use std::collections::HashMap;

use super::Pose;

/// One step that the rules allow.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub to: Pose,
    pub cost: i32,
    /// How much the figure would rather not. A safer way wins over a shorter one.
    pub risk: i32,
    /// The move cannot go on from there.
    pub ends: bool,
}

struct Node {
    /// Cost and risk are totals from the start.
    reached: Step,
    parent: usize,
    /// A safer way to the same pose was found.
    bettered: bool,
}

pub(crate) struct Search {
    nodes: Vec<Node>,
}

/// One number hashes faster than three. No map is wide enough for two poses to share one.
fn key(pose: Pose) -> u64 {
    (u64::from(pose.at.x as u32) << 32) ^ (u64::from(pose.at.y as u16) << 8) ^ u64::from(pose.facing.0)
}

impl Search {
    /// `steps` pushes what may be done from a place that has been reached. Every step costs at least 1.
    pub fn new(start: Pose, budget: i32, mut steps: impl FnMut(Step, &mut Vec<Step>)) -> Self {
        let start = Step { to: start, cost: 0, risk: 0, ends: false };
        let room = if budget > 1 { 128 } else { 8 };
        let mut nodes = Vec::with_capacity(room);
        nodes.push(Node { reached: start, parent: 0, bettered: false });
        let mut best = HashMap::with_capacity_and_hasher(room, foldhash::fast::FixedState::default());
        best.insert(key(start.to), 0);
        let mut next = Vec::with_capacity(8);
        for spent in 0..budget {
            for parent in 0..nodes.len() {
                let from = nodes[parent].reached;
                if from.cost != spent || from.ends {
                    continue;
                }
                steps(from, &mut next);
                for step in next.drain(..).filter(|step| spent + step.cost <= budget) {
                    let reached = Step { cost: spent + step.cost, risk: from.risk + step.risk, ..step };
                    let index = best.entry(key(step.to)).or_insert(nodes.len());
                    let mut bettered = false;
                    if let Some(known) = nodes.get_mut(*index) {
                        if (reached.risk, reached.cost) < (known.reached.risk, known.reached.cost) {
                            known.bettered = true;
                            *index = nodes.len();
                        } else if reached.cost < known.reached.cost {
                            // Riskier but shorter: it may still lead somewhere new.
                            bettered = true;
                        } else {
                            continue;
                        }
                    }
                    nodes.push(Node { reached, parent, bettered });
                }
            }
        }
        Self { nodes }
    }

    /// Each pose reached, the start first, with the number to give to [`Self::path`].
    pub fn reached(&self) -> impl Iterator<Item = (usize, Step)> {
        self.nodes.iter().enumerate().filter(|(_, node)| !node.bettered).map(|(index, node)| (index, node.reached))
    }

    /// The poses after the start, in order.
    pub fn path(&self, mut index: usize) -> Vec<Pose> {
        let mut path = Vec::new();
        while let Some(node) = self.nodes.get(index).filter(|_| index != 0) {
            path.push(node.reached.to);
            index = node.parent;
        }
        path.reverse();
        path
    }
}
