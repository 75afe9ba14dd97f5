//! Start-up and contexts. Every context is a handle to the one simulated device.

use std::collections::{BTreeMap, BTreeSet};

use super::attributes::check_ordinal;
use super::pointers::{Host, Out};
use super::process::origin;
use super::{Code, Device, Status, budget_from_environment, refuse};
use crate::card;

const PRIMARY: usize = 8;

pub struct Contexts {
    primary_holders: usize,
    others: BTreeSet<usize>,
    /// Each host thread's.
    current: BTreeMap<u64, usize>,
    /// Stack, `printf` buffer, heap, and four more. They are kept but change nothing.
    limits: [usize; 7],
    cache_config: u32,
}

impl Default for Contexts {
    fn default() -> Self {
        let limits = [1024, card::PRINTF_BYTES, 8 << 20, 2, 2048, 64, 0];
        let (others, current) = Default::default();
        Self { primary_holders: 0, others, current, limits, cache_config: 0 }
    }
}

impl Contexts {
    pub fn has_current(&self) -> bool {
        self.exists(self.current())
    }

    fn current(&self) -> usize {
        self.current.get(&origin().thread).copied().unwrap_or(0)
    }

    fn set_current(&mut self, context: usize) {
        self.current.insert(origin().thread, context);
    }

    fn exists(&self, context: usize) -> bool {
        context == PRIMARY && self.primary_holders > 0 || self.others.contains(&context)
    }
}

impl Device {
    pub fn init(&mut self, flags: u32) -> Status {
        if flags != 0 {
            return Err(Code::INVALID_VALUE);
        }
        self.budget =
            budget_from_environment().map_err(|reason| refuse(Code::INVALID_VALUE, reason))?;
        self.read_profile_variable()?;
        self.is_initialised = true;
        Ok(())
    }

    pub fn retain_primary(&mut self, context: Out<usize>, device: i32) -> Status {
        check_ordinal(device)?;
        if self.contexts.primary_holders == 0 {
            self.health()?;
        }
        self.contexts.primary_holders += 1;
        context.set(PRIMARY)
    }

    pub fn release_primary(&mut self, device: i32) -> Status {
        check_ordinal(device)?;
        self.contexts.primary_holders =
            self.contexts.primary_holders.checked_sub(1).ok_or(Code::INVALID_CONTEXT)?;
        if self.contexts.primary_holders == 0 {
            self.finish_unwatched();
        }
        Ok(())
    }

    pub fn create_context(
        &mut self,
        context: Out<usize>,
        affinity: Host,
        _: i32,
        flags: u32,
        device: i32,
    ) -> Status {
        self.create_context_v4(context, affinity, flags, device)
    }

    pub fn create_context_v4(
        &mut self,
        context: Out<usize>,
        _: Host,
        _flags: u32,
        device: i32,
    ) -> Status {
        check_ordinal(device)?;
        self.health()?;
        let handle = self.new_handle();
        self.contexts.others.insert(handle);
        self.contexts.set_current(handle);
        context.set(handle)
    }

    pub fn destroy_context(&mut self, context: usize) -> Status {
        self.finish_unwatched();
        self.contexts.others.remove(&context).then_some(()).ok_or(Code::INVALID_CONTEXT)
    }

    pub fn current_context(&mut self, context: Out<usize>) -> Status {
        context.set(self.contexts.current())
    }

    pub fn set_current_context(&mut self, context: usize) -> Status {
        (context == 0 || self.contexts.exists(context))
            .then(|| self.contexts.set_current(context))
            .ok_or(Code::INVALID_CONTEXT)
    }

    pub fn limit(&mut self, value: Out<usize>, limit: u32) -> Status {
        value.set(*self.contexts.limits.get(limit as usize).ok_or(Code::UNSUPPORTED_LIMIT)?)
    }

    pub fn set_limit(&mut self, limit: u32, value: usize) -> Status {
        *self.contexts.limits.get_mut(limit as usize).ok_or(Code::UNSUPPORTED_LIMIT)? = value;
        Ok(())
    }

    pub fn cache_config(&mut self, config: Out<u32>) -> Status {
        config.set(self.contexts.cache_config)
    }

    pub fn set_cache_config(&mut self, config: u32) -> Status {
        self.contexts.cache_config = config;
        Ok(())
    }

    /// For settings that affect only speed.
    pub fn accept(&mut self, _setting: u32) -> Status {
        Ok(())
    }

    /// For calls addressed to a profiler, which do nothing on a GPU either unless one is attached.
    pub fn do_nothing(&mut self) -> Status {
        Ok(())
    }
}
