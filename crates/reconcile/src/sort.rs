//! Sorting for lists of work.
//!
//! The standard sorts are kilobytes of code for each type, so WebAssembly gets a heapsort.

/// Below this length a list is sorted in place, so that an ordinary frame allocates nothing.
const MERGE_FROM: usize = 4096;

/// Sorts a list and drops its repeats. A long one is most often a few sorted runs, which a stable
/// sort merges in linear time.
#[inline]
pub(crate) fn sort_distinct<T: Ord + Copy>(items: &mut Vec<T>) {
    match items.len() {
        0 | 1 => return,
        _ if cfg!(target_family = "wasm") => items.sort_compactly(),
        2..MERGE_FROM => items.sort_unstable(),
        _ => items.sort(),
    }
    items.dedup();
}

/// Unstable sorts.
pub(crate) trait SortCompactly<T: Copy> {
    fn sort_compactly_by_key<K: Ord>(&mut self, key: impl Fn(T) -> K);

    #[inline]
    fn sort_compactly(&mut self)
    where
        T: Ord,
    {
        self.sort_compactly_by_key(|item| item);
    }
}

impl<T: Copy> SortCompactly<T> for [T] {
    #[inline]
    fn sort_compactly_by_key<K: Ord>(&mut self, key: impl Fn(T) -> K) {
        if !cfg!(target_family = "wasm") {
            self.sort_unstable_by_key(|&item| key(item));
        } else if !self.is_sorted_by_key(|&item| key(item)) {
            heapsort(self, |a, b| key(a) < key(b));
        }
    }
}

fn heapsort<T: Copy>(items: &mut [T], less: impl Fn(T, T) -> bool) {
    let sift_down = |heap: &mut [T], mut parent: usize| {
        while let Some(&left) = heap.get(2 * parent + 1) {
            let child = 2 * parent + 1 + usize::from(heap.get(2 * parent + 2).is_some_and(|&right| less(left, right)));
            if !less(heap[parent], heap[child]) {
                break;
            }
            heap.swap(parent, child);
            parent = child;
        }
    };
    (0..items.len() / 2).rev().for_each(|parent| sift_down(items, parent));
    for end in (1..items.len()).rev() {
        items.swap(0, end);
        sift_down(&mut items[..end], 0);
    }
}

#[test]
fn heapsort_agrees_with_the_standard_sort() {
    for (length, stride) in (0..40_u32).flat_map(|length| (1..29).map(move |stride| (length, stride))) {
        let mut items: Vec<u32> = (0..length).map(|position| position * stride % 29).collect();
        let mut expected = items.clone();
        expected.sort_unstable();
        heapsort(&mut items, |a, b| a < b);
        assert_eq!(items, expected);
    }
}
