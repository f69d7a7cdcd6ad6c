//! Works out what the rest of a format does with each item's value.

use std::collections::BTreeSet;

use crate::input_format::InputFormat;
use crate::input_format::syntax::{Expr, Item, Limits, Loop, Node, Rounds, Shape, Slot, owner_of};

/// The slots that expressions use, by what they use them for.
#[derive(Default)]
struct Uses {
    sizes: BTreeSet<Slot>,
    far_reaching: BTreeSet<Slot>,
    other: BTreeSet<Slot>,
}

pub fn assign(format: &mut InputFormat) {
    let mut uses = Uses::default();
    uses.note_conditions(&format.body);
    uses.far_reaching.extend(format.totals.iter().flat_map(|total| owners(&total.term)));
    // Backwards, so that what bounds an item can learn from it.
    for item in format.items.iter().rev() {
        uses.note_item(item.slot, &item.shape);
    }
    let case_counts: Vec<_> = match format.cases.map(|cases| &format.items[cases]) {
        Some(Item { shape: Shape::Loop(Loop { rounds: Rounds::Counted(count), .. }), .. }) => {
            owners(count).collect()
        }
        cases => cases.iter().map(|cases| cases.slot).collect(),
    };
    for item in &mut format.items {
        let role = &mut item.role;
        role.counts_cases = case_counts.contains(&item.slot);
        role.size = match item.shape {
            Shape::Number { .. } => uses.sizes.contains(&item.slot),
            Shape::Text { .. } | Shape::Loop(_) => true,
            _ => false,
        };
        let far = uses.sizes.contains(&item.slot) || uses.far_reaching.contains(&item.slot);
        role.far_reaching = role.size || far;
        role.mentioned = far || uses.other.contains(&item.slot);
    }
}

impl Uses {
    fn note_item(&mut self, slot: Slot, shape: &Shape) {
        match shape {
            Shape::Number { range, .. } => self.note_bounds(slot, range),
            Shape::Word(_) => {}
            Shape::Text { length, .. } => self.note_sizes(ends(length)),
            Shape::List(list) => {
                self.note_sizes([&list.count]);
                self.note_bounds(slot, &list.range);
            }
            Shape::Grid(grid) => self.note_sizes([&grid.rows, &grid.columns]),
            Shape::Graph(graph) => {
                self.note_sizes([&graph.vertices, &graph.edges]);
                self.note_conditions(&graph.body);
            }
            Shape::Loop(block) => {
                match &block.rounds {
                    Rounds::Counted(count) => self.note_sizes([count]),
                    Rounds::Until { count, .. } => self.note_sizes(count.iter().flat_map(ends)),
                }
                self.note_conditions(&block.body);
            }
        }
    }

    fn note_sizes<'e>(&mut self, counts: impl IntoIterator<Item = &'e Expr>) {
        self.sizes.extend(counts.into_iter().flat_map(owners));
    }

    fn note_bounds(&mut self, bounded: Slot, limits: &Limits) {
        let far = self.sizes.contains(&bounded) || self.far_reaching.contains(&bounded);
        let uses = if far { &mut self.far_reaching } else { &mut self.other };
        uses.extend(ends(limits).into_iter().flat_map(owners));
    }

    fn note_conditions(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Require(required) => self.other.extend(owners(&required.condition)),
                Node::If(arms) => {
                    for (condition, body) in arms {
                        self.far_reaching.extend(owners(condition));
                        self.note_conditions(body);
                    }
                }
                Node::Item(_) | Node::EndLine | Node::Reset(_) => {}
            }
        }
    }
}

fn ends(limits: &Limits) -> [&Expr; 2] {
    [&limits.low.expr, &limits.high.expr]
}

fn owners(expr: &Expr) -> impl Iterator<Item = Slot> + use<> {
    expr.slots().into_iter().map(owner_of)
}
