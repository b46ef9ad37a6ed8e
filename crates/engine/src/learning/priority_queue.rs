//! The choices that wait for an update, the most urgent first.

use std::collections::BinaryHeap;

#[derive(Clone)]
pub struct PriorityQueue {
    /// Pairs of a priority and a choice. Positive numbers are ordered as their bits are. Raising a priority adds a
    /// pair, and the old one is skipped when it comes up.
    heap: BinaryHeap<(u64, usize)>,
    /// The priority of each choice, or 0 if it is not waiting.
    priorities: Vec<f64>,
    waiting: usize,
}

impl PriorityQueue {
    pub fn new(choices: usize) -> Self {
        Self { heap: BinaryHeap::new(), priorities: vec![0.0; choices], waiting: 0 }
    }

    /// Adds a choice. One that is already waiting keeps the higher of its two priorities.
    #[inline(always)]
    pub fn push(&mut self, choice: usize, priority: f64) {
        if priority > self.priorities[choice] {
            self.waiting += usize::from(self.priorities[choice] == 0.0);
            self.priorities[choice] = priority;
            self.heap.push((priority.to_bits(), choice));
            if self.heap.len() > 2 * self.waiting + 64 {
                self.drop_outdated();
            }
        }
    }

    /// Removes the choice with the highest priority.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        loop {
            let (priority, choice) = self.heap.pop()?;
            if priority == self.priorities[choice].to_bits() {
                (self.priorities[choice], self.waiting) = (0.0, self.waiting - 1);
                return Some(choice);
            }
        }
    }

    /// Sorting also finds the outdated pairs that happen to equal a current one.
    #[inline(never)]
    fn drop_outdated(&mut self) {
        let mut pairs = std::mem::take(&mut self.heap).into_vec();
        pairs.retain(|&(priority, choice)| priority == self.priorities[choice].to_bits());
        pairs.sort_unstable();
        pairs.dedup();
        self.heap = pairs.into();
    }

    pub fn waiting(&self) -> usize {
        self.waiting
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.heap.as_slice()) + size_of_val(&self.priorities[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{RunSeed, Stream};

    #[test]
    fn it_agrees_with_a_scan_and_stays_small() {
        let (mut queue, mut scanned) = (PriorityQueue::new(20), [0_usize; 20]);
        let mut random = RunSeed::default().stream(Stream::Agent);
        for _ in 0..20_000 {
            if random.below(4) == 0 {
                let top = (0..20).filter(|&choice| scanned[choice] > 0).max_by_key(|&choice| scanned[choice]);
                assert_eq!(queue.pop(), top);
                scanned[top.unwrap_or(0)] = 0;
            } else {
                let (choice, priority) = (random.below(20), random.below(30));
                queue.push(choice, priority as f64);
                scanned[choice] = scanned[choice].max(priority);
            }
            assert_eq!(queue.waiting(), scanned.iter().filter(|&&priority| priority > 0).count());
            assert!(queue.heap.len() <= 105);
        }
    }
}
