//! A heap sort. The standard library's sorts take ten times as long to compile, at each use.

use std::collections::BinaryHeap;

pub fn sorted<T: Ord>(items: Vec<T>) -> Vec<T> {
    BinaryHeap::from(items).into_sorted_vec()
}
