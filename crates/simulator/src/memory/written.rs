//! Which bytes of a buffer have been given a value.

use std::ops::Range;

#[derive(Clone, Default)]
pub struct Written {
    /// One bit for each byte. It may be empty when every byte is written.
    words: Vec<u64>,
    len: usize,
    unwritten: usize,
    /// The widths of kernels' stores, OR-ed together.
    widths: usize,
    /// It holds structs, or a kernel has copied one's padding to it.
    pub may_have_padding: bool,
    /// A kernel has copied unwritten bytes to it.
    pub has_copied_gaps: bool,
}

/// The widest alignment of a struct, and so more than any run of its padding.
const WIDEST_ALIGNMENT: usize = 16;
const LONGEST_STRUCT: usize = 256;

impl Written {
    pub fn none(len: usize) -> Self {
        Self { words: vec![0; len.div_ceil(64)], len, unwritten: len, ..Self::default() }
    }

    #[cfg(feature = "driver")]
    pub fn all(len: usize) -> Self {
        Self { len, ..Self::default() }
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.unwritten == 0
    }

    pub fn is_untouched(&self) -> bool {
        self.unwritten == self.len
    }

    /// A bit for each unwritten byte of an element of at most 32 bytes, which must be aligned.
    #[inline]
    pub fn holes(&self, offset: usize, width: usize) -> u64 {
        self.words.get(offset / 64).map_or(0, |word| !word >> (offset % 64) & ((1 << width) - 1))
    }

    /// Marks `len` bytes that a kernel has stored, in elements of this width.
    #[inline]
    pub fn store(&mut self, offset: usize, width: usize, len: usize) {
        self.widths |= width;
        self.mark(offset..offset + len, true);
    }

    pub fn fill(&mut self, range: Range<usize>, written: bool) {
        if written && range.len() == self.len {
            (self.words, self.unwritten, self.has_copied_gaps) = (Vec::new(), 0, false);
        } else if !written && self.words.is_empty() {
            self.words = vec![u64::MAX; self.len.div_ceil(64)];
        }
        self.mark(range, written);
    }

    fn mark(&mut self, Range { start: mut at, end }: Range<usize>, written: bool) {
        while at < end
            && let Some(word) = self.words.get_mut(at / 64)
        {
            let count = (64 - at % 64).min(end - at);
            let bits = (u64::MAX >> (64 - count)) << (at % 64);
            let changed = if written { bits & !*word } else { bits & *word };
            let flipped = if changed == bits { count } else { changed.count_ones() as usize };
            self.unwritten =
                if written { self.unwritten - flipped } else { self.unwritten + flipped };
            *word ^= changed;
            at += count;
        }
    }

    /// The runs of unwritten bytes within `range`.
    pub fn gaps(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut at = if self.is_complete() { range.end } else { range.start };
        std::iter::from_fn(move || {
            let start = self.next(false, at, range.end);
            at = self.next(true, start, range.end);
            (start < at).then_some(start..at)
        })
    }

    /// Stores of several widths mean a struct, which is aligned to its widest field.
    fn struct_alignment(&self) -> Option<usize> {
        (self.widths.count_ones() > 1).then(|| 1 << self.widths.ilog2())
    }

    /// The gaps that are missing elements, and not a struct's padding.
    #[cfg(feature = "driver")]
    pub fn missing(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.gaps(range).filter(move |gap| !self.is_padding(gap))
    }

    /// Whether an unwritten byte looks like a struct's padding.
    pub fn is_padding_at(&self, offset: usize) -> bool {
        let around =
            offset.saturating_sub(WIDEST_ALIGNMENT)..self.len.min(offset + WIDEST_ALIGNMENT);
        self.gaps(around).any(|gap| gap.contains(&offset) && self.is_padding(&gap))
    }

    fn is_padding(&self, gap: &Range<usize>) -> bool {
        if self.struct_alignment().is_some_and(|width| gap.len() < width) {
            return true;
        }
        if !self.may_have_padding || gap.len() >= WIDEST_ALIGNMENT || gap.len() == self.len {
            return false;
        }
        // Padding comes again in the next struct, and a missing element at the end does not.
        let around =
            gap.start.saturating_sub(LONGEST_STRUCT)..self.len.min(gap.end + LONGEST_STRUCT);
        let recurs = self.gaps(around).any(|other| other != *gap && other.len() == gap.len());
        let is_last_quarter = gap.end.is_multiple_of(4 * gap.len()) && self.len == 4 * gap.len();
        recurs || is_last_quarter || self.has_copied_gaps
    }

    /// The size of an element, going by how kernels stored to the buffer.
    #[cfg(feature = "driver")]
    pub fn element_bytes(&self) -> Option<usize> {
        self.widths.is_power_of_two().then_some(self.widths)
    }

    fn next(&self, written: bool, mut at: usize, end: usize) -> usize {
        while at < end {
            let word = if written { self.words[at / 64] } else { !self.words[at / 64] };
            match word >> (at % 64) {
                0 => at = (at / 64 + 1) * 64,
                rest => return end.min(at + rest.trailing_zeros() as usize),
            }
        }
        end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_cross_word_boundaries() {
        let mut written = Written::none(300);
        written.fill(10..130, true);
        written.store(256, 4, 4);
        assert_eq!(written.gaps(0..300).collect::<Vec<_>>(), [0..10, 130..256, 260..300]);
        written.fill(0..300, true);
        written.fill(63..65, false);
        assert_eq!(
            written.gaps(0..300).map(|gap| (gap.start, gap.end)).collect::<Vec<_>>(),
            [(63, 65)]
        );
    }
}
