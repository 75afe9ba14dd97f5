//! Under `first-kernel exec`, each call goes to a simulator in a process of its own.

use std::cell::Cell;
use std::env;
use std::io::{BufReader, BufWriter, Result, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::serve::{answer, is_in_callback};
use super::wire::{self, Ask, put_bytes, put_word, take_bytes, take_word};

const NOT_INITIALIZED: u32 = 3;
const NOT_PERMITTED: u32 = 800;
const ASKS: [Ask; 10] = {
    use Ask::*;
    [Return, Read, Write, Text, IsReadable, Allocate, Release, Call, Print, Stop]
};

static SERVER: OnceLock<Option<Mutex<Server>>> = OnceLock::new();
static THREADS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static THREAD: u64 = THREADS.fetch_add(1, Ordering::Relaxed);
    static SITE: Cell<u64> = const { Cell::new(0) };
}

unsafe extern "C" {
    safe fn atexit(handler: extern "C" fn()) -> i32;
}

struct Server {
    to: BufWriter<ChildStdin>,
    from: BufReader<ChildStdout>,
}

/// Says which line of a CUDA C++ program makes this thread's next calls.
#[unsafe(no_mangle)]
pub extern "C" fn firstKernelAt(site: u64) {
    SITE.set(site);
}

/// # Safety
/// The arguments must be what CUDA asks of this call.
pub unsafe fn call(name: &str, arguments: &[u64]) -> u32 {
    if is_in_callback() {
        return NOT_PERMITTED;
    }
    let Some(server) = SERVER.get_or_init(|| start().map(Mutex::new)) else {
        return NOT_INITIALIZED;
    };
    let mut server = server.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: as this function requires.
    unsafe {
        server.call(name, arguments).unwrap_or_else(|_| {
            eprintln!("error: the simulator has stopped. The computer may have run out of memory");
            answer(Ask::Stop, [2, 0], &[]);
            NOT_INITIALIZED
        })
    }
}

fn start() -> Option<Server> {
    let folder = env::var_os(wire::FOLDER_VARIABLE)?;
    // The simulator must find the real NVRTC, and not this library.
    let path = env::var_os(wire::PATH_VARIABLE).unwrap_or_default();
    let others = env::split_paths(&path).filter(|entry| entry.as_os_str() != folder);
    let mut command = Command::new(env::var_os(wire::SERVER_VARIABLE)?);
    command.arg(wire::SERVE).env(wire::PATH_VARIABLE, env::join_paths(others).ok()?);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
    atexit(at_exit);
    Some(Server {
        to: BufWriter::new(child.stdin.take()?),
        from: BufReader::new(child.stdout.take()?),
    })
}

extern "C" fn at_exit() {
    if let Some(Some(server)) = SERVER.get()
        && let Ok(mut server) = server.try_lock()
    {
        // SAFETY: this call has no arguments.
        let _ = unsafe { server.call(wire::EXIT, &[]) };
    }
}

impl Server {
    unsafe fn call(&mut self, name: &str, arguments: &[u64]) -> Result<u32> {
        put_bytes(&mut self.to, name.as_bytes())?;
        let thread = THREAD.try_with(|number| *number).unwrap_or_default();
        let site = SITE.try_with(Cell::get).unwrap_or_default();
        let heading = [thread, site, arguments.len() as u64];
        for &word in heading.iter().chain(arguments) {
            put_word(&mut self.to, word)?;
        }
        loop {
            self.to.flush()?;
            let ask = ASKS[take_word(&mut self.from)? as usize];
            let words = [take_word(&mut self.from)?, take_word(&mut self.from)?];
            let bytes = take_bytes(&mut self.from)?;
            if ask == Ask::Return {
                return Ok(words[0] as u32);
            }
            // SAFETY: the simulator uses only what the program has given it.
            let answer = unsafe { answer(ask, words, &bytes) };
            if ask.is_answered() {
                put_bytes(&mut self.to, &answer)?;
            }
        }
    }
}
