//! Loads the embedded library under the name that cudarc tries first.

use std::io;
use std::sync::{Mutex, PoisonError};

use libloading::Library;

use super::entry::{self, Table};

pub const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/stand_in.bin"));
const REGISTER: &[u8] = b"firstKernelRegister";

/// Makes the simulator this process's CUDA driver, for good. Calling it again does nothing.
///
/// It must come before cudarc's first driver call, since cudarc keeps the first library it finds.
///
/// # Errors
/// If the system refuses to load the stand-in library.
pub fn install() -> io::Result<()> {
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _turn = INSTALLING.lock().unwrap_or_else(PoisonError::into_inner);
    if is_installed() {
        return Ok(());
    }
    if LIBRARY.is_empty() {
        return Err(io::Error::other("the simulator was built without a linker for this system"));
    }
    let library = load()?;
    // SAFETY: the library is ours, and both sides build `Table` from one list.
    unsafe {
        library.get::<extern "C" fn(&'static Table)>(REGISTER).map_err(io::Error::other)?(
            &entry::TABLE,
        );
        libc::atexit(entry::at_exit);
    }
    std::mem::forget(library);
    if cfg!(unoptimised) {
        super::tell(
            "note: the simulator was built without optimisation, and is about 30 times slower so. Add to Cargo.toml:\n\
             [profile.dev.package.first-kernel-sim]\nopt-level = 2",
        );
    }
    Ok(())
}

/// Whether the simulator is this process's CUDA driver.
pub fn is_installed() -> bool {
    // SAFETY: the symbol is only looked for.
    already_loaded().is_some_and(|library| unsafe { library.get::<*const ()>(REGISTER) }.is_ok())
}

/// The bytes at a simulated device address, and whether each of them has been written.
/// Unlike a download, this is never a finding. `None` if they are not in a live simulated buffer.
#[doc(hidden)]
pub fn peek(address: u64, len: usize) -> Option<(Vec<u8>, Vec<bool>)> {
    type Peek = unsafe extern "C" fn(*mut u8, u64, usize, *mut bool) -> u32;
    let (mut bytes, mut is_written) = (vec![0; len], vec![false; len]);
    // SAFETY: this is the function's type in the list of calls, and both vectors have room for `len`.
    let code = unsafe {
        already_loaded()?.get::<Peek>(b"firstKernelPeek").ok()?(
            bytes.as_mut_ptr(),
            address,
            len,
            is_written.as_mut_ptr(),
        )
    };
    (code == 0).then_some((bytes, is_written))
}

/// Tells the simulator, if it is the driver, which arguments of this thread's next launch are views,
/// and of how many bytes.
#[doc(hidden)]
pub fn declare_views(bytes: &[Option<usize>]) {
    type Declare = unsafe extern "C" fn(*const usize, usize) -> u32;
    let Some(library) = already_loaded() else { return };
    let lengths: Vec<usize> = bytes.iter().map(|len| len.unwrap_or(usize::MAX)).collect();
    // SAFETY: this is the function's type in the list of calls, and it reads only the vector.
    unsafe {
        if let Ok(declare) = library.get::<Declare>(b"firstKernelViews") {
            declare(lengths.as_ptr(), lengths.len());
        }
    }
}

#[cfg(unix)]
fn already_loaded() -> Option<Library> {
    let name = libloading::library_filename("cuda");
    // SAFETY: with `RTLD_NOLOAD`, no code is loaded or run.
    unsafe { libloading::os::unix::Library::open(Some(&name), libc::RTLD_NOLOAD | libc::RTLD_LAZY) }
        .ok()
        .map(Into::into)
}

#[cfg(windows)]
fn already_loaded() -> Option<Library> {
    libloading::os::windows::Library::open_already_loaded("cuda.dll").ok().map(Into::into)
}

/// From memory: no file exists that another user, or another run, could change.
#[cfg(target_os = "linux")]
fn load() -> io::Result<Library> {
    use std::io::Write;
    use std::os::fd::{FromRawFd, IntoRawFd};

    // SAFETY: the name is a C string.
    let descriptor =
        unsafe { libc::memfd_create(c"first-kernel-driver".as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, and nothing else owns it.
    let mut file = unsafe { std::fs::File::from_raw_fd(descriptor) };
    file.write_all(LIBRARY)?;
    // It stays open: the loader would mistake the next file with this number for the same library.
    open(format!("/proc/self/fd/{}", file.into_raw_fd()).as_ref())
}

/// From a new folder that only this user can enter.
#[cfg(not(target_os = "linux"))]
fn load() -> io::Result<Library> {
    #[cfg(unix)]
    let folder = tempfile::Builder::new()
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .tempdir()?;
    #[cfg(windows)]
    let folder = tempfile::tempdir_in(private_folder()?)?;
    let path = folder.path().join(libloading::library_filename("cuda"));
    std::fs::write(&path, LIBRARY)?;
    open(&path)
}

/// `%TEMP%` may be shared between users; `%LOCALAPPDATA%` is not.
#[cfg(windows)]
fn private_folder() -> io::Result<std::path::PathBuf> {
    let base = std::env::var_os("LOCALAPPDATA")
        .ok_or_else(|| io::Error::other("LOCALAPPDATA is not set"))?;
    let folder = std::path::Path::new(&base).join("first-kernel-driver");
    std::fs::create_dir_all(&folder)?;
    // Windows cannot delete a loaded library, so each run clears away those of earlier runs.
    for entry in std::fs::read_dir(&folder)?.flatten() {
        let age = entry
            .metadata()
            .and_then(|data| data.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age.as_secs() > 600) {
            let _ = std::fs::remove_dir_all(entry.path());
        }
    }
    Ok(folder)
}

fn open(path: &std::path::Path) -> io::Result<Library> {
    // SAFETY: the file holds the embedded library, which runs nothing when it is loaded.
    unsafe { Library::new(path) }.map_err(io::Error::other)
}
