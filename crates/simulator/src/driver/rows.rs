//! Memory in rows: pitched allocations, and 2-D copies and fills.

use super::pointers::{Host, Out};
use super::streams::DEFAULT_STREAM;
use super::{Code, Device, Status, not_simulated, refuse};

/// Each row of a pitched allocation starts at a multiple of this.
const ROW_ALIGNMENT: usize = 512;

/// One end of a 2-D copy.
struct Rows {
    first: Host,
    pitch: usize,
    is_on_host: bool,
}

impl Rows {
    /// # Safety
    /// `fields` must be the source's or the destination's seven words of a `CUDA_MEMCPY2D`.
    unsafe fn read(fields: Host) -> Status<Self> {
        const HOST: u32 = 1;
        const ARRAY: u32 = 3;
        // SAFETY: as this function requires.
        unsafe {
            let [x, y, pitch] = [0, 1, 6].map(|index| fields.element::<usize>(index));
            let is_on_host = match fields.element::<u32>(2) {
                ARRAY => return Err(not_simulated("a copy to or from a CUDA array")),
                kind @ 1..=4 => kind == HOST,
                _ => return Err(Code::INVALID_VALUE),
            };
            let start: Host = fields.element(if is_on_host { 3 } else { 4 });
            let first = start.offset(y.wrapping_mul(pitch)).offset(x);
            Ok(Self { first, pitch, is_on_host })
        }
    }

    fn row(&self, row: usize) -> Host {
        self.first.offset(row.wrapping_mul(self.pitch))
    }
}

impl Device {
    pub fn allocate_rows(
        &mut self,
        address: Out<u64>,
        pitch: Out<usize>,
        row_len: usize,
        rows: usize,
        element_len: u32,
    ) -> Status {
        let padded = row_len.checked_next_multiple_of(ROW_ALIGNMENT);
        let padded = padded.filter(|_| [4, 8, 16].contains(&element_len));
        let padded = padded.ok_or(Code::INVALID_VALUE)?;
        self.allocate(address, padded.saturating_mul(rows))?;
        pitch.set(padded)
    }

    pub fn copy_rows(&mut self, copy: Host) -> Status {
        self.copy_rows_async(copy, DEFAULT_STREAM)?;
        self.synchronize_stream(DEFAULT_STREAM)
    }

    pub fn copy_rows_async(&mut self, copy: Host, stream: usize) -> Status {
        if copy.address() == 0 {
            return Err(Code::INVALID_VALUE);
        }
        // SAFETY: the caller passed a `CUDA_MEMCPY2D`, which has 16 words.
        let (from, to, len, rows) = unsafe {
            let ends = (Rows::read(copy)?, Rows::read(copy.offset(7 * 8))?);
            (ends.0, ends.1, copy.element::<usize>(14), copy.element::<usize>(15))
        };
        if rows > 1 && len > from.pitch.min(to.pitch) {
            return self.refuse_pitch(len, from.pitch.min(to.pitch));
        }
        for row in 0..if len == 0 { 0 } else { rows } {
            let (source, target) = (from.row(row), to.row(row));
            match (from.is_on_host, to.is_on_host) {
                (true, true) => Err(not_simulated("a 2-D copy within the host")),
                (true, false) => self.upload_async(target.address(), source, len, stream),
                (false, true) => self.download_async(target, source.address(), len, stream),
                (false, false) => self.copy_async(target.address(), source.address(), len, stream),
            }?;
        }
        Ok(())
    }

    pub fn fill_rows(
        &mut self,
        to: u64,
        pitch: usize,
        value: u8,
        len: usize,
        rows: usize,
    ) -> Status {
        if rows > 1 && len > pitch {
            return self.refuse_pitch(len, pitch);
        }
        for row in 0..if len == 0 { 0 } else { rows } {
            self.fill(to.wrapping_add(row.wrapping_mul(pitch) as u64), value, len)?;
        }
        Ok(())
    }

    pub fn refuse_pitch(&mut self, row_len: usize, pitch: usize) -> Status {
        Err(refuse(
            Code::INVALID_VALUE,
            format_args!(
                "a row of {row_len} bytes is longer than the pitch, which is {pitch}\n\
                 help: a pitch is the bytes from the start of one row to the start of the next"
            ),
        ))
    }
}
