//! A launch that reads uninitialised device memory. Programs do that to warm the GPU up, and never
//! use the result. So the finding waits until the result is copied to the host.

use super::causes::address_in;
use super::is_on;
use crate::driver::Device;
use crate::driver::process::Origin;
use crate::job::Job;
use crate::memory::Kind;
use crate::{Finding, FindingKind, Target};

/// Each live buffer's address and version.
pub struct Versions(Vec<(u64, u64)>);

impl Device {
    pub(in crate::driver) fn versions(&self) -> Versions {
        let version = |base| Some((base, self.memory.get(base)?.version));
        Versions(self.memory.live().take_while(|_| is_on()).filter_map(version).collect())
    }

    /// Takes the launch's findings, if they can wait. What it has written then counts as uninitialised.
    pub(in crate::driver) fn put_off(
        &mut self,
        findings: &mut Vec<Finding>,
        job: &Job,
        launcher: &Origin,
        before: Versions,
    ) {
        let source = |finding: &Finding| {
            let access = finding.sites.first()?.access.as_ref()?;
            let Some(Target::Argument(index)) = access.target else { return None };
            let base = self.memory.nearest(address_in(&job.arguments[index]));
            base.filter(|_| is_on() && finding.kind == FindingKind::UnwrittenRead)
        };
        let sources: Option<Vec<u64>> = findings.iter().map(source).collect();
        let Some(&[first, ..]) = sources.as_deref() else { return };
        let earlier = self.runtime.buffers.get(&first).and_then(|life| life.cause.clone());
        let cause = earlier.unwrap_or_else(|| {
            let mut finding = findings[0].clone();
            finding.add_line(launcher, "it is launched here");
            finding
        });
        findings.clear();
        let mut is_seen = self.runtime.has_output();
        for (base, version) in before.0 {
            let Some(buffer) = self.memory.get_mut(base).filter(|it| it.version != version) else {
                continue;
            };
            match self.runtime.buffers.get_mut(&base).filter(|_| buffer.kind == Kind::Device) {
                Some(life) => {
                    buffer.written.fill(0..buffer.len, false);
                    life.cause = Some(cause.clone());
                }
                None => is_seen = true,
            }
        }
        if is_seen {
            self.runtime.tell(&cause);
        }
    }

    /// The finding that waits on the buffer at this address.
    pub(super) fn cause_in(&mut self, address: u64) -> Option<&mut Option<Finding>> {
        Some(&mut self.runtime.buffers.get_mut(&self.memory.nearest(address)?)?.cause)
    }
}
