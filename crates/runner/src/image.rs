//! A buffer that has rows, as an image.

use first_kernel_types::Number;
use serde::Serialize;

use super::buffer::Buffer;

const LONGEST_SIDE: usize = 512;

/// Red, green and blue. `None` if one is unwritten.
type Pixel = Option<[f64; 3]>;

#[derive(Serialize)]
pub struct Image {
    width: usize,
    height: usize,
    rgba: Vec<u8>,
}

pub fn of(buffer: &Buffer, width: usize) -> Image {
    let height = buffer.blueprint.len / width;
    let stride = width.max(height).div_ceil(LONGEST_SIDE);
    let mut pixels = Vec::new();
    for y in (0..height).step_by(stride) {
        for x in (0..width).step_by(stride) {
            pixels.push(pixel(buffer, y * width + x));
        }
    }
    let (black, white) = range(buffer, &pixels);
    let level = |number: f64| ((number - black) / (white - black) * 255.0).round() as u8;
    let mut rgba = Vec::new();
    for pixel in pixels {
        rgba.extend(match pixel {
            Some([red, green, blue]) => [level(red), level(green), level(blue), u8::MAX],
            None => [0; 4],
        });
    }
    Image { width: width.div_ceil(stride), height: height.div_ceil(stride), rgba }
}

fn pixel(buffer: &Buffer, element: usize) -> Pixel {
    let fields = &buffer.blueprint.layout.fields;
    let number = |field: usize| Some(buffer.value(element, &fields[field])?.real());
    match fields.len() {
        3 | 4 => Some([number(0)?, number(1)?, number(2)?]),
        _ => Some([number(0)?; 3]),
    }
}

/// The numbers that are black and white. Bytes are levels already.
fn range(buffer: &Buffer, pixels: &[Pixel]) -> (f64, f64) {
    if buffer.blueprint.layout.fields[0].number == Number::U8 {
        return (0.0, 255.0);
    }
    let numbers = pixels.iter().flatten().flatten().copied().filter(|number| number.is_finite());
    (numbers.clone().fold(f64::INFINITY, f64::min), numbers.fold(f64::NEG_INFINITY, f64::max))
}
