//! Makes `%` of floats exact, as it is on the host.
//!
//! LLVM works out `a - trunc(a / b) * b`, which is far out whenever the quotient is rounded: it
//! makes `1e9 % 3.0` negative. Nothing else in a kernel cuts a float short with `cvt.rzi`.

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

pub fn make_exact(body: &[Line]) -> Vec<Line> {
    let mut quotients = Vec::new();
    let mut done = Vec::new();
    for (index, line) in body.iter().enumerate() {
        let (opcode, operands) = line.instruction();
        let mut text = line.text.clone();
        match (opcode, &operands[..]) {
            ("cvt.rzi.f32.f32" | "cvt.rzi.f64.f64", [quotient, _]) => quotients.push(*quotient),
            ("neg.f32" | "neg.f64", [negated, from]) if quotients.contains(from) => {
                quotients.push(*negated);
            }
            ("fma.rn.f32" | "fma.rn.f64", [result, quotient, divisor, dividend])
                if quotients.contains(quotient) =>
            {
                text = LONG_DIVISION
                    .replace("TYPE", opcode.trim_start_matches("fma.rn."))
                    .replace("LABEL", &format!("$L__remainder{index}"))
                    .replace("RESULT", result)
                    .replace("DIVIDEND", dividend)
                    .replace("DIVISOR", divisor)
                    .replace("INEXACT", line.text.trim());
            }
            _ => {}
        }
        done.push(Line { text, place: line.place });
    }
    done
}
