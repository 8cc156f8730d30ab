//! Shares large updates among the threads of the current rayon pool, if that feature is on.

/// Waking other threads takes about as long as stamping this many cells.
#[cfg(feature = "rayon")]
const LEAST_SHARED_CELLS: f32 = 100_000.0;

/// How many parts to cut some work into: `count` sources of about this radius.
#[cfg(feature = "rayon")]
pub fn parts(count: usize, radius: f32) -> usize {
    let cells = count as f32 * 3.0 * (radius + 2.0) * (radius + 2.0);
    if cells < LEAST_SHARED_CELLS {
        return 1;
    }
    match rayon::current_num_threads() {
        1 => 1,
        // With more parts than threads, a thread that starts late delays the others less.
        threads => (2 * threads).min(count),
    }
}

#[cfg(not(feature = "rayon"))]
pub fn parts(_count: usize, _radius: f32) -> usize {
    1
}

/// Does `work` for each item, in any order, at the caller's SIMD level.
pub fn for_each<I: Send>(items: impl ExactSizeIterator<Item = I>, work: impl Fn(I) + Sync) {
    #[cfg(feature = "rayon")]
    if items.len() > 1 {
        use rayon::iter::{IntoParallelIterator, ParallelIterator};

        let level = defilade_simd::level();
        let items = items.collect::<Vec<_>>().into_par_iter();
        return items.for_each(|item| defilade_simd::with_level(level, || work(item)));
    }
    items.for_each(work);
}

/// Does two jobs, side by side if they `are_large`. The first gets the caller's SIMD level.
pub(crate) fn join(are_large: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    #[cfg(feature = "rayon")]
    if are_large {
        let level = defilade_simd::level();
        rayon::join(|| defilade_simd::with_level(level, first), second);
        return;
    }
    _ = are_large;
    first();
    second();
}
