//! Takes the place of zig.exe under Wine 8, which lacks file operations that `zig c++` needs.
//! That command goes to zig for Linux, which links for Windows. `zig clang` goes to the real zig.exe.

use std::process::{Command, exit};
use std::{env, fs, io, thread, time};

fn main() -> io::Result<()> {
    let arguments = Vec::from_iter(env::args().skip(1));
    if arguments[0] != "c++" {
        let real = env::current_exe()?.with_file_name("real-zig.exe");
        exit(Command::new(real).args(arguments).status()?.code().unwrap_or(1));
    }
    let script = env::temp_dir().join(format!("zig-{}", std::process::id()));
    let [log, code] = ["log", "code"].map(|ending| script.with_extension(ending));
    let _ = fs::remove_file(&code);
    let words = Vec::from_iter(arguments.iter().map(|argument| for_the_shell(argument)));
    let [script_there, log_there, code_there] =
        [&script, &log, &code].map(|path| for_the_shell(&path.to_string_lossy()));
    let run = format!("\"$LINUX_ZIG\" {} 2> {log_there}; echo $? > {code_there}", words.join(" "));
    fs::write(
        &script,
        format!(
            "cd /; export ZIG_GLOBAL_CACHE_DIR=\"$LINUX_ZIG_CACHE\" ZIG_LOCAL_CACHE_DIR=\"$LINUX_ZIG_CACHE\"; {run}"
        ),
    )?;
    // Wine starts a Linux program, but cannot wait for it.
    let _ = Command::new("Z:\\bin\\sh").arg(script_there.trim_matches('\'')).spawn();
    for _ in 0..6000 {
        if let Ok(Ok(code)) = fs::read_to_string(&code).map(|text| text.trim().parse()) {
            eprint!("{}", fs::read_to_string(&log)?);
            exit(code);
        }
        thread::sleep(time::Duration::from_millis(100));
    }
    Err(io::Error::other("zig for Linux did not end"))
}

fn for_the_shell(argument: &str) -> String {
    let drive_c = format!("{}/drive_c", env!("WINEPREFIX"));
    let path = argument.replace('\\', "/").replace("Z:", "").replace("C:", &drive_c);
    format!("'{}'", path.replace('\'', "'\\''"))
}
