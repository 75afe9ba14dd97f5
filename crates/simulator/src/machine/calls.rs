//! Calls and returns. The driver supplies two functions itself: `printf` and `assert`.

use super::warp::{Frame, Path, Warp};
use super::{Machine, printf};
use crate::checks::{Halt, Problem};
use crate::memory::address;
use crate::program::{Call, Op, Pc, Register};
use crate::{card, lanes, names};

/// Bounds a warp's register file at 64 MiB, however deep a recursion goes.
const MAX_STACKED_ROWS: usize = 1 << 18;

impl Machine<'_, '_> {
    pub(super) fn call(
        &mut self,
        warp: &mut Warp,
        path: &mut Path,
        call: &Call,
    ) -> Result<Option<Pc>, Box<Halt>> {
        let index = address::function(self.agree(warp, path, call.callee, u64::MAX));
        let here = self.position(warp, path);
        let callee = self.program.functions.get(index).filter(|callee| !callee.is_kernel);
        let callee = callee.ok_or(Halt::BadJump(here))?;
        let Some(entry) = callee.entry else {
            return match (callee.name.as_str(), &call.arguments[..]) {
                ("vprintf", &[format, values]) => {
                    self.print(warp, path, [format, values], call.results.first().copied());
                    Ok(Some(path.pc + 1))
                }
                ("__assertfail", &[condition, ..]) => {
                    let lane = lanes::first(path.lanes);
                    let at = warp.row(path.frame, condition)[lane];
                    let text = printf::string(|at| self.peek(warp, path, lane, at), at);
                    self.abort(warp, path, Problem::Assert, String::from_utf8_lossy(&text).into());
                    Ok(None)
                }
                (name, _) => Err(Box::new(Halt::NotSimulated(
                    here,
                    format!("the function `{}`", names::demangle(name)),
                ))),
            };
        };
        let caller = &self.program.functions[path.frame.function];
        let frame = Frame {
            function: index,
            first_row: path.frame.first_row + caller.registers as usize,
            first_local: (path.frame.first_local + caller.local_bytes).next_multiple_of(16),
        };
        if path.callers.len() >= card::CALL_DEPTH
            || frame.first_row > MAX_STACKED_ROWS
            || frame.first_local + callee.local_bytes > card::LOCAL_PER_THREAD
        {
            return Err(Box::new(Halt::StackOverflow(here, path.callers.len())));
        }
        warp.reserve(frame, callee, path.lanes);
        pass(warp, path.lanes, (path.frame, &call.arguments), (frame, &callee.parameters));
        path.callers.push((path.frame, path.pc));
        path.frame = frame;
        Ok(Some(entry))
    }

    pub(super) fn return_to_caller(&self, warp: &mut Warp, path: &mut Path) -> Pc {
        let (frame, pc) = path.callers.pop().expect("a kernel's own return is an exit");
        if let Op::Call(call) = &self.program.code[pc as usize].op {
            let results = &self.program.functions[path.frame.function].results;
            pass(warp, path.lanes, (path.frame, results), (frame, &call.results));
        }
        path.frame = frame;
        pc + 1
    }
}

fn pass(warp: &mut Warp, lanes: u32, from: (Frame, &[Register]), to: (Frame, &[Register])) {
    for (&source, &target) in from.1.iter().zip(to.1) {
        warp.copy(from.0.row(source), to.0.row(target), lanes);
    }
}
