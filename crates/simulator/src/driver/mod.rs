//! The second door: the CUDA driver's C API, so that a program which uses cudarc runs unchanged.
//!
//! All of the crate's `unsafe` is in here. Findings go to standard error, and the next call that
//! waits returns an error, as it does after a fault on a GPU.

mod allocation;
mod attributes;
mod budget;
mod checking;
mod clock;
mod code;
mod context;
mod copies;
mod entry;
mod events;
#[doc(hidden)]
pub mod exec;
mod fault;
mod footprint;
mod graphs;
mod history;
mod host_function;
mod journal;
mod mirror;
mod modules;
mod nvrtc;
mod occupancy;
mod pace;
mod perform;
mod pointers;
mod process;
mod profiles;
mod queue;
mod readable;
mod rows;
mod runtime;
mod serve;
mod stand_in;
mod streams;
mod transfer;
mod verdict;
mod wire;
mod work;
mod writers;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Display;
use std::io::Write;

pub use budget::{budget_from_environment, how_to_raise_budget};
pub use entry::{profiles_during, take_journal, writer_of};
pub use journal::{Call, Journal};
pub use profiles::{PROFILE_VARIABLE, is_profile_asked_for};
pub use stand_in::{declare_views, install, is_installed, peek};

use crate::memory::Memory;
use code::Code;

/// The name that the simulated device gives itself.
pub const DEVICE_NAME: &str = "First Kernel simulator";

const MOST_WARNINGS: usize = 10;

type Status<T = ()> = Result<T, Code>;

/// The whole simulated device. One lock guards it, so host threads take turns.
#[derive(Default)]
struct Device {
    is_initialised: bool,
    budget: u64,
    fault: Option<fault::Fault>,
    /// The warnings and notes already printed. A loop of launches would repeat each one.
    said: Vec<String>,
    /// For each host thread, the bytes of those arguments of its next launch that are views.
    next_views: Vec<(u64, Vec<Option<usize>>)>,
    /// The bytes that queued uploads hold a copy of.
    held_for_uploads: usize,
    last_handle: usize,
    contexts: context::Contexts,
    memory: Memory,
    /// Allocations whose free is queued.
    dying: HashSet<u64>,
    streams: streams::Streams,
    history: history::History,
    profiles: profiles::Profiles,
    repeats: checking::Repeats,
    pace: pace::Pace,
    writers: writers::Writers,
    runtime: runtime::Runtime,
    compilations: nvrtc::Compilations,
    events: HashMap<usize, events::Event>,
    modules: BTreeMap<usize, std::sync::Arc<crate::instance::Instance>>,
    functions: BTreeMap<usize, modules::Function>,
    captures: BTreeMap<usize, graphs::Capture>,
    graphs: BTreeMap<usize, std::sync::Arc<graphs::Graph>>,
}

impl Device {
    /// Handles are never reused, and never collide with CUDA's reserved 0, 1 and 2.
    fn new_handle(&mut self) -> usize {
        self.last_handle += 16;
        self.last_handle
    }

    pub fn refuse_call(&mut self, symbol: pointers::Text) -> Status {
        Err(not_simulated(format_args!("the call `{}`", symbol.read()?)))
    }

    /// Prints a warning or a note, unless one with this key has been printed.
    fn tell_once(&mut self, key: String, text: impl Display) {
        if self.said.len() > MOST_WARNINGS || self.said.contains(&key) {
            return;
        }
        self.said.push(key);
        if self.said.len() > MOST_WARNINGS {
            tell("note: further warnings are not shown");
        } else {
            tell(text);
        }
    }
}

/// Unlike `eprintln!`, this does not panic when the stream is closed.
fn tell(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// Explains an error that a GPU's driver would return without a word.
fn refuse(code: Code, reason: impl Display) -> Code {
    if runtime::is_on() {
        return runtime::refuse(code, &reason.to_string());
    }
    tell(format_args!("error: {reason}"));
    code
}

/// A name or a help, in the words of the API that the program uses.
fn term(cudarc: &'static str, cpp: &'static str) -> &'static str {
    if runtime::is_on() { cpp } else { cudarc }
}

fn not_simulated(what: impl Display) -> Code {
    tell(format_args!(
        "not simulated: {what}. This is a limit of the simulator: run the program on a GPU."
    ));
    verdict::Verdict::CannotTell.record();
    Code::NOT_SUPPORTED
}
