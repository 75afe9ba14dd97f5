//! The program that calls the driver. It is this process, or under `first-kernel exec` another one.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{self, BufReader, BufWriter, Stdin, Stdout, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::runtime::Line;
use super::serve;
use super::wire::{Ask, put_bytes, put_word, take_bytes, take_word};

static PIPES: OnceLock<Mutex<Pipes>> = OnceLock::new();

thread_local!(static ORIGIN: RefCell<Origin> = RefCell::new(Origin::of_this_thread()));

struct Pipes {
    from: BufReader<Stdin>,
    to: BufWriter<Stdout>,
}

/// Where a call comes from.
#[derive(Clone, Default)]
pub struct Origin {
    pub thread: u64,
    pub thread_name: Option<Arc<str>>,
    /// Only a CUDA C++ program says.
    pub line: Option<Arc<Line>>,
}

/// A call from another process.
pub struct Call {
    pub name: String,
    pub thread: u64,
    pub site: u64,
    pub arguments: Vec<u64>,
}

impl Origin {
    fn of_this_thread() -> Self {
        static THREADS: AtomicU64 = AtomicU64::new(1);
        let thread = THREADS.fetch_add(1, Ordering::Relaxed);
        Self { thread, thread_name: std::thread::current().name().map(Into::into), line: None }
    }
}

/// That of the current call. A thread that is ending has lost its own.
pub fn origin() -> Origin {
    ORIGIN.try_with(|origin| origin.borrow().clone()).unwrap_or_default()
}

pub fn set_origin(origin: Origin) {
    ORIGIN.set(origin);
}

pub fn is_remote() -> bool {
    PIPES.get().is_some()
}

fn lock(pipes: &Mutex<Pipes>) -> MutexGuard<'_, Pipes> {
    pipes.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A broken pipe means that the program has ended, and there is nothing left to do.
fn or_exit<T>(result: io::Result<T>) -> T {
    result.unwrap_or_else(|_| std::process::exit(0))
}

/// From now on, the program is at the other end of standard input and output.
pub fn next_call() -> Call {
    let connect = || Pipes { from: BufReader::new(io::stdin()), to: BufWriter::new(io::stdout()) };
    or_exit(lock(PIPES.get_or_init(|| Mutex::new(connect()))).next_call())
}

impl Pipes {
    fn next_call(&mut self) -> io::Result<Call> {
        self.to.flush()?;
        let name = String::from_utf8_lossy(&take_bytes(&mut self.from)?).into();
        let mut word = || take_word(&mut self.from);
        let (thread, site) = (word()?, word()?);
        let arguments = (0..word()?).map(|_| word()).collect::<io::Result<_>>()?;
        Ok(Call { name, thread, site, arguments })
    }

    fn ask(&mut self, ask: Ask, [first, second]: [u64; 2], bytes: &[u8]) -> io::Result<Vec<u8>> {
        for word in [ask as u64, first, second] {
            put_word(&mut self.to, word)?;
        }
        put_bytes(&mut self.to, bytes)?;
        if !ask.is_answered() {
            return Ok(Vec::new());
        }
        self.to.flush()?;
        take_bytes(&mut self.from)
    }
}

/// # Safety
/// The addresses must come from the program, or from [`allocate`], with their lengths.
pub unsafe fn ask<'a>(ask: Ask, words: [u64; 2], bytes: &[u8]) -> Cow<'a, [u8]> {
    match PIPES.get() {
        Some(pipes) => or_exit(lock(pipes).ask(ask, words, bytes)).into(),
        // SAFETY: as this function requires.
        None => unsafe { serve::answer(ask, words, bytes) },
    }
}

/// For what follows no address.
fn ask_safely(what: Ask, word: u64, bytes: &[u8]) -> Option<u64> {
    // SAFETY: the callers below ask for nothing that needs a promise.
    as_word(&unsafe { ask(what, [word, 0], bytes) })
}

pub fn as_word(bytes: &[u8]) -> Option<u64> {
    bytes.try_into().ok().map(u64::from_ne_bytes)
}

pub fn is_readable(address: u64) -> bool {
    ask_safely(Ask::IsReadable, address, &[]) == Some(1)
}

/// Zeroed memory in the program.
pub fn allocate(len: usize) -> Option<u64> {
    ask_safely(Ask::Allocate, len as u64, &[]).filter(|&address| address != 0)
}

pub fn print(bytes: &[u8]) {
    if !bytes.is_empty() {
        ask_safely(Ask::Print, 0, bytes);
    }
}

pub fn finish_call(code: u32) {
    ask_safely(Ask::Return, code.into(), &[]);
}

/// Ends the program at once.
pub fn stop(code: u8) -> ! {
    ask_safely(Ask::Stop, code.into(), &[]);
    std::process::exit(0)
}

/// A copy of a C string in the program's memory, which is never freed.
pub fn keep(text: &str) -> Option<u64> {
    static KEPT: Mutex<Vec<(String, u64)>> = Mutex::new(Vec::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, address)) = kept.iter().find(|(known, _)| known == text) {
        return Some(*address);
    }
    let address = allocate(text.len() + 1)?;
    // SAFETY: that has room for the text.
    unsafe { ask(Ask::Write, [address, 0], text.as_bytes()) };
    kept.push((text.into(), address));
    Some(address)
}
