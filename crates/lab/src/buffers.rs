//! A buffer's contents as a row, a grid or an image.

use std::fmt::Debug;
use std::ops::Range;

use cudarc::driver::{CudaSlice, DevicePtr, DeviceRepr};
use first_kernel_host::Error;
use first_kernel_views::{View, commas, counted, rounded};

use crate::contents;

/// A longer row or column shows only its two ends.
const LONGEST: usize = 16;
/// The pixels along an image's longer side, at most.
const IMAGE_SIDE: usize = 512;
const NO_NUMBER: [u8; 3] = [230, 0, 160];

/// A buffer's elements: all of a short one, and both ends of a long one.
///
/// # Errors
/// If a kernel has faulted.
pub fn buffer<T: DeviceRepr + Debug>(buffer: &CudaSlice<T>) -> Result<View, Error> {
    slice(buffer)
}

/// The same for a view of a buffer, such as `&d_out.slice(100..110)`.
///
/// # Errors
/// If a kernel has faulted.
pub fn slice<T: DeviceRepr + Debug>(buffer: &impl DevicePtr<T>) -> Result<View, Error> {
    let mut view = View::default();
    view.paragraph(&format!("{} on the device", describe(buffer)));
    let values = row(buffer, "value", 0, buffer.len())?;
    view.table(&[indexes("index", buffer.len()), values]);
    Ok(view)
}

/// A buffer or a view as rows of `width` numbers. Of a large one, this shows the four corners.
///
/// # Errors
/// If the length is not a multiple of `width`, or a kernel has faulted.
pub fn grid<T: DeviceRepr + Debug>(
    buffer: &impl DevicePtr<T>,
    width: usize,
) -> Result<View, Error> {
    let height = height(buffer.len(), width)?;
    let mut rows = vec![indexes("y \\ x", width)];
    for part in ends(height) {
        if part.start > 0 {
            rows.push(vec!["⋮".into()]);
        }
        for y in part {
            rows.push(row(buffer, &y.to_string(), y * width, width)?);
        }
    }
    let mut view = View::default();
    view.paragraph(&format!("{}, as {} of {width}", describe(buffer), counted(height, "row")));
    view.table(&rows);
    Ok(view)
}

/// A buffer or a view as a grey image, `width` elements wide, from black for its least value to
/// white for its greatest. An element that is unwritten, infinite or NaN is pink.
///
/// # Errors
/// If the length is not a multiple of `width`, or a kernel has faulted.
pub fn image<T>(buffer: &impl DevicePtr<T>, width: usize) -> Result<View, Error>
where
    T: DeviceRepr + Into<f64>,
{
    let height = height(buffer.len(), width)?;
    let mut values = Vec::new();
    for element in contents::read(buffer, 0..buffer.len())? {
        values.push(element.map(Into::into).filter(|value: &f64| value.is_finite()));
    }
    let low = values.iter().flatten().copied().fold(f64::INFINITY, f64::min);
    let high = values.iter().flatten().copied().fold(f64::NEG_INFINITY, f64::max);
    let missing = values.iter().filter(|value| value.is_none()).count();

    let mut caption =
        format!("{}, {} wide and {} high.", describe(buffer), commas(width), commas(height));
    if low < high {
        caption += &format!(" Black is {} and white is {}.", rounded(low), rounded(high));
    } else if low == high {
        caption += &format!(" Black is {}.", rounded(low));
    }
    if missing > 0 {
        caption += &format!(" Pink is unwritten or no number: {}.", counted(missing, "element"));
    }
    if width.max(height) > IMAGE_SIDE {
        caption += " It is too large to show every element.";
    }
    let colour = |index: usize| match values[index] {
        Some(value) => [(255.0 * (value - low) / (high - low)).round() as u8; 3],
        None => NO_NUMBER,
    };
    let file = png(width, height, colour)
        .map_err(|error| Error::Launch(format!("cannot draw the image: {error}")))?;
    let mut view = View::default();
    view.paragraph(&caption);
    view.image("image/png", &file, &caption, "(an image)");
    Ok(view)
}

fn describe<T>(buffer: &impl DevicePtr<T>) -> String {
    format!("{} of {}", counted(buffer.len(), "element"), std::any::type_name::<T>())
}

fn height(len: usize, width: usize) -> Result<usize, Error> {
    if len == 0 || !len.is_multiple_of(width) {
        let (elements, width) = (counted(len, "element"), commas(width));
        return Err(Error::Launch(format!("{elements} cannot be laid out in rows of {width}")));
    }
    Ok(len / width)
}

/// The parts of `0..len` that are shown.
fn ends(len: usize) -> Vec<Range<usize>> {
    if len <= LONGEST {
        return std::iter::once(0..len).collect();
    }
    vec![0..LONGEST / 2, len - LONGEST / 2..len]
}

fn indexes(heading: &str, len: usize) -> Vec<String> {
    let mut cells = vec![heading.to_owned()];
    for part in ends(len) {
        if part.start > 0 {
            cells.push("…".into());
        }
        cells.extend(part.map(|index| index.to_string()));
    }
    cells
}

fn row<T: DeviceRepr + Debug>(
    buffer: &impl DevicePtr<T>,
    heading: &str,
    start: usize,
    len: usize,
) -> Result<Vec<String>, Error> {
    let mut cells = vec![heading.to_owned()];
    for part in ends(len) {
        if part.start > 0 {
            cells.push("…".into());
        }
        for element in contents::read(buffer, start + part.start..start + part.end)? {
            cells.push(element.map_or("unwritten".into(), |value| format!("{value:?}")));
        }
    }
    Ok(cells)
}

/// Enlarged or reduced here, because a browser would blur it.
fn png(
    width: usize,
    height: usize,
    colour: impl Fn(usize) -> [u8; 3],
) -> Result<Vec<u8>, png::EncodingError> {
    let longer = width.max(height);
    let zoom = (IMAGE_SIDE / longer).clamp(1, 32);
    let step = longer.div_ceil(IMAGE_SIDE);
    let columns = width.div_ceil(step) * zoom;
    let rows = height.div_ceil(step) * zoom;
    let mut pixels = Vec::new();
    for row in 0..rows {
        for column in 0..columns {
            let (x, y) = (column / zoom * step, row / zoom * step);
            pixels.extend(colour(y * width + x));
        }
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, columns as u32, rows as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}
