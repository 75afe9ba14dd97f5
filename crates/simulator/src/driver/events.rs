//! Events: points in a stream that the host or another stream can wait for.

use std::sync::{Arc, OnceLock};

use super::clock::Clock;
use super::pointers::Out;
use super::process::{Origin, origin};
use super::work::Work;
use super::{Code, Device, Status, refuse, runtime};

const DISABLE_TIMING: u32 = 2;
const NO_TIME_IN_CUDARC: &str = "this event keeps no time, which is what `None` for its flags means\n\
    help: make both with `stream.record_event(Some(CUevent_flags::CU_EVENT_DEFAULT))`";
const NOT_RECORDED: &str = "an event was never recorded, so it has no time\n\
    help: record both events before you ask for the time between them";
const NOT_REACHED: &str = "the time between two events is asked for before the later one is reached\n\
    help: call `cudaEventSynchronize` on the later event first";

pub struct Event {
    keeps_time: bool,
    creator: Origin,
    record: Record,
}

#[derive(Clone)]
enum Record {
    Never,
    Queued(Clock, Arc<Work>),
    /// The capture in which it was recorded, and its step there.
    Captured(usize, usize),
}

impl Device {
    pub fn create_event(&mut self, handle: Out<usize>, flags: u32) -> Status {
        let id = self.new_handle();
        let keeps_time = flags & DISABLE_TIMING == 0;
        self.events.insert(id, Event { keeps_time, creator: origin(), record: Record::Never });
        handle.set(id)
    }

    pub fn destroy_event(&mut self, event: usize) -> Status {
        self.events.remove(&event).ok_or(Code::INVALID_HANDLE)?;
        Ok(())
    }

    pub fn record_event(&mut self, event: usize, handle: usize) -> Status {
        self.event(event)?;
        let (id, stream) = self.streams.find(handle)?;
        let record = match stream.capture {
            Some(capture) => Record::Captured(capture, self.capture_event(capture, id)?),
            None => {
                let mark = Arc::new(Work::Mark(OnceLock::new()));
                self.enqueue(handle, mark.clone())?;
                Record::Queued(self.streams.upcoming(id), mark)
            }
        };
        self.event(event)?.record = record;
        Ok(())
    }

    pub fn wait_for_event(&mut self, handle: usize, event: usize, _flags: u32) -> Status {
        let record = self.event(event)?.record.clone();
        let stream = self.streams.find(handle)?.1;
        match (record, stream.capture) {
            (Record::Never, _) => Ok(()),
            (Record::Queued(clock, _), None) => {
                stream.clock.join(&clock);
                Ok(())
            }
            (Record::Queued(..), Some(capture)) => {
                self.break_captures(Some(capture));
                let help = super::term(
                    "cudarc adds such waits itself; call `disable_event_tracking` before allocating",
                    "wait for the event before the capture begins",
                );
                let reason =
                    format!("a capture cannot wait for work from before it began\nhelp: {help}");
                Err(refuse(Code::STREAM_CAPTURE_ISOLATION, reason))
            }
            (Record::Captured(capture, step), _) => self.join_capture(capture, step, handle),
        }
    }

    pub fn synchronize_event(&mut self, event: usize) -> Status {
        let clock = self.event_clock(event)?;
        self.wait_until(&clock)
    }

    pub fn query_event(&mut self, event: usize) -> Status {
        let clock = self.event_clock(event)?;
        self.query(&clock)
    }

    /// This is the time that the simulation took, and says nothing about a GPU.
    pub fn elapsed(&mut self, milliseconds: Out<f32>, start: usize, end: usize) -> Status {
        let mut reached = |event| match self.event(event)? {
            Event { keeps_time: true, record: Record::Queued(_, mark), .. } => match &**mark {
                Work::Mark(reached) => Ok(reached.get().copied()),
                _ => Ok(None),
            },
            Event { keeps_time: false, creator, .. } if runtime::is_on() => {
                Err(runtime::refuse_untimed_event(creator))
            }
            Event { keeps_time: false, .. } => Err(refuse(Code::INVALID_HANDLE, NO_TIME_IN_CUDARC)),
            _ if runtime::is_on() => Err(refuse(Code::INVALID_HANDLE, NOT_RECORDED)),
            _ => Err(Code::INVALID_HANDLE),
        };
        let (start, end) = match reached(start)?.zip(reached(end)?) {
            None if runtime::is_on() => return Err(refuse(Code::NOT_READY, NOT_REACHED)),
            both => both.ok_or(Code::NOT_READY)?,
        };
        self.explain_times();
        milliseconds.set(((end - start).as_secs_f32() - (start - end).as_secs_f32()) * 1e3)
    }

    /// The book's own programs print no time on the simulator, but others do.
    pub(super) fn explain_times(&mut self) {
        if super::process::is_remote() {
            let note = "note: any times that this program prints are the simulator's, and say nothing about a GPU";
            self.tell_once(note.into(), note);
        }
    }

    fn event(&mut self, event: usize) -> Status<&mut Event> {
        self.events.get_mut(&event).ok_or(Code::INVALID_HANDLE)
    }

    fn event_clock(&mut self, event: usize) -> Status<Clock> {
        match self.event(event)?.record.clone() {
            Record::Never => Ok(Clock::default()),
            Record::Queued(clock, _) => Ok(clock),
            Record::Captured(capture, _) if self.captures.contains_key(&capture) => {
                self.break_captures(Some(capture));
                Err(Code::CAPTURED_EVENT)
            }
            Record::Captured(..) => Err(Code::INVALID_VALUE),
        }
    }
}
