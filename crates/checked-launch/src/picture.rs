//! The pictures of a rehearsal.

use first_kernel_host::Error;
use first_kernel_sim::{self as sim, Outcome, ParameterKind, Target};
use first_kernel_views::launch::{self as pictures, Buffer};
use first_kernel_views::{View, commas};

use crate::CheckedLaunch;
use crate::rehearsal::{Build, Rehearsal, TRACE_LIMIT};

impl CheckedLaunch<'_> {
    pub(crate) fn draw(
        &self,
        view: &mut View,
        build: Build,
        mut outcome: Outcome,
        mut launch: sim::Launch,
        focus: Option<[u32; 2]>,
    ) -> Result<(), Error> {
        let is_output = |target: &Target| matches!(target, Target::Argument(index) if self.given[*index].is_mutable);
        let centres = pictures::centres(&outcome, &launch, focus, is_output, self.frame);
        if pictures::needs_another_trace(&outcome, centres) {
            launch.trace_near = Some(centres);
            if let Rehearsal::Done(again) = self.simulate(build, &launch)? {
                outcome.trace = again.trace;
            }
        }
        let mut buffers = Vec::new();
        for (index, given) in self.given.iter().enumerate() {
            if given.kind == ParameterKind::Pointer {
                buffers.push(Buffer {
                    name: self.name_of(index),
                    target: Target::Argument(index),
                    element_bytes: given.element_bytes,
                    len: given.elements,
                    is_output: given.is_mutable,
                });
            }
        }
        pictures::add(view, &outcome, launch, buffers, focus, self.frame);
        if outcome.trace.omitted > 0 && outcome.trace.accesses.len() == TRACE_LIMIT {
            view.paragraph(&format!(
                "The pictures use the first {} warp-wide accesses. The counts and the checks \
                 cover all accesses.",
                commas(TRACE_LIMIT)
            ));
        }
        Ok(())
    }
}
