//! A warp's 32 lanes: one value for each, and sets of them as bit masks.

/// One register across a warp. Bits above the register's width mean nothing.
pub type Row = [u64; 32];

pub const ALL: u32 = u32::MAX;

/// The lanes in `mask`, lowest first.
#[inline]
pub fn each(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize & 31)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// The lanes of `mask` that pass `test`.
#[inline]
pub fn filter(mask: u32, test: impl Fn(usize) -> bool) -> u32 {
    if mask == ALL {
        (0..32).fold(0, |passed, lane| passed | u32::from(test(lane)) << lane)
    } else {
        each(mask).fold(0, |passed, lane| passed | u32::from(test(lane)) << lane)
    }
}

/// The lanes of `mask` in which a predicate is true.
#[inline]
pub fn truths(row: &Row, mask: u32) -> u32 {
    // A warp usually agrees, and these two folds compile to vector instructions.
    if row.iter().fold(0, |any, value| any | value) & 1 == 0 {
        return 0;
    }
    if row.iter().fold(1, |all, value| all & value) == 1 {
        return mask;
    }
    filter(mask, |lane| row[lane] & 1 != 0)
}

/// Whether each value is `step` more than the one before.
#[inline]
pub fn is_run(row: &Row, step: u64) -> bool {
    (1..32).fold(0, |errors, lane| errors | row[lane].wrapping_sub(row[lane - 1]) ^ step) == 0
}

/// How many neighbouring lanes of `mask`, from its first on, make such a run.
#[inline]
pub fn run_length(row: &Row, mask: u32, step: u64) -> usize {
    if mask == ALL && is_run(row, step) {
        return 32;
    }
    let goes_on = |&lane: &usize| mask >> lane & 1 != 0 && row[lane] == row[lane - 1] + step;
    1 + (first(mask) + 1..32).take_while(goes_on).count()
}

/// The lowest lane of a mask that is not empty.
#[inline]
pub fn first(mask: u32) -> usize {
    mask.trailing_zeros() as usize & 31
}

/// Copies the lanes in `mask`.
#[inline]
pub fn blend(to: &mut Row, from: &Row, mask: u32) {
    if mask == ALL {
        *to = *from;
    } else {
        each(mask).for_each(|lane| to[lane] = from[lane]);
    }
}
