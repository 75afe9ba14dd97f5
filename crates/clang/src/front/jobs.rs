//! clang's two command lines. docs/live-compiler.md gives the reasons for the unusual flags.

use first_kernel_compilation::Request;

/// One run of clang.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// Its command line. It writes the IR to standard output.
    pub arguments: Vec<String>,
    /// The path and the text of each file that it may read.
    pub files: Vec<(String, String)>,
}

const EITHER: &str = "clang -cc1 -triple nvptx64-nvidia-cuda -emit-llvm -o -";

const DEVICE: &str = "-x cuda -fcuda-is-device -target-cpu sm_75 -target-feature +ptx80 \
    -std=c++17 -fno-threadsafe-statics -nostdsysteminc -nobuiltininc";

/// For kernels with no host code. The host's triple gives `long` and `size_t` their sizes.
const ALONE: &str = "-aux-triple x86_64-unknown-linux-gnu -fno-rtti -isystem /include \
    -include first_kernel/prelude.h";

/// Each keeps a mistake from turning into code that does something else.
const FAITHFUL: &str = "-relaxed-aliasing -no-enable-noundef-analysis -fno-finite-loops \
    -fno-strict-return -fno-delete-null-pointer-checks -ffp-contract=off -fno-jump-tables \
    -fno-strict-float-cast-overflow -debug-info-kind=standalone -discard-value-names";

/// What the checking build looks for.
const CHECKS: &str = "signed-integer-overflow,array-bounds,shift-exponent,return";

/// Where they differ, these follow NVRTC in what is an error.
const MESSAGES: &str = "-ferror-limit 100 -fno-diagnostics-fixit-info -Wuninitialized \
    -Wunused-variable -Wunused-but-set-variable -Werror=vla -Wno-c++11-narrowing -Wno-register \
    -Wno-writable-strings -Wno-format-security -Wno-pass-failed -Wno-main \
    -Wno-implicit-const-int-float-conversion \
    -fcaret-diagnostics-max-lines=1 -fshow-overloads=best";

/// Inline and unroll about as much as NVRTC, and leave each access on its own line.
const PASSES: [&str; 12] = [
    "-enable-pre=false",
    "-inline-threshold=20000",
    "-unroll-threshold=1200",
    "-unroll-allow-peeling=false",
    "-pick-merged-source-locations",
    "-simplifycfg-sink-common=false",
    "-simplifycfg-hoist-common=false",
    "-simplifycfg-hoist-cond-stores=false",
    "-simplifycfg-merge-cond-stores=false",
    "-disable-loop-idiom-all",
    "-replexitval=never",
    "-instcombine-code-sinking=false",
];

/// From C++ to IR that has been through no optimiser. The source is the first file.
pub fn front_end(files: Vec<(String, String)>, request: &Request) -> Job {
    let mut arguments = [for_the_device(request.optimise), words(&[ALONE, MESSAGES])].concat();
    arguments.extend(request.options.iter().filter_map(|option| about_a_macro(option)));
    arguments.push(files[0].0.clone());
    Job { arguments, files }
}

/// How every command line starts that takes C++ to the device's IR.
pub fn for_the_device(optimise: bool) -> Vec<String> {
    let checking = format!("-O0 -fsanitize={CHECKS} -fsanitize-trap={CHECKS}");
    let level = if optimise { "-O2 -disable-llvm-passes" } else { &checking };
    words(&[EITHER, DEVICE, FAITHFUL, level])
}

pub fn optimiser(ir: String) -> Job {
    let mut arguments = words(&[EITHER, "-x ir -O2 -funroll-loops -w /module.ll"]);
    for option in PASSES {
        arguments.extend(["-mllvm".into(), option.into()]);
    }
    Job { arguments, files: vec![("/module.ll".into(), ir)] }
}

/// clang's spelling of an option of NVRTC's. The others only tune NVRTC's code.
fn about_a_macro(option: &str) -> Option<String> {
    const SPELLINGS: [(&str, &str); 4] =
        [("--define-macro", "-D"), ("-D", "-D"), ("--undefine-macro", "-U"), ("-U", "-U")];
    SPELLINGS.iter().find_map(|(nvrtcs, clangs)| {
        let rest = option.strip_prefix(nvrtcs)?.trim_start_matches(['=', ' ']);
        (!rest.is_empty()).then(|| format!("{clangs}{rest}"))
    })
}

fn words(texts: &[&str]) -> Vec<String> {
    texts.iter().flat_map(|text| text.split(' ')).map(Into::into).collect()
}
