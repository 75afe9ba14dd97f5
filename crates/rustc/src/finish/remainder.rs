//! Makes `%` of floats exact, as it is on the host.
//!
//! LLVM works out `a - trunc(a / b) * b`, which is far out whenever the quotient is rounded: it
//! makes `1e9 % 3.0` negative. Nothing else in a kernel cuts a float short with `cvt.rzi`.

use first_kernel_compilation::Error;
use first_kernel_ptx::Operand;

use super::lines::Line;

/// Long division in base two, where every step is exact. LLVM's own result serves for a NaN.
const LONG_DIVISION: &str = "\t{
	.reg .TYPE %rest, %divisor, %step, %twice;
	.reg .pred %holds;
	abs.TYPE %rest, DIVIDEND;
	abs.TYPE %divisor, DIVISOR;
	testp.finite.TYPE %holds, %rest;
	setp.gt.and.TYPE %holds, %divisor, 0.0, %holds;
	@!%holds INEXACT
	@!%holds bra LABEL_done;
	mov.TYPE %step, %divisor;
LABEL_grow:
	add.rn.TYPE %twice, %step, %step;
	setp.le.TYPE %holds, %twice, %rest;
	@%holds mov.TYPE %step, %twice;
	@%holds bra LABEL_grow;
LABEL_shrink:
	setp.ge.TYPE %holds, %rest, %step;
	@%holds sub.rn.TYPE %rest, %rest, %step;
	setp.gt.TYPE %holds, %step, %divisor;
	mul.rn.TYPE %step, %step, 0.5;
	@%holds bra LABEL_shrink;
	copysign.TYPE RESULT, DIVIDEND, %rest;
LABEL_done:
	}";

pub fn make_exact(body: &mut [Line]) -> Result<(), Error> {
    let mut divisions = Vec::new();
    // Each register that holds a quotient cut short, or its negative, with the first such register.
    let mut quotients: Vec<(String, String)> = Vec::new();
    // A power of two needs no division, and LLVM's result for it is exact.
    let mut inexact = Vec::new();
    for (index, line) in body.iter_mut().enumerate() {
        let Some(operands) = line.operands().iter().map(spelling).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        let origin = |register: &String| {
            Some(quotients.iter().find(|known| known.0 == *register)?.1.clone())
        };
        match (line.opcode.as_str(), &operands[..]) {
            (_, [result, ..]) if ["div", "rcp"].contains(&line.operation()) => {
                divisions.push(result.clone())
            }
            ("cvt.rzi.f32.f32" | "cvt.rzi.f64.f64", [quotient, from]) => {
                quotients.push((quotient.clone(), quotient.clone()));
                inexact.extend(divisions.contains(from).then(|| quotient.clone()));
            }
            ("neg.f32" | "neg.f64", [negated, from]) => {
                quotients.extend(origin(from).map(|first| (negated.clone(), first)))
            }
            ("fma.rn.f32" | "fma.rn.f64", [result, quotient, divisor, dividend]) => {
                let Some(first) = origin(quotient) else { continue };
                inexact.retain(|other| *other != first);
                line.text = LONG_DIVISION
                    .replace("TYPE", line.opcode.trim_start_matches("fma.rn."))
                    .replace("LABEL", &format!("$L__remainder{index}"))
                    .replace("RESULT", result)
                    .replace("DIVIDEND", dividend)
                    .replace("DIVISOR", divisor)
                    .replace("INEXACT", line.text.trim())
                    + "\n";
            }
            _ => {}
        }
    }
    match inexact.first() {
        Some(quotient) => {
            Err(Error::damaged(format!("the `%` with the quotient {quotient} has an unknown form")))
        }
        None => Ok(()),
    }
}

/// That of a register or a float.
fn spelling(operand: &Operand) -> Option<String> {
    match operand {
        Operand::Name(name, 0) => Some(name.to_string()),
        Operand::Single(bits) => Some(format!("0f{bits:08X}")),
        Operand::Double(bits) => Some(format!("0d{bits:016X}")),
        _ => None,
    }
}
