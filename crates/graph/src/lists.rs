//! Many short lists in one allocation.

/// A list for each number from 0.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lists<V> {
    starts: Vec<usize>,
    values: Vec<V>,
}

impl<V: Copy> Lists<V> {
    /// `count` lists, from (list, value) pairs. Each list keeps the order of its pairs.
    pub(crate) fn new(count: usize, pairs: impl Iterator<Item = (usize, V)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        pairs.clone().for_each(|(list, _)| starts[list + 2] += 1);
        for list in 2..starts.len() {
            starts[list] += starts[list - 1];
        }
        let first = pairs.clone().next();
        let mut values = first.map_or(Vec::new(), |(_, value)| vec![value; starts[count + 1]]);
        // Each list's cursor ends on the start of the next, which is the slot that holds it.
        pairs.for_each(|(list, value)| {
            values[starts[list + 1]] = value;
            starts[list + 1] += 1;
        });
        starts.pop();
        Self { starts, values }
    }

    /// One list, which is empty if there is no such list.
    #[inline]
    pub(crate) fn get(&self, list: usize) -> &[V] {
        match self.starts.get(list..) {
            Some(&[start, end, ..]) => &self.values[start..end],
            _ => &[],
        }
    }
}
