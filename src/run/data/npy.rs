//! NumPy's `.npy` files.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use first_kernel_runner::array::Array;
use first_kernel_types::Number;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

const DAMAGED: &str = "it is damaged, or is no .npy file";
/// The header's parser recurses and backtracks at each bracket. An array of numbers has two.
const MAX_BRACKETS: usize = 12;
const MAX_HEADER_BYTES: u64 = 4096;

pub fn decode(mut bytes: &[u8]) -> Result<Array> {
    let header_len = bytes.get(8..10).context(DAMAGED)?;
    let header_len = u16::from_le_bytes(header_len.try_into()?).into();
    let brackets = bytes[10..].iter().take(header_len).filter(|byte| b"([{".contains(byte));
    ensure!(brackets.count() <= MAX_BRACKETS, "it is no .npy file of plain numbers");
    let header =
        NpyHeader::from_reader((&mut bytes).take(MAX_HEADER_BYTES)).ok().context(DAMAGED)?;
    let DType::Plain(ty) = header.dtype() else {
        bail!("it holds records, not plain numbers\nhelp: save each field as an array of its own");
    };
    let number = match (ty.type_char(), ty.size_field() as usize) {
        (TypeChar::Bool, _) => Some(Number::Bool),
        (TypeChar::Int, size) => Number::integer(size, true),
        (TypeChar::Uint, size) => Number::integer(size, false),
        (TypeChar::Float, 2) => Some(Number::F16),
        (TypeChar::Float, size) => Number::float(size),
        _ => None,
    };
    let number = number.with_context(|| format!("a launch line has no type for its `{ty}`"))?;
    ensure!(
        ty.endianness() != Endianness::Big || number.bytes() == 1,
        "it is big-endian, and a GPU is little-endian\nhelp: save the array with `.astype(\"<{}{}\")`",
        ty.type_char().to_str(),
        number.bytes()
    );
    let shape = Vec::from_iter(header.shape().iter().map(|size| *size as usize));
    ensure!(
        header.order() == Order::C || shape.iter().filter(|size| **size > 1).count() < 2,
        "it is in Fortran order, column after column\nhelp: save `np.ascontiguousarray(array)`"
    );
    let needed = shape.iter().copied().fold(number.bytes(), usize::saturating_mul);
    ensure!(
        bytes.len() == needed,
        "it is damaged: the shape {shape:?} needs {needed} bytes, and it has {}",
        bytes.len()
    );
    Ok(Array { number, shape, bytes: bytes.into(), is_picture: false })
}

pub fn encode(array: &Array) -> Result<Vec<u8>> {
    let kind = match array.number {
        Number::Bool => 'b',
        number if number.is_float() => 'f',
        number if number.is_signed() => 'i',
        _ => 'u',
    };
    let dtype = DType::Plain(format!("<{kind}{}", array.number.bytes()).parse()?);
    let shape = Vec::from_iter(array.shape.iter().map(|size| *size as u64));
    let options = WriteOptions::new_header_only().dtype(dtype).shape(&shape);
    let mut bytes = options.writer(Vec::new()).write_header_only()?;
    bytes.extend(&array.bytes);
    Ok(bytes)
}
