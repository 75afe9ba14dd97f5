//! Graphs by stream capture. A graph replays each captured stream on a stream of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::pointers::Out;
use super::streams::DEFAULT_STREAM;
use super::work::Work;
use super::{Code, Device, Status, refuse, term};

#[derive(Default)]
pub struct Graph {
    /// The stream that began the capture.
    origin: usize,
    /// Each with the stream that it was captured from.
    steps: Vec<(usize, Step)>,
    /// Buffers freed during the capture. Every replay needs them, so they go with the graph.
    owned: Vec<u64>,
}

enum Step {
    Work(Arc<Work>),
    Record,
    /// For the `Record` at this index.
    Wait(usize),
}

pub struct Capture {
    graph: Graph,
    /// Streams that were forked into the capture and that no other stream has waited for since.
    unjoined: BTreeSet<usize>,
    is_broken: bool,
}

impl Device {
    pub fn begin_capture(&mut self, handle: usize, _mode: u32) -> Status {
        let capture = self.new_handle();
        match self.streams.find(handle)? {
            (DEFAULT_STREAM, _) => Err(refuse_default_stream()),
            (_, stream) if stream.capture.is_some() => Err(Code::ILLEGAL_STATE),
            (origin, stream) => {
                stream.capture = Some(capture);
                self.captures.insert(
                    capture,
                    Capture {
                        graph: Graph { origin, ..Graph::default() },
                        unjoined: BTreeSet::new(),
                        is_broken: false,
                    },
                );
                Ok(())
            }
        }
    }

    pub fn end_capture(&mut self, handle: usize, graph: Out<usize>) -> Status {
        let (id, stream) = self.streams.find(handle)?;
        let number = stream.capture.ok_or(Code::ILLEGAL_STATE)?;
        if self.capture(number)?.graph.origin != id {
            self.capture(number)?.is_broken = true;
            return Err(Code::STREAM_CAPTURE_UNMATCHED);
        }
        self.streams
            .each()
            .for_each(|stream| stream.capture = stream.capture.filter(|&other| other != number));
        match self.captures.remove(&number).ok_or(Code::ILLEGAL_STATE)? {
            Capture { is_broken: true, .. } => Err(Code::STREAM_CAPTURE_INVALIDATED),
            Capture { unjoined, .. } if unjoined.iter().any(|&other| other != id) => {
                Err(Code::STREAM_CAPTURE_UNJOINED)
            }
            capture => {
                self.graphs.insert(number, Arc::new(capture.graph));
                graph.set(number)
            }
        }
    }

    pub fn capture_status(&mut self, handle: usize, status: Out<u32>) -> Status {
        let capture =
            self.streams.find(handle)?.1.capture.and_then(|number| self.captures.get(&number));
        status.set(capture.map_or(0, |capture| 1 + u32::from(capture.is_broken)))
    }

    pub fn instantiate_graph(
        &mut self,
        executable: Out<usize>,
        graph: usize,
        flags: u64,
    ) -> Status {
        check_flags(flags)?;
        let (graph, handle) = (self.graph(graph)?, self.new_handle());
        self.graphs.insert(handle, graph);
        executable.set(handle)
    }

    pub fn launch_graph(&mut self, executable: usize, stream: usize) -> Status {
        let graph = self.graph(executable)?;
        let (id, launcher) = self.streams.find(stream)?;
        let is_capturing = launcher.capture.is_some();
        let mut branches = BTreeMap::from([(graph.origin, stream)]);
        let mut moments = BTreeMap::new();
        for (index, (captured, step)) in graph.steps.iter().enumerate() {
            let branch = *branches.entry(*captured).or_insert_with(|| {
                let new = if is_capturing { stream } else { self.new_handle() };
                self.streams.create(new, false);
                new
            });
            match step {
                Step::Work(work) => self.enqueue(branch, work.clone())?,
                Step::Record => {
                    let id = if branch == stream { id } else { branch };
                    moments.insert(index, self.streams.upcoming(id));
                }
                Step::Wait(record) => self.streams.find(branch)?.1.clock.join(&moments[record]),
            }
        }
        for branch in branches.into_values().filter(|&branch| branch != stream) {
            let end = self.streams.upcoming(branch);
            self.streams.find(stream)?.1.clock.join(&end);
            self.streams.destroy(branch)?;
        }
        Ok(())
    }

    /// Nodes cannot be added to it, but programs make one before a capture.
    pub fn create_graph(&mut self, graph: Out<usize>, _flags: u32) -> Status {
        let handle = self.new_handle();
        self.graphs.insert(handle, Arc::default());
        graph.set(handle)
    }

    pub fn count_nodes(&mut self, graph: usize, nodes: u64, count: Out<usize>) -> Status {
        if nodes != 0 {
            return Err(super::not_simulated("the list of a graph's nodes"));
        }
        let graph = self.graph(graph)?;
        count.set(graph.steps.iter().filter(|(_, step)| matches!(step, Step::Work(_))).count())
    }

    /// Returns the step's index.
    pub(super) fn capture_event(&mut self, number: usize, stream: usize) -> Status<usize> {
        let steps = &mut self.capture(number)?.graph.steps;
        steps.push((stream, Step::Record));
        Ok(steps.len() - 1)
    }

    pub fn upload_graph(&mut self, executable: usize, stream: usize) -> Status {
        self.graph(executable)?;
        self.streams.find(stream)?;
        Ok(())
    }

    pub fn destroy_graph(&mut self, handle: usize) -> Status {
        let last = Arc::into_inner(self.graphs.remove(&handle).ok_or(Code::INVALID_VALUE)?);
        last.unwrap_or_default()
            .owned
            .into_iter()
            .try_for_each(|address| self.enqueue(DEFAULT_STREAM, Work::Free(address).into()))
    }

    pub(super) fn capture_work(&mut self, number: usize, stream: usize, work: Arc<Work>) -> Status {
        let capture = self.capture(number)?;
        if capture.is_broken {
            return Err(Code::STREAM_CAPTURE_INVALIDATED);
        }
        capture.unjoined.insert(stream);
        match *work {
            Work::Free(address) => capture.graph.owned.push(address),
            _ => capture.graph.steps.push((stream, Step::Work(work))),
        }
        Ok(())
    }

    /// The stream `handle` waits for the event that is this step of a capture.
    pub(super) fn join_capture(&mut self, number: usize, record: usize, handle: usize) -> Status {
        let capture = self.captures.get_mut(&number).ok_or(Code::INVALID_VALUE)?;
        let (id, stream) = self.streams.find(handle)?;
        if id == DEFAULT_STREAM {
            return Err(refuse_default_stream());
        }
        let own = *stream.capture.get_or_insert(number);
        if own != number {
            capture.is_broken = true;
            self.break_captures(Some(own));
            return Err(Code::STREAM_CAPTURE_MERGE);
        }
        let source = capture.graph.steps[record].0;
        capture.graph.steps.push((id, Step::Wait(record)));
        if source != id {
            capture.unjoined.remove(&source);
        }
        Ok(())
    }

    /// Waiting is not allowed during a capture: it ruins that one, or with `None` every one.
    pub(super) fn forbid_wait(&mut self, only: Option<usize>) -> Status {
        if !self.break_captures(only) {
            return Ok(());
        }
        let reason = format!(
            "there is nothing to wait for during a capture, which only records the work\n\
             help: wait after `{}` and the graph's launch",
            term("end_capture", "cudaStreamEndCapture")
        );
        Err(refuse(Code::STREAM_CAPTURE_UNSUPPORTED, reason))
    }

    /// Returns whether there was one to break.
    pub(super) fn break_captures(&mut self, only: Option<usize>) -> bool {
        let mut broke_one = false;
        for (_, capture) in
            self.captures.iter_mut().filter(|(number, _)| only.is_none_or(|only| only == **number))
        {
            capture.is_broken = true;
            broke_one = true;
        }
        broke_one
    }

    fn capture(&mut self, number: usize) -> Status<&mut Capture> {
        self.captures.get_mut(&number).ok_or(Code::ILLEGAL_STATE)
    }

    fn graph(&self, handle: usize) -> Status<Arc<Graph>> {
        self.graphs.get(&handle).cloned().ok_or(Code::INVALID_VALUE)
    }
}

fn refuse_default_stream() -> Code {
    let call = term("ctx.new_stream()", "cudaStreamCreate");
    let reason = format!("the default stream cannot be captured\nhelp: use a stream from `{call}`");
    refuse(Code::STREAM_CAPTURE_UNSUPPORTED, reason)
}

fn check_flags(flags: u64) -> Status {
    const FREE_ON_LAUNCH: u64 = 1;
    const DEVICE_LAUNCH: u64 = 4;
    const NODE_PRIORITY: u64 = 8;
    if flags & FREE_ON_LAUNCH != 0 && flags & DEVICE_LAUNCH != 0 {
        return Err(refuse(
            Code::INVALID_VALUE,
            "a graph cannot both free on launch and be launched from the device",
        ));
    }
    if flags & !(FREE_ON_LAUNCH | DEVICE_LAUNCH | NODE_PRIORITY) != 0 {
        return Err(refuse(
            Code::INVALID_VALUE,
            format_args!("{flags:#x} holds a flag that `end_capture` cannot take"),
        ));
    }
    Ok(())
}
