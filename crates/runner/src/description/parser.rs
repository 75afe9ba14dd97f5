//! Reads `name<<<grid, block, shared>>>(arguments)`.

use first_kernel_views::commas;

use super::cursor::Cursor;
use super::literal::{Literal, expression, side_of_a_file};
use super::{Argument, Claim, Constants, Contents, DataFile, Description, Recipe, Size};

const MAKERS: [&str; 4] = ["random", "counting", "zeros", "output"];

pub fn launch(text: &str, constants: &Constants) -> Result<Description, String> {
    let (kernel, rest) = kernel_name(text)?;
    let cursor = &mut Cursor::new(rest, constants);
    let grid = dimensions(cursor)?;
    cursor.expect(",")?;
    let block = dimensions(cursor)?;
    let shared_bytes = if cursor.skip(",") { amount(cursor)? } else { 0 };
    if cursor.skip(",") && !cursor.skip("0") {
        return Err(cursor.expected("0, the default stream"));
    }
    cursor.expect(">>>")?;
    cursor.expect("(")?;
    let mut arguments = Vec::new();
    while !cursor.skip(")") {
        arguments.push(if cursor.sees("{") { braces(cursor)? } else { argument(cursor)? });
        if !cursor.skip(",") && !cursor.sees(")") {
            return Err(cursor.expected("`,` or `)`"));
        }
    }
    let mut fills = Vec::new();
    while cursor.skip(if fills.is_empty() { "with " } else { "," }) {
        let name = cursor.word().ok_or_else(|| cursor.expected("a variable's name"))?;
        cursor.expect("=")?;
        fills.push((name.into(), unnamed_argument(cursor)?));
    }
    cursor.skip(";");
    if !cursor.rest().is_empty() {
        return Err(cursor.expected("the end of the line"));
    }
    Ok(Description { kernel, grid, block, shared_bytes, arguments, fills })
}

fn braces(cursor: &mut Cursor) -> Result<Argument, String> {
    let mut as_list = *cursor;
    let list = list(&mut as_list).map(Argument::New);
    match (fields(cursor), list) {
        (Ok(fields), list) => Ok(Argument::Braces { fields, list: list.map(Box::new) }),
        (Err(_), Ok(list)) => {
            *cursor = as_list;
            Ok(list)
        }
        (Err(reason), Err(_)) => Err(reason),
    }
}

/// As in C, the braces of an inner struct change nothing.
fn fields(cursor: &mut Cursor) -> Result<Vec<Argument>, String> {
    let (mut fields, mut depth) = (Vec::new(), 0);
    loop {
        while cursor.skip("{") {
            depth += 1;
        }
        fields.push(argument(cursor)?);
        let mut has_comma = cursor.skip(",");
        while cursor.skip("}") {
            depth -= 1;
            if depth == 0 {
                return Ok(fields);
            }
            has_comma = cursor.skip(",");
        }
        if !has_comma {
            return Err(cursor.expected("`,` or `}`"));
        }
    }
}

/// Reads `out == [1, 2] within 1e-5`.
pub fn claim(text: &str, constants: &Constants) -> Result<Claim, String> {
    let cursor = &mut Cursor::new(text, constants);
    let buffer = cursor.word().ok_or_else(|| cursor.expected("a buffer's name"))?;
    let buffer = whole_name(buffer, cursor)?;
    let mut first = None;
    if cursor.skip("[") {
        first = Some(amount(cursor)? as usize);
        cursor.expect("]")?;
    }
    cursor.expect("==")?;
    let right = match unnamed_argument(cursor)? {
        Argument::Named(name) => Argument::Named(whole_name(&name, cursor)?),
        other => other,
    };
    let tolerance = if cursor.skip("within") { expression(cursor)?.real() } else { 0.0 };
    if !(0.0..f64::INFINITY).contains(&tolerance) {
        return Err("a tolerance is a number from 0 up, such as 1e-5".into());
    }
    cursor.skip(";");
    if !cursor.rest().is_empty() {
        return Err(cursor.expected("`within`, or the end of the line"));
    }
    Ok(Claim { buffer, first, right, tolerance })
}

/// `out`, `matrix.data` or `out#2`.
fn whole_name(first: &str, cursor: &mut Cursor) -> Result<String, String> {
    let mut name = first.to_owned();
    while cursor.skip(".") {
        name += &format!(".{}", cursor.word().ok_or_else(|| cursor.expected("a field's name"))?);
    }
    Ok(if cursor.skip("#") { format!("{name}#{}", amount(cursor)?) } else { name })
}

/// Reads `, seed = 7`, if that comes next.
fn seed(cursor: &mut Cursor) -> Result<Option<u64>, String> {
    let mut ahead = *cursor;
    if !(ahead.skip(",") && ahead.word() == Some("seed") && ahead.skip("=")) {
        return Ok(None);
    }
    *cursor = ahead;
    Ok(Some(amount(cursor)?.into()))
}

/// The kernel's name, and what follows its `<<<`.
pub fn kernel_name(line: &str) -> Result<(String, &str), String> {
    let (text, rest) = line.split_once("<<<").ok_or("it has no `<<<` after the kernel's name")?;
    let text = text.trim();
    let is_allowed = |c: char| c.is_alphanumeric() || "_:<>(), +-*/".contains(c);
    if text.is_empty() || !text.chars().all(is_allowed) {
        return Err("expected a kernel's name before `<<<`".into());
    }
    Ok((text.into(), rest))
}

fn dimensions(cursor: &mut Cursor) -> Result<[u32; 3], String> {
    // `(n + 255) / 256` begins as `(4, 3)` does.
    let mut ahead = *cursor;
    let is_tuple = ahead.skip("(") && expression(&mut ahead).is_ok() && ahead.sees(",");
    let is_dim3 = cursor.skip("dim3");
    let closing = if cursor.skip("{") {
        "}"
    } else if is_tuple || is_dim3 {
        cursor.expect("(")?;
        ")"
    } else {
        return Ok([amount(cursor)?, 1, 1]);
    };
    let mut sizes = [1; 3];
    for size in &mut sizes {
        *size = amount(cursor)?;
        if !cursor.skip(",") {
            cursor.expect(closing)?;
            return Ok(sizes);
        }
    }
    Err("a grid or a block has at most three sizes: x, y and z".into())
}

/// A number of blocks, threads or bytes.
fn amount(cursor: &mut Cursor) -> Result<u32, String> {
    let number = expression(cursor)?;
    let amount = number.whole().and_then(|whole| u32::try_from(whole).ok());
    amount.ok_or(format!("{number} is not a whole number from 0 to {}", commas(u32::MAX)))
}

fn argument(cursor: &mut Cursor) -> Result<Argument, String> {
    let mut ahead = *cursor;
    if let Some(name) = ahead.word()
        && ahead.skip("=")
    {
        *cursor = ahead;
        return match unnamed_argument(cursor)? {
            Argument::New(recipe) => {
                Ok(Argument::New(Recipe { name: Some(name.into()), ..recipe }))
            }
            Argument::File(file) => {
                Ok(Argument::File(DataFile { name: Some(name.into()), ..file }))
            }
            _ => {
                Err(format!("only a buffer that is new can be given a name, so remove `{name} =`"))
            }
        };
    }
    unnamed_argument(cursor)
}

fn unnamed_argument(cursor: &mut Cursor) -> Result<Argument, String> {
    if cursor.sees("[") || cursor.sees("{") {
        return Ok(Argument::New(list(cursor)?));
    }
    let mut ahead = *cursor;
    let is_no_number = |word: &&str| {
        *word != "sizeof" && Literal::named(word).is_none() && !cursor.constants.contains_key(*word)
    };
    let is_a_side = side_of_a_file(&mut { *cursor }).is_some();
    let Some(word) = ahead.word().filter(is_no_number).filter(|_| !is_a_side) else {
        return Ok(Argument::Literal(expression(cursor)?));
    };
    *cursor = ahead;
    if cursor.sees("(") || cursor.sees("<") {
        let element = if cursor.skip("<") { Some(cursor.until(">")?.to_owned()) } else { None };
        cursor.expect("(")?;
        match word {
            "file" => Ok(Argument::File(DataFile { name: None, element, path: path(cursor)? })),
            _ => Ok(Argument::New(made_buffer(word, element, cursor)?)),
        }
    } else if matches!(word, "nullptr" | "NULL") {
        Ok(Argument::Null)
    } else {
        Ok(Argument::Named(word.into()))
    }
}

/// What follows `file(`.
fn path(cursor: &mut Cursor) -> Result<String, String> {
    cursor.expect("\"")?;
    let path = cursor.until("\"")?;
    cursor.expect(")")?;
    Ok(path.into())
}

/// What follows the `(` of `random<float>(64, 48, 0..10)`.
fn made_buffer(
    maker: &str,
    element: Option<String>,
    cursor: &mut Cursor,
) -> Result<Recipe, String> {
    if !MAKERS.contains(&maker) {
        return Err(format!(
            "there is no buffer called `{maker}(…)`. There are `random(n)`, `counting(n)`, \
             `zeros(n)`, `output(n)`, `file(\"name.npy\")`, `[1, 2, 3]` and `[value; n]`"
        ));
    }
    let mut size = Size::Elements(length(expression(cursor)?)?);
    let (mut low, mut high) = (None, None);
    while low.is_none() && seed(&mut { *cursor })?.is_none() && cursor.skip(",") {
        let number = expression(cursor)?;
        if cursor.skip("..") {
            low = Some(number);
            high = if cursor.sees(")") { None } else { Some(expression(cursor)?) };
        } else if let Size::Elements(width) = size {
            size = Size::Image { width, height: length(number)? };
        } else {
            return Err("a buffer has a length, or a width and a height. Multiply any further \
             sizes into those"
                .into());
        }
    }
    let seed = seed(cursor)?;
    if seed.is_some() && maker != "random" {
        return Err(format!("`{maker}` takes no seed"));
    }
    cursor.expect(")")?;
    let contents = match (maker, low, high) {
        ("random", None, _) => Contents::Random(None),
        ("random", Some(low), Some(high)) => Contents::Random(Some([low, high])),
        ("random", ..) => return Err("the range of `random` has two ends, such as `0..10`".into()),
        ("counting", _, None) => Contents::Counting(low.unwrap_or(Literal::Whole(0))),
        ("counting", ..) => return Err("the range of `counting` has no end, such as `1..`".into()),
        ("zeros", None, _) => Contents::Same(Literal::Whole(0)),
        ("output", None, _) => Contents::Unwritten,
        _ => return Err(format!("`{maker}` takes no range")),
    };
    Ok(Recipe { name: None, element, size, contents, seed })
}

fn length(number: Literal) -> Result<usize, String> {
    match number.whole() {
        // The limit on all the buffers together refuses one that is too long.
        Some(whole) if whole >= 1 => Ok(usize::try_from(whole).unwrap_or(usize::MAX)),
        _ => Err(format!("a buffer's length is a whole number of at least 1, not {number}")),
    }
}

/// `[1, 2, 3]`, `[[1, 2], [3, 4]]` or `[7; 100]`. Braces do as well as brackets.
fn list(cursor: &mut Cursor) -> Result<Recipe, String> {
    let closing = open_list(cursor)?;
    let recipe = |size, contents| Recipe { name: None, element: None, size, contents, seed: None };
    let mut ahead = *cursor;
    if let Ok(value) = expression(&mut ahead)
        && ahead.skip(";")
    {
        *cursor = ahead;
        let size = Size::Elements(length(expression(cursor)?)?);
        cursor.expect(closing)?;
        return Ok(recipe(size, Contents::Same(value)));
    }
    if !cursor.sees("[") && !cursor.sees("{") {
        let numbers = items(cursor, closing, expression)?;
        let size = Size::Listed { numbers: numbers.len(), row: None };
        return Ok(recipe(size, Contents::List(numbers)));
    }
    let rows = items(cursor, closing, row)?;
    if rows.iter().any(|row| row.len() != rows[0].len()) {
        return Err("the rows of a list must have the same length".into());
    }
    let numbers = rows.concat();
    let size = Size::Listed { numbers: numbers.len(), row: Some(rows[0].len()) };
    Ok(recipe(size, Contents::List(numbers)))
}

fn row(cursor: &mut Cursor) -> Result<Vec<Literal>, String> {
    let closing = open_list(cursor)?;
    items(cursor, closing, expression)
}

/// Returns the mark that will close it.
fn open_list(cursor: &mut Cursor) -> Result<&'static str, String> {
    if cursor.skip("{") {
        return Ok("}");
    }
    cursor.expect("[")?;
    Ok("]")
}

/// One item or more, with commas between them, and then `closing`.
fn items<T>(
    cursor: &mut Cursor,
    closing: &str,
    item: fn(&mut Cursor) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mut all = vec![item(cursor)?];
    while cursor.skip(",") && !cursor.sees(closing) {
        all.push(item(cursor)?);
    }
    cursor.expect(closing)?;
    Ok(all)
}
