//! PNG files.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use first_kernel_runner::array::Array;
use first_kernel_types::Number;
use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};

const DAMAGED: &str = "it is damaged, or is no PNG file";
/// Bounds the memory that a small file can ask for.
const MAX_PIXELS: u64 = 1 << 26;

pub fn decode(bytes: &[u8]) -> Result<Array> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().context(DAMAGED)?;
    let (width, height) = reader.info().size();
    ensure!(
        u64::from(width) * u64::from(height) <= MAX_PIXELS,
        "{width} × {height} is over the limit of {} pixels",
        first_kernel_words::commas(MAX_PIXELS)
    );
    let mut bytes = vec![0; reader.output_buffer_size().context(DAMAGED)?];
    let frame = reader.next_frame(&mut bytes).context(DAMAGED)?;
    bytes.truncate(frame.buffer_size());
    let number = if frame.bit_depth == BitDepth::Sixteen { Number::U16 } else { Number::U8 };
    // PNG is big-endian.
    bytes.chunks_mut(number.bytes()).for_each(<[u8]>::reverse);
    let shape = vec![frame.height as usize, frame.width as usize, frame.color_type.samples()];
    Ok(Array { number, shape, bytes, is_picture: true })
}

/// Also gives the numbers that are black and white. `array` has rows.
pub fn encode(array: &Array) -> Result<(Vec<u8>, [f64; 2])> {
    let colour = match array.shape[2..] {
        [] => ColorType::Grayscale,
        [3] => ColorType::Rgb,
        [4] => ColorType::Rgba,
        _ => bail!("a pixel has 1, 3 or 4 numbers"),
    };
    let is_fraction = array.number.is_float() || array.number == Number::Bool;
    let finite = array.numbers().filter(|number| number.is_finite());
    let black = finite.clone().fold(0.0, f64::min);
    let white = finite.fold(if is_fraction { 1.0 } else { 255.0 }, f64::max);
    let level = |number: f64| ((number - black) / (white - black) * 255.0).round() as u8;

    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, array.shape[1] as u32, array.shape[0] as u32);
    encoder.set_color(colour);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&Vec::from_iter(array.numbers().map(level)))?;
    writer.finish()?;
    Ok((bytes, [black, white]))
}
