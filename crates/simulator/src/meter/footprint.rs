//! Which bytes of global memory a launch reads and writes, however often.

use crate::checks::{Access, AccessKind};
use crate::lanes;
use crate::memory::Written;

#[derive(Default)]
pub struct Footprint(Vec<Buffer>);

struct Buffer {
    base: u64,
    len: usize,
    read: Written,
    written: Written,
}

impl Footprint {
    pub fn add(&mut self, base: u64, access: &Access) {
        let index = self.0.iter().position(|buffer| buffer.base == base).unwrap_or(self.0.len());
        if index == self.0.len() {
            let len = access.len;
            self.0.push(Buffer {
                base,
                len,
                read: Written::none(len),
                written: Written::none(len),
            });
        }
        let buffer = &mut self.0[index];
        for lane in lanes::each(access.valid) {
            let offset = access.offsets[lane] as usize;
            if access.kind != AccessKind::Write {
                buffer.read.store(offset, access.element, access.width);
            }
            if access.kind != AccessKind::Read {
                buffer.written.store(offset, access.element, access.width);
            }
        }
    }

    /// Those read, and those written.
    pub fn bytes(&self) -> [u64; 2] {
        let mut bytes = [0; 2];
        for buffer in &self.0 {
            bytes[0] += coverage(&buffer.read, buffer.len).bytes as u64;
            bytes[1] += coverage(&buffer.written, buffer.len).bytes as u64;
        }
        bytes
    }

    /// The buffers that were touched in no more than about half of the part that was used. A struct's
    /// padding is never touched, and makes no buffer sparse.
    pub fn sparse_buffers(&self, padded_share: impl Fn(u64) -> f64) -> Vec<u64> {
        let mut sparse = Vec::new();
        for buffer in &self.0 {
            let read = coverage(&buffer.read, buffer.len);
            let written = coverage(&buffer.written, buffer.len);
            let span = read.span.max(written.span) as f64 * (1.0 - padded_share(buffer.base));
            if ((read.bytes + written.bytes) as f64) < 0.6 * span {
                sparse.push(buffer.base);
            }
        }
        sparse
    }
}

struct Coverage {
    bytes: usize,
    /// From the first byte touched to the last.
    span: usize,
}

fn coverage(touched: &Written, len: usize) -> Coverage {
    let mut coverage = Coverage { bytes: len, span: len };
    for gap in touched.gaps(0..len) {
        coverage.bytes -= gap.len();
        if gap.start == 0 || gap.end == len {
            coverage.span -= gap.len();
        }
    }
    coverage
}
