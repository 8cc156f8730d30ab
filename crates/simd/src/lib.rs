#![doc = include_str!("../README.md")]

use std::cell::Cell;

/// A set of SIMD instructions that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Level(fearless_simd::Level);

impl Level {
    /// The token that Defilade's own crates dispatch on. Its type may change in any release.
    #[doc(hidden)]
    #[inline]
    pub fn token(self) -> fearless_simd::Level {
        self.0
    }
}

thread_local! {
    static CURRENT: Cell<Level> = Cell::new(Level(fearless_simd::Level::new()));
}

/// The level in force on this thread: the best there is, except inside [`with_level`].
#[inline]
pub fn level() -> Level {
    CURRENT.get()
}

/// Every level that this processor and build can run, from the plainest to the best.
pub fn levels() -> Vec<Level> {
    let best = fearless_simd::Level::new();
    let mut levels = vec![fearless_simd::Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        use fearless_simd::Simd;
        levels.extend(best.as_sse4_2().map(Simd::level));
        levels.extend(best.as_avx2().map(Simd::level));
    }
    levels.push(best);
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels.into_iter().map(Level).collect()
}

/// Runs `work` with `level` in force on this thread. Batches pass it on to their workers.
pub fn with_level<R>(level: Level, work: impl FnOnce() -> R) -> R {
    struct Restore(Level);

    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0);
        }
    }

    let _restore = Restore(CURRENT.replace(level));
    work()
}

/// Hints that vector loops will soon run.
///
/// After a pause of a millisecond or so, some processors run wide vectors at a quarter of their
/// speed until the voltage has risen, which can take 0.1 ms. One instruction starts that, and scalar
/// code runs at full speed meanwhile. It is for Defilade's own crates, and may change in any release.
#[doc(hidden)]
#[inline]
pub fn wake() {
    use fearless_simd::prelude::*;

    fearless_simd::dispatch!(level().token(), simd => {
        let values = std::hint::black_box(fearless_simd::f32x16::splat(simd, 1.0));
        std::hint::black_box(values * values);
    });
}

/// Hints that some values will soon be read, so that they can be fetched from memory meanwhile.
///
/// It does nothing but on x86-64. It is for Defilade's own crates, and may change in any release.
#[doc(hidden)]
#[inline(always)]
pub fn prefetch<V>(values: &[V]) {
    const CACHE_LINE: usize = 64;
    let (start, bytes) = (values.as_ptr().cast::<i8>(), size_of_val(values));
    for line in 0..bytes.div_ceil(CACHE_LINE) {
        prefetch_line(start.wrapping_add(line * CACHE_LINE));
    }
    prefetch_line(start.wrapping_add(bytes.saturating_sub(1)));
}

/// [`prefetch`] for just the cache line that a value starts in.
#[doc(hidden)]
#[inline(always)]
pub fn prefetch_one<V>(value: &V) {
    prefetch_line(std::ptr::from_ref(value).cast());
}

/// [`prefetch`] for what lies a little further on than a value, in a list that is read in order but
/// too slowly for the processor to notice.
#[doc(hidden)]
#[inline(always)]
pub fn prefetch_after<V>(value: &V) {
    prefetch_line(std::ptr::from_ref(value).wrapping_add(3).cast());
}

#[inline(always)]
fn prefetch_line(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        hint(sse2, address);
    }
    _ = address;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forced_level_holds_only_inside_the_call() {
        let name = |level: Level| format!("{level:?}");
        let best = name(level());
        assert_eq!(levels().last().copied().map(name), Some(best.clone()));
        for forced in levels() {
            assert_eq!(with_level(forced, || name(level())), name(forced));
            assert_eq!(name(level()), best);
        }
    }
}
