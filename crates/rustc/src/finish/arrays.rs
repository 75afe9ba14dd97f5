//! Gives each `shared!` one array, however often LLVM has copied it by inlining or unrolling.
//!
//! `shared!` writes a block of its own, which has a comment with its number, the array's
//! declaration, and an instruction that takes the array's address.

use first_kernel_compilation::Error;
use first_kernel_ptx::{Statement, Unit, Written};

use super::lines::Line;

const MARK: &str = "//@shared ";
const PREFIX: &str = "shared$";

/// The number and the declaration. In a generic function, the size may differ from one copy to the next.
type Identity = (String, String);

/// The arrays that have several copies. Each is declared once, at the top of the module.
pub struct Copied(Vec<Identity>);

impl Copied {
    pub fn in_module(module: &Unit) -> Result<Self, Error> {
        let (mut seen, mut copied) = (Vec::new(), Vec::new());
        for body in module.functions.iter().filter_map(|function| function.body.as_ref()) {
            for (at, written) in body.iter().enumerate().filter(|(_, one)| is_an_array(one)) {
                let block = at.checked_sub(1).and_then(|start| body.get(start..at + 2));
                let identity = block.and_then(|block| identity([&block[0], &block[1], &block[2]]));
                let unknown =
                    || Error::damaged(format!("`{}` is not as `shared!` wrote it", written.text));
                let identity = identity.ok_or_else(unknown)?;
                if seen.contains(&identity) && !copied.contains(&identity) {
                    copied.push(identity.clone());
                }
                seen.push(identity);
            }
        }
        Ok(Self(copied))
    }

    pub fn use_in(&self, lines: &mut [Line]) {
        for at in 2..lines.len() {
            let identity = identity([at - 2, at - 1, at].map(|index| lines[index].written));
            if let Some(number) = self.0.iter().position(|known| Some(known) == identity.as_ref()) {
                lines[at - 1].text.clear();
                lines[at].text = lines[at].text.replace(';', &format!("${number};"));
            }
        }
    }

    pub fn declarations(&self) -> String {
        let declare = |(number, (_, text)): (usize, &Identity)| {
            text.replace('[', &format!("${number}[")) + "\n"
        };
        self.0.iter().enumerate().map(declare).collect()
    }
}

fn is_an_array(written: &Written) -> bool {
    matches!(&written.statement, Statement::Declare(array) if array.name.starts_with(PREFIX))
}

fn identity([opening, declaration, address]: [&Written; 3]) -> Option<Identity> {
    let Statement::Instruction(instruction) = &address.statement else { return None };
    let number = opening.after.trim().strip_prefix(MARK)?;
    (is_an_array(declaration) && instruction.opcode == "cvta.shared.u64")
        .then(|| (number.into(), declaration.text.into()))
}
