//! The driver's calls for streams. Work runs as late as CUDA allows: when something waits for it.

use std::sync::Arc;

use super::clock::Clock;
use super::fault::Fault;
use super::host_function::HostFunction;
use super::pointers::{Host, Out};
use super::work::Work;
use super::{Code, Device, Status, runtime};

const NON_BLOCKING: u32 = 1;
const GREATEST_PRIORITY: i32 = -5;
/// A GPU's queues are finite too, and a call blocks when they are full.
const QUEUE_LENGTH: usize = 1024;
const MOST_WAITING_STREAMS: usize = 64;

impl Device {
    pub fn create_stream(&mut self, handle: Out<usize>, flags: u32) -> Status {
        self.create_stream_with_priority(handle, flags, 0)
    }

    /// A priority is kept, but changes nothing.
    pub fn create_stream_with_priority(
        &mut self,
        handle: Out<usize>,
        flags: u32,
        priority: i32,
    ) -> Status {
        if flags > NON_BLOCKING {
            return Err(Code::INVALID_VALUE);
        }
        let id = self.new_handle();
        self.streams.create(id, flags != NON_BLOCKING);
        self.streams.find(id)?.1.priority = priority.clamp(GREATEST_PRIORITY, 0);
        handle.set(id)
    }

    pub fn priority_range(&mut self, least: Out<i32>, greatest: Out<i32>) -> Status {
        let _ = (least.set(0), greatest.set(GREATEST_PRIORITY));
        Ok(())
    }

    pub fn stream_priority(&mut self, handle: usize, priority: Out<i32>) -> Status {
        priority.set(self.streams.find(handle)?.1.priority)
    }

    pub fn destroy_stream(&mut self, handle: usize) -> Status {
        self.streams.destroy(handle)
    }

    pub fn synchronize(&mut self) -> Status {
        self.forbid_wait(None)?;
        self.finish_all()
    }

    pub fn synchronize_stream(&mut self, handle: usize) -> Status {
        let clock = self.end_of_stream(handle)?;
        self.wait_until(&clock)
    }

    pub fn query_stream(&mut self, handle: usize) -> Status {
        let clock = self.end_of_stream(handle)?;
        self.query(&clock)
    }

    fn end_of_stream(&mut self, handle: usize) -> Status<Clock> {
        let (id, stream) = self.streams.find(handle)?;
        if let Some(capture) = stream.capture {
            self.forbid_wait(Some(capture))?;
        }
        Ok(self.streams.upcoming(id))
    }

    /// The first query of unfinished work says so, and the second finishes it.
    pub(super) fn query(&mut self, clock: &Clock) -> Status {
        if let Some(before) = self.streams.ask(clock)
            && self.streams.behind(clock).is_some()
        {
            // A program that queues more between its queries must see progress too.
            self.run_until(&before)?;
            return Err(Code::NOT_READY);
        }
        self.wait_until(clock)
    }

    pub(super) fn enqueue(&mut self, handle: usize, work: Arc<Work>) -> Status {
        let (id, stream) = self.streams.find(handle)?;
        if let Some(capture) = stream.capture {
            return self.capture_work(capture, id, work);
        }
        // The program may wait for its own function by some means that the driver never sees.
        let is_due = matches!(*work, Work::HostFunction(_));
        let is_launch = matches!(*work, Work::Launch { .. });
        let (done, waiting) = self.streams.push(id, work)?;
        if is_launch {
            self.runtime.note_launch(id, done + waiting as u64 - 1);
        }
        if is_due && runtime::is_on() {
            self.wait_until(&self.streams.upcoming(id))
        } else if is_due {
            self.run_stream(id)
        } else if self.streams.count_waiting() > MOST_WAITING_STREAMS {
            self.run_all()
        } else if waiting > QUEUE_LENGTH {
            self.run_until(&Clock::from_iter([(id, done + 1)]))
        } else {
            Ok(())
        }
    }

    /// Runs the stream's queue, without the host learning that it has.
    pub(super) fn run_stream(&mut self, id: usize) -> Status {
        self.run_until(&self.streams.upcoming(id))
    }

    /// The same for every stream.
    pub(super) fn run_all(&mut self) -> Status {
        self.run_until(&self.streams.all_queued())
    }

    pub(super) fn finish_all(&mut self) -> Status {
        self.wait_until(&self.streams.all_unseen())
    }

    pub(super) fn wait_until(&mut self, clock: &Clock) -> Status {
        let status = self.run_until(clock);
        self.history.mark_seen(clock, self.streams.issued);
        self.streams.mark_seen(clock);
        self.runtime.print_output();
        status
    }

    fn run_until(&mut self, goal: &Clock) -> Status {
        let mut of_copies = Ok(());
        while self.fault.is_none()
            && let Some(item) = self.streams.next_for(goal)
        {
            match (self.perform(&item), &*item.work) {
                // A GPU does not notice these mistakes, so every buffer stays usable.
                (status @ Err(Code::LAUNCH_FAILED), Work::Transfer(_)) => of_copies = status,
                (status, _) => self.fault = status.err().map(|code| Fault::new(code, item.issuer)),
            }
        }
        self.health().and(of_copies)
    }

    pub fn launch_host_function(&mut self, stream: usize, function: u64, data: Host) -> Status {
        if function == 0 {
            return Err(Code::INVALID_VALUE);
        }
        let function = HostFunction { function, argument: data.address() };
        self.enqueue(stream, Work::HostFunction(function).into())
    }
}
