//! A module's variables, and the bytes that they start with.

use super::code::{MAX_BYTES, too_long};
use super::names::symbol;
use crate::error::Error;
use crate::llvm::{Global, Space, Type, Value};

/// Each byte takes a few characters of PTX.
const MAX_INITIAL_BYTES: u64 = 1 << 21;

#[derive(Default)]
struct Contents {
    /// Up to the last that is not zero.
    bytes: Vec<String>,
    holds_an_address: bool,
}

pub fn declare(globals: &[Global]) -> Result<String, Error> {
    let (mut plain, mut with_addresses) = (String::new(), String::new());
    for global in globals {
        let (name, align, bytes) = (symbol(global.name), global.align, global.ty.bytes.max(1));
        let space = match (global.space, &global.initial) {
            (Space::Shared, None) => {
                plain += &format!(".extern .shared .align {align} .b8 {name}[];\n");
                continue;
            }
            (_, None) => return Err(Error::not_available(format!("`{name}`, from another file"))),
            (Space::Shared, _) => "shared",
            (Space::Constant, _) => "const",
            (Space::Global, _) => "global",
        };
        let mut contents = Contents::default();
        if let Some(initial) = &global.initial {
            contents.put(0, &global.ty, initial)?;
        }
        // PTX wants a variable declared before its address is taken.
        let ptx = if contents.holds_an_address { &mut with_addresses } else { &mut plain };
        *ptx += &format!(".{space} .align {align} .b8 {name}[{bytes}]");
        if !contents.bytes.is_empty() {
            *ptx += &format!(" = {{{}}}", contents.bytes.join(","));
        }
        *ptx += ";\n";
        if ptx.len() > MAX_BYTES {
            return Err(too_long());
        }
    }
    Ok(plain + &with_addresses + "\n")
}

impl Contents {
    fn put(&mut self, start: u64, ty: &Type, value: &Value) -> Result<(), Error> {
        match value {
            Value::Zero | Value::Undefined | Value::Bits(0) => {}
            Value::Bits(bits) => {
                let bytes = bits.to_le_bytes().into_iter().take(ty.bits().div_ceil(8) as usize);
                self.put_bytes(start, bytes.map(|byte| byte.to_string()))?;
            }
            Value::Text(text) => self.put_bytes(start, text.iter().map(u8::to_string))?,
            Value::Global(name, offset) => {
                self.holds_an_address = true;
                let address = format!("{}+{offset}", symbol(name));
                let masks = (0..8).map(|byte| 0xffu64 << (8 * byte));
                self.put_bytes(start, masks.map(|mask| format!("{mask:#X}({address})")))?;
            }
            Value::Members(members) => {
                for (index, member) in members.iter().enumerate() {
                    let (offset, ty) = ty.member(index as u64)?;
                    self.put(start + offset, ty, &member.value)?;
                }
            }
            Value::Local(_) => return Err(Error::damaged("a variable starts with no constant")),
        }
        Ok(())
    }

    /// Members come in the order of their offsets.
    fn put_bytes(&mut self, start: u64, bytes: impl Iterator<Item = String>) -> Result<(), Error> {
        if start > MAX_INITIAL_BYTES {
            return Err(Error::not_available("a variable with over 2 MiB of initial values"));
        }
        self.bytes.resize(start as usize, "0".into());
        self.bytes.extend(bytes);
        Ok(())
    }
}
