//! Ranks a function's instructions so that lanes which split at a branch meet again.
//!
//! The order is topological, with each loop kept in one piece. Lanes that leave an `if` or a loop
//! early therefore wait for the rest, however the compiler laid the code out.

use crate::program::{Instruction, Op, Pc};

/// Loops nested deeper than this still run correctly; their lanes only meet later.
const MAX_LOOP_DEPTH: usize = 32;

pub fn targets(op: &mut Op) -> &mut [Pc] {
    match op {
        Op::Branch(target) => std::slice::from_mut(target),
        Op::Switch(_, targets) => targets,
        _ => &mut [],
    }
}

/// `code` ends in a `Return`, and its branch targets count from its start.
pub fn rank(code: &mut [Instruction]) {
    let successors: Vec<Vec<usize>> =
        code.iter_mut().enumerate().map(|(at, i)| successors(at, i)).collect();
    let order = reverse_postorder(&successors);
    let mut position = vec![usize::MAX; code.len()];
    let mut predecessors = vec![Vec::new(); code.len()];
    for (index, &node) in order.iter().enumerate() {
        position[node] = index;
        successors[node].iter().for_each(|&next| predecessors[next].push(node));
    }

    // Each instruction's key: the heads of the loops around it, outermost first, then itself.
    let mut keys = vec![Vec::new(); code.len()];
    for &head in &order {
        let inside = |node: &usize| position[*node] >= position[head];
        let mut waiting: Vec<usize> = predecessors[head].iter().copied().filter(inside).collect();
        while let Some(node) = waiting.pop() {
            let key = &mut keys[node];
            if node != head && key.last() != Some(&position[head]) && key.len() < MAX_LOOP_DEPTH {
                key.push(position[head]);
                waiting.extend(predecessors[node].iter().copied().filter(inside));
            }
        }
    }
    order.iter().for_each(|&node| keys[node].push(position[node]));
    let mut by_key = Vec::from_iter(order.iter().map(|&node| (&keys[node], node)));
    by_key.sort_unstable();
    for (rank, (_, node)) in by_key.into_iter().enumerate() {
        code[node].rank = rank as u32;
    }
}

fn successors(at: usize, instruction: &mut Instruction) -> Vec<usize> {
    let leaves =
        matches!(instruction.op, Op::Branch(_) | Op::Switch(..) | Op::Return | Op::Exit | Op::Trap);
    let next = (!leaves || instruction.guard.is_some()).then_some(at + 1);
    targets(&mut instruction.op).iter().map(|&target| target as usize).chain(next).collect()
}

fn reverse_postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut seen = vec![false; successors.len()];
    seen[0] = true;
    let mut stack = vec![(0, successors[0].iter())];
    let mut order = Vec::new();
    while let Some((node, rest)) = stack.last_mut() {
        if let Some(&next) = rest.find(|&&next| !seen[next]) {
            seen[next] = true;
            stack.push((next, successors[next].iter()));
        } else {
            order.push(*node);
            stack.pop();
        }
    }
    order.reverse();
    order
}
