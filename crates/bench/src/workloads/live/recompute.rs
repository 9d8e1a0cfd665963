//! The window derived again after each change, from plain vectors. Only the steps that a change concerns are redone.

use std::cmp::Reverse;

use super::tree::{Entry, FAN_OUT, Library, WINDOW};

#[derive(Default)]
pub struct Recompute {
    entries: Vec<Entry>,
    parents: Vec<usize>,
    children: Vec<Vec<usize>>,
    closed: Vec<bool>,
    search: Option<String>,
    top: usize,

    totals: Vec<u64>,
    kept: Vec<bool>,
    /// Each row's entry and depth.
    flattened: Vec<(usize, usize)>,
    shown: Vec<(usize, String, u64)>,
}

impl Recompute {
    fn add_up(&mut self) {
        self.totals.clear();
        self.totals.extend(self.entries.iter().map(|entry| entry.size));
        (1..self.totals.len()).rev().for_each(|entry| self.totals[self.parents[entry]] += self.totals[entry]);
        for children in &mut self.children {
            children.sort_unstable_by_key(|&child| (Reverse(self.totals[child]), child));
        }
    }

    fn find(&mut self) {
        self.kept.clear();
        self.kept
            .extend(self.entries.iter().map(|entry| self.search.as_ref().is_none_or(|text| entry.name.contains(text))));
        (1..self.kept.len()).rev().for_each(|entry| self.kept[self.parents[entry]] |= self.kept[entry]);
    }

    fn flatten(&mut self) {
        self.flattened.clear();
        let mut stack = vec![(0, 0)];
        while let Some((entry, depth)) = stack.pop() {
            if self.kept[entry] {
                self.flattened.push((entry, depth));
                if self.search.is_some() || !self.closed[entry] {
                    stack.extend(self.children[entry].iter().rev().map(|&child| (child, depth + 1)));
                }
            }
        }
        self.cut_window();
    }

    fn cut_window(&mut self) {
        let rows = self.flattened.iter().skip(self.top).take(WINDOW);
        self.shown =
            rows.map(|&(entry, depth)| (depth, self.entries[entry].name.clone(), self.totals[entry])).collect();
    }
}

impl Library for Recompute {
    fn new(entries: Vec<Entry>) -> Self {
        let parents = Vec::from_iter((0..entries.len()).map(|entry| entry.saturating_sub(1) / FAN_OUT));
        let mut children = vec![Vec::new(); entries.len()];
        (1..entries.len()).for_each(|entry| children[parents[entry]].push(entry));
        Self { closed: vec![false; entries.len()], entries, parents, children, ..Self::default() }
    }

    fn show(&mut self) {
        self.add_up();
        self.find();
        self.flatten();
    }

    fn resize(&mut self, entry: usize, size: u64) {
        self.entries[entry].size = size;
        self.add_up();
        self.flatten();
    }

    fn toggle(&mut self, entry: usize) {
        self.closed[entry] ^= true;
        self.flatten();
    }

    fn jump(&mut self, top: usize) {
        self.top = top;
        self.cut_window();
    }

    fn search(&mut self, text: &str) {
        self.search = Some(text.to_owned());
        self.find();
        self.flatten();
    }

    fn rows(&self) -> Vec<(usize, String, u64)> {
        self.shown.clone()
    }
}
