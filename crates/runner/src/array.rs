//! The numbers of a data file, to and from a buffer's elements.

use first_kernel_types::{Layout, Number};
use first_kernel_words::counted;

use super::buffer::Buffer;
use super::description::{Constants, Contents, DataFile, Line, Literal, Recipe, Size};
use super::plan::MAX_BYTES;
use super::report::Refusal;
use super::value::{Value, bits, check_fit};

/// Gives the numbers of the file that a launch line names, or says in a sentence why it cannot.
pub type ReadFile = dyn Fn(&str) -> Result<Array, String> + Send + Sync;

/// Numbers of one type. The last index changes fastest.
#[derive(Clone)]
pub struct Array {
    pub number: Number,
    pub shape: Vec<usize>,
    /// Little-endian.
    pub bytes: Vec<u8>,
    /// Its shape is the height, the width and the channels, and its numbers are unsigned levels.
    pub is_picture: bool,
}

impl Array {
    pub(crate) fn read(path: &str, read: Option<&ReadFile>) -> Result<Self, String> {
        let read =
            read.ok_or("no data file can be read here. Give the source to `first-kernel run`")?;
        let array = read(path).map_err(|why| format!("cannot read {path}: {why}"))?;
        if array.bytes.is_empty() {
            return Err(format!("{path} holds no numbers"));
        }
        Ok(array)
    }

    /// Adds the values of each `width("path")` and `height("path")` in a line.
    pub(crate) fn add_sides(
        line: &Line,
        read: Option<&ReadFile>,
        constants: &mut Constants,
    ) -> Result<(), String> {
        let after =
            ["width(\"", "height(\""].iter().flat_map(|start| line.text.split(start).skip(1));
        for path in after.filter_map(|rest| Some(rest.split_once('"')?.0.trim())) {
            let [width, height] = ["width", "height"].map(|side| format!("{side}(\"{path}\")"));
            if !constants.contains_key(&width) {
                let shape = Self::read(path, read)?.shape;
                let (rows, columns) = match shape[..] {
                    [rows, columns, ..] => (rows, columns),
                    _ => (1, shape.iter().product()),
                };
                constants.insert(width, Literal::Whole(columns as i128));
                constants.insert(height, Literal::Whole(rows as i128));
            }
        }
        Ok(())
    }

    /// Its shape is the rows, if the buffer has any, the elements, and each one's numbers if they are several.
    pub fn of(buffer: &Buffer) -> Result<Self, String> {
        let blueprint = &buffer.blueprint;
        let fields = &blueprint.layout.fields;
        let number = only_number(&blueprint.layout)?;
        let mut shape = match blueprint.width {
            Some(width) => vec![blueprint.len / width, width],
            None => vec![blueprint.len],
        };
        shape.extend((fields.len() > 1).then_some(fields.len()));
        let mut bytes = Vec::new();
        for element in 0..blueprint.len {
            for field in fields {
                let value = buffer.value(element, field);
                let value = value.ok_or_else(|| format!("element {element} is not all written"))?;
                match field.number {
                    Number::Bf16 => bytes.extend((value.real() as f32).to_le_bytes()),
                    _ => bytes.extend(&buffer.bytes[buffer.place(element, field)]),
                }
            }
        }
        Ok(Self { number, shape, bytes, is_picture: false })
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> + Clone {
        self.bytes.chunks(self.number.bytes()).map(|one| Value::read(self.number, one).real())
    }

    /// A buffer of `layout` that holds the file.
    pub(crate) fn recipe(&self, file: &DataFile, layout: &Layout) -> Result<Recipe, Refusal> {
        let per_element = if self.is_picture { self.shape[2] } else { layout.fields.len() };
        let len = self.bytes.len() / self.number.bytes() / per_element;
        if len.saturating_mul(layout.bytes) > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(Refusal::cannot_tell(format!(
                "as `{}`, {} is over the limit of {limit} MiB",
                layout.name, file.path
            )));
        }
        let (size, bytes) = match self.is_picture {
            true => self.as_pixels(layout, file.element.is_some()),
            false => self.as_elements(layout),
        }
        .map_err(|why| Refusal::mistake(format!("{} {why}", file.path)))?;
        let contents = Contents::Bytes(bytes.into());
        Ok(Recipe { name: file.name.clone(), element: None, size, contents, seed: None })
    }

    fn as_elements(&self, layout: &Layout) -> Result<(Size, Vec<u8>), String> {
        let wanted = only_number(layout).map_err(|why| format!("does not fit, because {why}"))?;
        if wanted != self.number {
            let [held, wanted] = [self.number, wanted].map(numpy_name);
            return Err(format!(
                "holds `{held}`, and `{}` needs `{wanted}`\nhelp: save the array with `.astype(\"{wanted}\")`",
                layout.name
            ));
        }
        let fields = layout.fields.len();
        let shape = match self.shape[..] {
            [ref rest @ .., last] if fields > 1 && last == fields => rest.to_vec(),
            [numbers] if numbers.is_multiple_of(fields) => vec![numbers / fields],
            _ if fields == 1 => self.shape.clone(),
            _ => {
                return Err(format!(
                    "has the shape {:?}, and each `{}` needs {fields} numbers\nhelp: make the last size {fields}",
                    self.shape, layout.name
                ));
            }
        };
        let len = shape.iter().product();
        let size = match shape[..] {
            [.., _, width] => Size::Image { width, height: len / width },
            _ => Size::Elements(len),
        };
        let mut bytes = vec![0; len * layout.bytes];
        let mut numbers = self.bytes.chunks(self.number.bytes());
        for element in bytes.chunks_mut(layout.bytes) {
            for (field, number) in layout.fields.iter().zip(&mut numbers) {
                let place = &mut element[field.offset..][..field.number.bytes()];
                match field.number {
                    Number::Bf16 => {
                        store(place, field.number, Value::read(self.number, number).real())
                    }
                    _ => place.copy_from_slice(number),
                }
            }
        }
        Ok((size, bytes))
    }

    /// A kernel may take one number for a grey pixel, or three for a coloured one, through the same
    /// pointer. So colour is dropped only if the line `names_the_type`.
    fn as_pixels(&self, layout: &Layout, names_the_type: bool) -> Result<(Size, Vec<u8>), String> {
        let (height, width, channels) = (self.shape[0], self.shape[1], self.shape[2]);
        let fields = &layout.fields;
        if ![1, 3, 4].contains(&fields.len()) {
            let has = counted(fields.len(), "number");
            return Err(format!(
                "is a picture, so an element has 1, 3 or 4 numbers. `{}` has {has}",
                layout.name
            ));
        }
        let white = if self.number == Number::U8 { 255.0 } else { 65_535.0 };
        let mut bytes = vec![0; width * height * layout.bytes];
        let mut levels = self.numbers();
        for element in bytes.chunks_mut(layout.bytes) {
            let mut pixel = [white; 4];
            pixel.iter_mut().take(channels).zip(&mut levels).for_each(|(to, level)| *to = level);
            if channels <= 2 {
                pixel = [pixel[0], pixel[0], pixel[0], pixel[1]];
            }
            let [red, green, blue, _] = pixel;
            if fields.len() == 1 && (red != green || green != blue) {
                if !names_the_type {
                    return Err(format!(
                        "has colour, and `{0}` is one number\nhelp: write `file<{0}>` for a grey level in each element, \
                         or a type such as `file<uchar3>` for red, green and blue in turn",
                        layout.name
                    ));
                }
                // The weights of ITU-R BT.601.
                pixel[0] = (0.299 * red + 0.587 * green + 0.114 * blue).round();
            }
            for (field, level) in fields.iter().zip(pixel) {
                let number = match field.number {
                    float if float.is_float() => level / white,
                    Number::U8 => (level * 255.0 / white).round(),
                    _ => level,
                };
                check_fit(field.number, Literal::Real(number))
                    .map_err(|why| format!("does not fit `{}`: {why}", layout.name))?;
                store(&mut element[field.offset..][..field.number.bytes()], field.number, number);
            }
        }
        Ok((Size::Image { width, height }, bytes))
    }
}

fn store(place: &mut [u8], ty: Number, number: f64) {
    place.copy_from_slice(&bits(ty, Literal::Real(number)).to_le_bytes()[..ty.bytes()]);
}

/// The type in which a file holds the layout's numbers. NumPy has no bfloat16.
fn only_number(layout: &Layout) -> Result<Number, String> {
    let first = layout.fields[0].number;
    if layout.fields.iter().any(|field| field.number != first) {
        return Err(format!("`{}` has numbers of several types", layout.name));
    }
    Ok(match first {
        Number::Bf16 => Number::F32,
        Number::Usize => Number::U64,
        Number::Isize => Number::I64,
        other => other,
    })
}

fn numpy_name(number: Number) -> String {
    let kind = match number {
        Number::Bool => return "bool".into(),
        _ if number.is_float() => "float",
        _ if number.is_signed() => "int",
        _ => "uint",
    };
    format!("{kind}{}", 8 * number.bytes())
}
