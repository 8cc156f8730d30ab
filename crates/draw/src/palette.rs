//! The colours of everything but values.

pub(crate) type Rgb = [u8; 3];

pub(crate) const INK: Rgb = [16, 19, 26];
pub(crate) const WHITE: Rgb = [255, 255, 255];
pub(crate) const WALL: Rgb = [52, 59, 74];
pub(crate) const GAP: Rgb = [112, 130, 143];
pub(crate) const UNKNOWN: Rgb = [178, 172, 184];
pub(crate) const ROUTE: Rgb = [46, 230, 160];
pub(crate) const CHOSEN: Rgb = [255, 221, 51];

/// The colour of the `nth` marked set or line.
pub(crate) fn accent(nth: usize) -> Rgb {
    const ACCENTS: [Rgb; 6] = [
        [123, 63, 228],
        [0, 140, 130],
        [222, 50, 150],
        [120, 130, 0],
        [0, 110, 230],
        [190, 105, 0],
    ];
    ACCENTS[nth % ACCENTS.len()]
}

/// Black or white, whichever reads better on `ground`.
pub(crate) fn ink_on(ground: Rgb) -> Rgb {
    let [red, green, blue] = ground.map(u32::from);
    if 3 * red + 6 * green + blue > 1300 { INK } else { WHITE }
}
