//! A buffer as figures and, if it has rows, as an image.

use first_kernel_sim::Scalar;
use serde::Serialize;

use first_kernel_runner::buffer::Buffer;
use first_kernel_runner::summary::Summary;
use first_kernel_runner::text;

const LONGEST_SIDE: usize = 512;

/// Red, green and blue. `None` if one is unwritten.
type Pixel = Option<[f64; 3]>;

/// No `json!` here, which would give a `float` a `double`'s digits.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Described {
    #[serde(flatten)]
    summary: Summary,
    fields: usize,
    figures: String,
    excerpt: String,
    is_changed: bool,
    image: Option<Image>,
}

#[derive(Serialize)]
struct Image {
    width: usize,
    height: usize,
    rgba: Vec<u8>,
}

pub fn describe(buffer: &Buffer, is_changed: bool) -> Described {
    let summary = Summary::of(buffer);
    Described {
        fields: buffer.blueprint.layout.fields.len(),
        figures: text::figures(&summary),
        excerpt: summary.excerpt.clone(),
        is_changed,
        image: buffer.blueprint.width.map(|width| image(buffer, width)),
        summary,
    }
}

fn image(buffer: &Buffer, width: usize) -> Image {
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
    if buffer.blueprint.layout.fields[0].scalar == Scalar::Unsigned(1) {
        return (0.0, 255.0);
    }
    let numbers = pixels.iter().flatten().flatten().copied().filter(|number| number.is_finite());
    (numbers.clone().fold(f64::INFINITY, f64::min), numbers.fold(f64::NEG_INFINITY, f64::max))
}
