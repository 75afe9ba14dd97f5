//! Every simulated instruction, as a few lines of PTX from `%a`, `%b`, `%c`, `%e` to `%d`.
//!
//! Each name ends in its width (`%a32`) or in `p` for a predicate. `%global`, `%shared` and `%local`
//! are the addresses of 32 bytes that the thread has to itself.

#[derive(Clone)]
pub struct Case {
    pub code: String,
    /// The type of each operand's edge values, or `n` for small numbers such as shift counts.
    pub inputs: Vec<&'static str>,
    pub output: &'static str,
    pub tolerance: Option<Tolerance>,
}

/// Allows `relative * |expected| + absolute`, for first operands no larger than `domain`.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub relative: f64,
    pub absolute: f64,
    pub domain: f64,
}

const INTEGERS: [&str; 6] = ["s16", "u16", "s32", "u32", "s64", "u64"];
const BITS: [&str; 3] = ["b16", "b32", "b64"];
const FLOATS: [&str; 2] = ["f32", "f64"];
const ROUNDINGS: [&str; 4] = ["rn", "rz", "rm", "rp"];

#[derive(Default)]
pub struct Table(pub Vec<Case>);

pub fn all() -> Vec<Case> {
    let mut table = Table::default();
    table.integers();
    table.bits();
    table.floats();
    table.approximations();
    table.comparisons();
    table.conversions();
    table.memory();
    table.atomics();
    table.cooperation();
    table.control();
    table.0
}

/// These need compute capability 8.0.
pub fn reductions() -> Vec<Case> {
    let mut table = Table::default();
    for (names, types) in
        [(["add", "min", "max"], &["s32", "u32"][..]), (["and", "or", "xor"], &["b32"])]
    {
        for name in names {
            for &ty in types {
                table.code(format!("redux.sync.{name}.{ty} %d32, %b32, -1;"), ty, &[ty, ty]);
            }
        }
    }
    table.0
}

fn suffix(ty: &str) -> &str {
    match &ty[1..] {
        "" => "32",
        "8" => "16",
        "red" => "p",
        bits => bits,
    }
}

impl Table {
    pub fn code(
        &mut self,
        code: impl Into<String>,
        output: &'static str,
        inputs: &[&'static str],
    ) -> &mut Case {
        self.0.push_mut(Case { code: code.into(), inputs: inputs.into(), output, tolerance: None })
    }

    pub fn one(
        &mut self,
        opcode: impl AsRef<str>,
        output: &'static str,
        inputs: &[&'static str],
    ) -> &mut Case {
        let operands: String = inputs
            .iter()
            .zip(["a", "b", "c", "e"])
            .map(|(ty, name)| format!(", %{name}{}", suffix(ty)))
            .collect();
        self.code(format!("{} %d{}{operands};", opcode.as_ref(), suffix(output)), output, inputs)
    }

    fn integers(&mut self) {
        for ty in INTEGERS {
            for name in ["add", "sub", "mul.lo", "mul.hi", "min", "max"] {
                self.one(format!("{name}.{ty}"), ty, &[ty, ty]);
            }
            // PTX leaves the result of a division by zero open.
            let w = suffix(ty);
            for name in ["div", "rem"] {
                self.code(
                    format!("setp.ne.{ty} %dp, %b{w}, 0; @%dp {name}.{ty} %d{w}, %a{w}, %b{w};"),
                    ty,
                    &[ty, ty],
                );
            }
            for name in ["mad.lo", "mad.hi", "sad"] {
                self.one(format!("{name}.{ty}"), ty, &[ty, ty, ty]);
            }
            if ty.starts_with('s') {
                self.one(format!("abs.{ty}"), ty, &[ty]);
                self.one(format!("neg.{ty}"), ty, &[ty]);
            }
        }
        for (ty, wide) in INTEGERS.into_iter().zip(&INTEGERS[2..]) {
            self.one(format!("mul.wide.{ty}"), wide, &[ty, ty]);
            self.one(format!("mad.wide.{ty}"), wide, &[ty, ty, wide]);
        }
        for ty in ["s32", "u32"] {
            for half in ["lo", "hi"] {
                self.one(format!("mul24.{half}.{ty}"), ty, &[ty, ty]);
                self.one(format!("mad24.{half}.{ty}"), ty, &[ty, ty, ty]);
            }
            for name in ["dp4a.s32", "dp4a.u32", "dp2a.lo.s32", "dp2a.hi.u32"] {
                self.one(format!("{name}.{ty}"), ty, &[ty, ty, ty]);
            }
        }
        self.one("add.sat.s32", "s32", &["s32"; 2]);
        self.one("sub.sat.s32", "s32", &["s32"; 2]);
        for ty in ["u32", "s32", "u64"] {
            let chains = [
                "add.cc.T %dW, %aW, %bW; addc.cc.T %dW, %dW, %cW; addc.T %dW, %dW, %aW;",
                "sub.cc.T %dW, %aW, %bW; subc.cc.T %dW, %dW, %cW; subc.T %dW, %dW, %aW;",
                "mad.lo.cc.T %dW, %aW, %bW, %cW; madc.hi.cc.T %dW, %aW, %bW, %dW; madc.lo.T %dW, %aW, %cW, %dW;",
            ];
            for chain in chains {
                self.code(chain.replace('T', ty).replace('W', suffix(ty)), ty, &[ty; 3]);
            }
        }
    }

    fn bits(&mut self) {
        for ty in BITS.into_iter().chain(["pred"]) {
            for name in ["and", "or", "xor"] {
                self.one(format!("{name}.{ty}"), ty, &[ty, ty]);
            }
            self.one(format!("not.{ty}"), ty, &[ty]);
            self.one(format!("mov.{ty}"), ty, &[ty]);
        }
        for ty in BITS {
            self.one(format!("cnot.{ty}"), ty, &[ty]);
            self.one(format!("shl.{ty}"), ty, &[ty, "n"]);
            self.one(format!("selp.{ty}"), ty, &[ty, ty, "pred"]);
        }
        for ty in INTEGERS {
            self.one(format!("shr.{ty}"), ty, &[ty, "n"]);
        }
        // PTX restricts a field's start and length to 0..=255.
        let in_range = "and.b32 %b32, %b32, 255; and.b32 %c32, %c32, 255;";
        for ty in ["b32", "b64"] {
            self.one(format!("popc.{ty}"), "u32", &[ty]);
            self.one(format!("clz.{ty}"), "u32", &[ty]);
            self.one(format!("brev.{ty}"), ty, &[ty]);
            self.code(
                format!("{in_range} bfi.{ty} %dW, %aW, %eW, %b32, %c32;").replace('W', suffix(ty)),
                ty,
                &[ty, "n", "n", ty],
            );
        }
        for &ty in &INTEGERS[2..] {
            self.one(format!("bfind.{ty}"), "u32", &[ty]);
            self.one(format!("bfind.shiftamt.{ty}"), "u32", &[ty]);
            self.code(
                format!("{in_range} bfe.{ty} %dW, %aW, %b32, %c32;").replace('W', suffix(ty)),
                ty,
                &[ty, "n", "n"],
            );
        }
        for mode in ["clamp", "wrap"] {
            self.one(format!("bmsk.{mode}.b32"), "b32", &["n", "n"]);
            self.one(format!("szext.{mode}.s32"), "s32", &["s32", "n"]);
            self.one(format!("szext.{mode}.u32"), "u32", &["u32", "n"]);
        }
        for mode in ["l.wrap", "l.clamp", "r.wrap", "r.clamp"] {
            self.one(format!("shf.{mode}.b32"), "b32", &["b32", "b32", "n"]);
        }
        self.one("prmt.b32", "b32", &["b32"; 3]);
        self.code(
            "and.b32 %b32, %b32, 31; rem.s32 %c32, %c32, 9; fns.b32 %d32, %a32, %b32, %c32;",
            "b32",
            &["b32", "n", "s32"],
        );
        self.code("mov.b64 %d64, {%a32, %b32};", "b64", &["b32"; 2]);
        self.code("mov.b64 %d64, {%a16, %b16, %c16, %e16};", "b64", &["b16"; 4]);
        self.code("mov.b64 {%b32, %c32}, %a64; mov.b32 {%b16, %d16}, %c32;", "b16", &["b64"]);
    }

    fn floats(&mut self) {
        for (ty, flush) in [("f32", ""), ("f32", ".ftz"), ("f64", "")] {
            for rounding in ROUNDINGS {
                for (name, count) in [
                    ("add", 2),
                    ("sub", 2),
                    ("mul", 2),
                    ("div", 2),
                    ("fma", 3),
                    ("mad", 3),
                    ("rcp", 1),
                    ("sqrt", 1),
                ] {
                    self.one(format!("{name}.{rounding}{flush}.{ty}"), ty, &vec![ty; count]);
                }
            }
            for (name, count) in
                [("add", 2), ("sub", 2), ("mul", 2), ("min", 2), ("max", 2), ("abs", 1), ("neg", 1)]
            {
                self.one(format!("{name}{flush}.{ty}"), ty, &vec![ty; count]);
            }
        }
        for (name, count) in [("add", 2), ("sub", 2), ("mul", 2), ("fma.rn", 3)] {
            self.one(format!("{name}.sat.f32"), "f32", &vec!["f32"; count]);
        }
        for ty in FLOATS {
            self.one(format!("copysign.{ty}"), ty, &[ty, ty]);
            for test in ["finite", "infinite", "number", "notanumber", "normal", "subnormal"] {
                self.one(format!("testp.{test}.{ty}"), "pred", &[ty]);
            }
        }
    }

    /// The tolerances are in docs/simulator.md.
    fn approximations(&mut self) {
        let relative =
            |power| Tolerance { relative: 2f64.powi(power), absolute: 0.0, domain: f64::INFINITY };
        let circular =
            Tolerance { absolute: 2f64.powi(-20), relative: 0.0, domain: std::f64::consts::PI };
        let singles = [
            ("rcp.approx", 1, relative(-22)),
            ("sqrt.approx", 1, relative(-22)),
            ("rsqrt.approx", 1, relative(-22)),
            ("ex2.approx", 1, relative(-21)),
            ("lg2.approx", 1, Tolerance { absolute: 2f64.powi(-22), ..relative(-21) }),
            ("sin.approx", 1, circular),
            ("cos.approx", 1, circular),
            ("div.approx", 2, relative(-21)),
            ("div.full", 2, relative(-21)),
        ];
        for (name, count, tolerance) in singles {
            for flush in ["", ".ftz"] {
                self.one(format!("{name}{flush}.f32"), "f32", &vec!["f32"; count]).tolerance =
                    Some(tolerance);
            }
        }
        self.one("tanh.approx.f32", "f32", &["f32"]).tolerance = Some(relative(-10));
        self.one("rsqrt.approx.f64", "f64", &["f64"]).tolerance = Some(relative(-50));
        for name in ["rcp", "rsqrt"] {
            self.one(format!("{name}.approx.ftz.f64"), "f64", &["f64"]).tolerance =
                Some(relative(-19));
        }
    }

    fn comparisons(&mut self) {
        let ordered = ["eq", "ne", "lt", "le", "gt", "ge"];
        for ty in INTEGERS {
            for test in ordered
                .iter()
                .chain(["lo", "ls", "hi", "hs"].iter().filter(|_| ty.starts_with('u')))
            {
                self.one(format!("setp.{test}.{ty}"), "pred", &[ty, ty]);
            }
        }
        for (ty, flush) in [("f32", ""), ("f32", ".ftz"), ("f64", "")] {
            for test in
                ordered.iter().chain(&["equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"])
            {
                self.one(format!("setp.{test}{flush}.{ty}"), "pred", &[ty, ty]);
            }
        }
        for logic in ["and", "or", "xor"] {
            self.one(format!("setp.lt.{logic}.s32"), "pred", &["s32", "s32", "pred"]);
            self.code(
                format!("setp.lt.{logic}.s32 %ap|%dp, %a32, %b32, !%cp;"),
                "pred",
                &["s32", "s32", "pred"],
            );
        }
        self.one("set.lt.u32.f32", "u32", &["f32"; 2]);
        self.one("set.ge.f32.s64", "f32", &["s64"; 2]);
    }

    fn conversions(&mut self) {
        let integers = || INTEGERS.into_iter().chain(["s8", "u8"]);
        for to in integers() {
            for from in integers() {
                self.one(format!("cvt.{to}.{from}"), to, &[from]);
            }
            for from in ["s64", "u64"].into_iter().filter(|&from| from != to) {
                self.one(format!("cvt.sat.{to}.{from}"), to, &[from]);
            }
        }
        for rounding in ROUNDINGS {
            for float in FLOATS {
                for integer in integers() {
                    self.one(format!("cvt.{rounding}.{float}.{integer}"), float, &[integer]);
                    self.one(format!("cvt.{rounding}i.{integer}.{float}"), integer, &[float]);
                }
                self.one(format!("cvt.{rounding}i.{float}.{float}"), float, &[float]);
            }
            self.one(format!("cvt.{rounding}i.ftz.s32.f32"), "s32", &["f32"]);
            self.one(format!("cvt.{rounding}i.ftz.f32.f32"), "f32", &["f32"]);
            self.one(format!("cvt.{rounding}.f32.f64"), "f32", &["f64"]);
            self.one(format!("cvt.{rounding}.ftz.f32.f64"), "f32", &["f64"]);
        }
        self.one("cvt.f64.f32", "f64", &["f32"]);
        self.one("cvt.ftz.f64.f32", "f64", &["f32"]);
        for ty in FLOATS {
            self.one(format!("cvt.sat.{ty}.{ty}"), ty, &[ty]);
        }
    }

    fn memory(&mut self) {
        for space in ["global", "shared", "local"] {
            let fill = format!("st.{space}.v2.b64 [%{space}], {{%a64, %b64}};");
            for ty in ["s8", "u8"].into_iter().chain(INTEGERS) {
                self.code(
                    format!("{fill} ld.{space}.{ty} %d64, [%{space}+8];"),
                    "b64",
                    &["b64"; 2],
                );
                self.code(format!("{fill} st.{space}.{ty} [%{space}+8], %a64; ld.{space}.b64 %d64, [%{space}+8];"), "b64", &["b64"; 2]);
            }
            self.code(
                format!("{fill} ld.{space}.v4.f32 {{%a32, %b32, %d32, %c32}}, [%{space}];"),
                "b32",
                &["b64"; 2],
            );
            let generic = format!("cvta.{space}.u64 %c64, %{space};");
            self.code(
                format!("{fill} {generic} ld.volatile.b64 %d64, [%c64+8];"),
                "b64",
                &["b64"; 2],
            );
            self.code(
                format!(
                    "{fill} {generic} cvta.to.{space}.u64 %c64, %c64; ld.{space}.b64 %d64, [%c64];"
                ),
                "b64",
                &["b64"; 2],
            );
            for other in ["global", "shared", "local"] {
                self.code(format!("{generic} isspacep.{other} %dp, %c64;"), "pred", &[]);
            }
        }
        self.code("ld.const.b32 %d32, [table+4];", "b32", &[]);
        self.code("ldu.global.b32 %d32, [variable];", "b32", &[]);
        self.code("st.release.gpu.b32 [%global], %a32; membar.gl; fence.sc.cta; ld.acquire.gpu.b32 %d32, [%global];", "b32", &["b32"]);
    }

    fn atomics(&mut self) {
        let kinds: [(&[&str], &[&str]); 4] = [
            (&["add"], &["u32", "s32", "u64", "f32", "f64"]),
            (&["min", "max"], &INTEGERS[2..]),
            (&["inc", "dec"], &["u32"]),
            (&["and", "or", "xor", "exch", "cas"], &["b32", "b64"]),
        ];
        for space in ["global", "shared"] {
            for (name, ty) in kinds.iter().flat_map(|(names, types)| {
                names.iter().flat_map(|name| types.iter().map(move |&ty| (name, ty)))
            }) {
                let (start, read) = (
                    format!("st.{space}.{ty} [%{space}], %aW;"),
                    format!("ld.{space}.{ty} %dW, [%{space}];"),
                );
                let swap = if *name == "cas" { ", %cW" } else { "" };
                let atom = format!("atom.{space}.{name}.{ty} %dW, [%{space}], %bW{swap};");
                let mut codes = vec![format!("{start} {atom}"), format!("{start} {atom} {read}")];
                codes.extend(
                    (!["exch", "cas"].contains(name)).then(|| {
                        format!("{start} red.{space}.{name}.{ty} [%{space}], %bW; {read}")
                    }),
                );
                for code in codes {
                    self.code(
                        code.replace('W', suffix(ty)),
                        ty,
                        &vec![ty; 2 + usize::from(*name == "cas")],
                    );
                }
            }
        }
    }

    fn cooperation(&mut self) {
        for mode in ["up", "down", "bfly", "idx"] {
            for width in [32, 8, 1] {
                let bounds = (32 - width) << 8 | if mode == "up" { 0 } else { 31 };
                for output in ["b32", "pred"] {
                    let code = format!(
                        "shfl.sync.{mode}.b32 %d32|%dp, %b32, %a32, {bounds}, -1; /* {output} */"
                    );
                    self.code(code, output, &["n", "b32"]);
                }
            }
        }
        // The first operand changes once every 32 cases or so, so some warps agree and some do not.
        let test = "setp.lt.s32 %ap, %a32, 2;";
        for vote in ["all", "any", "uni"] {
            self.code(
                format!("{test} vote.sync.{vote}.pred %dp, !%ap, -1;"),
                "pred",
                &["s32", "s32"],
            );
        }
        self.code(format!("{test} vote.sync.ballot.b32 %d32, %ap, -1;"), "b32", &["s32"]);
        self.code(format!("{test} vote.sync.ballot.b32 %b32, %ap, -1; @%ap vote.sync.ballot.b32 %d32, %bp, %b32;"), "b32", &["s32", "pred"]);
        for ty in ["b32", "b64"] {
            self.code(format!("match.any.sync.{ty} %d32, %a{}, -1;", suffix(ty)), "b32", &[ty, ty]);
            self.code(
                format!("match.all.sync.{ty} %d32|%dp, %a{}, -1;", suffix(ty)),
                "b32",
                &[ty, ty],
            );
        }
        self.code(format!("{test} bar.red.popc.u32 %d32, 0, %ap;"), "u32", &["s32", "s32"]);
        for logic in ["and", "or"] {
            self.code(format!("{test} bar.red.{logic}.pred %dp, 0, %ap;"), "pred", &["s32", "s32"]);
        }
        for (barrier, distance) in
            [("bar.sync 0", 1024), ("barrier.sync 1", 1024), ("bar.warp.sync -1", 32)]
        {
            let code = format!(
                "st.shared.b32 [%shared], %a32; {barrier}; xor.b64 %c64, %mine, {distance}; add.u64 %c64, %c64, %all; ld.shared.b32 %d32, [%c64];"
            );
            self.code(code, "b32", &["b32"]);
        }
        self.code("bar.warp.sync -1; activemask.b32 %d32;", "b32", &[]);
        for register in [
            "laneid",
            "lanemask_lt",
            "lanemask_le",
            "lanemask_eq",
            "lanemask_ge",
            "lanemask_gt",
            "dynamic_smem_size",
            "tid.y",
            "ntid.z",
            "nctaid.x",
        ] {
            self.code(format!("mov.u32 %d32, %{register};"), "u32", &[]);
        }
    }

    fn control(&mut self) {
        self.code("and.b32 %b32, %b32, 15; $again: add.s32 %d32, %d32, %a32; sub.s32 %b32, %b32, 1; setp.ge.s32 %ap, %b32, 0; @%ap bra $again;", "s32", &["s32", "n"]);
        self.code("and.b32 %b32, %b32, 1; $list: .branchtargets $one, $two; brx.idx %b32, $list; $one: mov.b32 %d32, 7; $two: add.s32 %d32, %d32, %a32;", "s32", &["s32", "n"]);
        self.code("{ .param .b32 in; .param .b32 out; st.param.b32 [in], %a32; call (out), triple, (in); ld.param.b32 %d32, [out]; }", "s32", &["s32"]);
        self.code(
            "@%bp exit; @%cp ret; nanosleep.u32 1; mov.b32 %d32, %a32;",
            "b32",
            &["b32", "pred", "pred"],
        );
        self.code("setp.ne.b32 %ap, %a32, %a32; @%ap trap;", "b32", &["b32"]);
    }
}
