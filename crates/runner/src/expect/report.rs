//! The finding for an expectation that does not hold.

use first_kernel_sim::{Finding, Module, Site};
use first_kernel_types::Number;
use first_kernel_words::pattern::{self, ONLY_ROUNDING, ROUNDINGS};
use first_kernel_words::{commas, counted};

use super::{Difference, Expectation, Right};
use crate::buffer::Buffer;
use crate::debug::Index;
use crate::plan::Plan;
use crate::simulation::Simulation;
use crate::value::Value;

impl Expectation {
    /// With `simulated`, the launches run again to find the thread that wrote the first wrong element.
    pub fn check(
        &self,
        plan: &Plan,
        buffers: &[Buffer],
        simulated: Option<(&Module, u64)>,
    ) -> Option<Finding> {
        let right = match &self.right {
            Right::Buffer(index) => &buffers[*index],
            Right::Given(blueprint) => &Buffer::new(*blueprint.clone()),
        };
        self.check_against(right, plan, buffers, simulated)
    }

    pub fn check_against(
        &self,
        right: &Buffer,
        plan: &Plan,
        buffers: &[Buffer],
        simulated: Option<(&Module, u64)>,
    ) -> Option<Finding> {
        let left = &buffers[self.buffer];
        let differences = self.differences(left, right);
        let first = differences.first()?;
        let (blueprint, count) = (&left.blueprint, differences.len());
        let show =
            |value: Option<Value>| value.map_or("unwritten".into(), |value| value.to_string());
        let (element, found, wanted) =
            (self.name_of(first, left), show(first.found), show(first.wanted));
        let title = format!("{element} is {found}, and should be {wanted}");

        let mut notes = Vec::from_iter(
            self.line
                .iter()
                .map(|line| format!("line {} expects `{:.60}`", line.number, line.text)),
        );
        let compared = right.blueprint.len;
        if compared > 1 {
            let verb = if count == 1 { "differs" } else { "differ" };
            notes.push(format!("{} of {} {verb}", commas(count), counted(compared, "element")));
        }
        if count > 1 {
            let wrong = Vec::from_iter(differences.iter().map(|one| one.element));
            notes.push(pattern::describe(
                &wrong,
                blueprint.len,
                blueprint.width,
                self.block_len(plan),
            ));
        }
        let offset = left.place(first.element, &blueprint.layout.fields[first.field]).start;
        let writer =
            simulated.map(|(module, budget)| self.find_writer(plan, module, budget, offset));
        let mut help = "follow that element's inputs through the kernel, in the page's debugger or with `first-kernel trace`".to_owned();
        let site = match writer {
            Some(Some((mut site, writes))) => {
                site.text += if writes == 1 { " it here" } else { " it last here" };
                notes.extend(
                    (writes > 1).then(|| format!("that launch writes it {} times", commas(writes))),
                );
                let [block, thread] = [site.thread.block, site.thread.thread].map(Index);
                help = format!(
                    "step through that thread: press Debug in the page, or give `first-kernel trace` the flags `--block {block} --thread {thread}`"
                );
                Some(site)
            }
            Some(None) => {
                notes.push("no thread has written it".into());
                help = "check the number of blocks, the index and the guard".into();
                None
            }
            None => None,
        };
        if let Some(tolerance) = self.rounding(&differences, plan, buffers) {
            notes.push(ONLY_ROUNDING.into());
            if self.line.is_some() {
                help =
                    format!("if that is close enough, end the comment with `within {tolerance:e}`");
            }
        }
        Some(Finding::wrong_value(title, site, notes, &help))
    }

    fn name_of(&self, difference: &Difference, buffer: &Buffer) -> String {
        let (element, blueprint) = (difference.element, &buffer.blueprint);
        let mut name = format!("element {} of `{}`", commas(element), blueprint.name);
        if blueprint.layout.fields.len() > 1 {
            name = format!("number {} of {name}", difference.field);
        }
        if let Some(width) = blueprint.width {
            name +=
                &format!(" (row {}, column {})", commas(element / width), commas(element % width));
        }
        name
    }

    /// The elements for each block, if the last launch that has the buffer has a thread for each.
    fn block_len(&self, plan: &Plan) -> Option<usize> {
        let step = plan.steps[..=self.after].iter().rfind(|step| step.passes(self.buffer))?;
        let ([blocks, 1, 1], [threads, 1, 1]) = (step.launch.grid, step.launch.block) else {
            return None;
        };
        (plan.buffers[self.buffer].len.div_ceil(threads as usize) == blocks as usize)
            .then_some(threads as usize)
    }

    fn find_writer(
        &self,
        plan: &Plan,
        module: &Module,
        budget: u64,
        offset: usize,
    ) -> Option<(Site, u64)> {
        let mut simulation = Simulation::with_buffers(module, plan, self.after).ok()?;
        let steps = &plan.steps[..=self.after];
        let writers = steps
            .iter()
            .filter_map(|step| simulation.find_writer(step, budget, self.buffer, offset));
        writers.last()
    }

    /// A tolerance that would pass, if rounding can explain every difference.
    fn rounding(&self, differences: &[Difference], plan: &Plan, buffers: &[Buffer]) -> Option<f64> {
        // A result near zero keeps the rounding of the inputs that cancelled.
        let is_passed = |(index, _): &(usize, &Buffer)| plan.steps[self.after].passes(*index);
        let others =
            buffers.iter().enumerate().filter(is_passed).filter(|(index, _)| *index != self.buffer);
        let inputs = others.filter_map(|(_, buffer)| largest_float(buffer)).reduce(f64::min);
        let mut needed: f64 = 0.0;
        for difference in differences {
            let epsilon =
                match buffers[self.buffer].blueprint.layout.fields[difference.field].number {
                    Number::F64 => f64::EPSILON,
                    Number::F32 => f32::EPSILON.into(),
                    // So few bits leave no room for many roundings.
                    Number::F16 => 4.0 / 1024.0 / ROUNDINGS,
                    Number::Bf16 => 4.0 / 128.0 / ROUNDINGS,
                    _ => return None,
                };
            let (found, wanted) = (difference.found?.real(), difference.wanted?.real());
            let gap = (found - wanted).abs();
            let size = wanted.abs().max(inputs.unwrap_or(0.0).min(1.0));
            if !gap.is_finite() || gap > ROUNDINGS * epsilon * size {
                return None;
            }
            needed = needed.max(gap / wanted.abs().max(1.0));
        }
        format!("1e{}", needed.log10().ceil()).parse().ok()
    }
}

fn largest_float(buffer: &Buffer) -> Option<f64> {
    let field = buffer.blueprint.layout.fields.first().filter(|field| field.number.is_float())?;
    let sizes = (0..buffer.blueprint.len)
        .filter_map(|element| Some(buffer.value(element, field)?.real().abs()));
    sizes.filter(|size| size.is_finite()).reduce(f64::max)
}
