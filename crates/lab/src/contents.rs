//! Reads part of a buffer without making a mistake of it.

use std::ops::Range;

use cudarc::driver::{DevicePtr, DeviceRepr, result};
use first_kernel_host::Error;

/// `None` stands for an element that nothing has written, which only the simulator can tell.
/// There a download of it would be a fault, so the bytes are only peeked at.
pub fn read<T: DeviceRepr>(
    buffer: &impl DevicePtr<T>,
    part: Range<usize>,
) -> Result<Vec<Option<T>>, Error> {
    assert!(part.end <= buffer.len());
    let size = size_of::<T>();
    let len = part.len() * size;
    if len == 0 {
        return Ok(Vec::new());
    }
    let stream = buffer.stream();
    let (start, _in_use) = buffer.device_ptr(stream);
    let address = start + (part.start * size) as u64;
    stream.synchronize()?;
    let (bytes, is_written) = match first_kernel_sim::driver::peek(address, len) {
        Some(peeked) => peeked,
        None => {
            let mut bytes = vec![0u8; len];
            // SAFETY: `part` lies within the buffer, which is borrowed.
            unsafe { result::memcpy_dtoh_sync(&mut bytes, address) }?;
            (bytes, vec![true; len])
        }
    };
    let mut elements = Vec::new();
    for (bytes, is_written) in bytes.chunks(size).zip(is_written.chunks(size)) {
        // SAFETY: these are the bytes that a download would put in a `Vec<T>`.
        let read = || unsafe { bytes.as_ptr().cast::<T>().read_unaligned() };
        // Not all of them: a struct's padding is never written.
        elements.push(is_written.contains(&true).then(read));
    }
    Ok(elements)
}
