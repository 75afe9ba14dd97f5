//! The two sides of `first-kernel exec`: a program's environment, and the simulator that serves it.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use super::entry::{self, device};
pub use super::nvrtc::{Built, Compiler, Source};
use super::process::{self, Origin};
use super::stand_in::LIBRARY;
pub use super::verdict::{Verdict, notes_in};
pub use super::wire::SERVE;
use super::wire::{EXIT, FOLDER_VARIABLE, PATH_VARIABLE, SERVER_VARIABLE};

/// The names that programs ask for. Windows looks for `nvcuda.dll` in its own folder first, but
/// cudarc asks for `cuda.dll` before that.
const NAMES: &[&str] = if cfg!(windows) {
    &["cuda.dll", "nvcuda.dll", "nvrtc.dll"]
} else if cfg!(target_os = "macos") {
    &["libcuda.dylib", "libnvrtc.dylib"]
} else {
    &["libcuda.so", "libcuda.so.1", "libnvrtc.so", "libnvrtc.so.12", "libnvrtc.so.13"]
};

/// Makes the simulator the driver and the NVRTC of `command`, and of whatever that starts.
/// `folder` is a private one. This program, started with [`SERVE`], must call [`serve`].
///
/// # Errors
/// If the folder cannot be written to, or cannot be on a search path.
pub fn prepare(command: &mut Command, folder: &Path) -> io::Result<()> {
    let first = folder.join(NAMES[0]);
    fs::write(&first, LIBRARY)?;
    for name in &NAMES[1..] {
        // The loader takes links to one file for one library.
        fs::hard_link(&first, folder.join(name))?;
    }
    let others = env::var_os(PATH_VARIABLE).unwrap_or_default();
    // An empty entry would mean the current folder.
    let others = env::split_paths(&others).filter(|entry| !entry.as_os_str().is_empty());
    let path = env::join_paths([folder.into()].into_iter().chain(others));
    command.env(PATH_VARIABLE, path.map_err(io::Error::other)?);
    command.env(FOLDER_VARIABLE, folder).env(SERVER_VARIABLE, env::current_exe()?);
    Ok(())
}

/// Answers the calls that come on standard input, until the program that started this one ends.
pub fn serve(compiler: impl Compiler + 'static) -> ! {
    device().compilations.compiler = Some(Box::new(compiler));
    #[cfg(unix)]
    std::thread::spawn(exit_with_the_program);
    loop {
        let call = process::next_call();
        if call.name == EXIT {
            // It keeps the origin of the last call: on Windows, the thread's own data is gone by now.
            device().finish_program();
            process::finish_call(0);
        } else {
            let line = device().runtime.line_at(call.site);
            process::set_origin(Origin { thread: call.thread, thread_name: None, line });
            // SAFETY: the stand-in library passes on the arguments of the function of this name.
            process::finish_call(unsafe { entry::call_by_name(&call.name, &call.arguments) });
        }
    }
}

/// During a long launch, nothing else would notice that the program has been killed.
#[cfg(unix)]
fn exit_with_the_program() {
    use std::os::unix::process::parent_id;
    let program = parent_id();
    while parent_id() == program {
        std::thread::sleep(std::time::Duration::from_millis(200));
    }
    std::process::exit(0);
}
