//! A job, as its owner describes it.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::plan::{Place, Plan, Step, Value};
use super::tolerance::{Number, Tolerance};
use crate::lesson::{commas, counted};

/// The same work, written twice. Its kernel is launched once, with a thread for each result.
pub struct Job<In, Out> {
    /// The kernel. It takes each input, the output, and the number of results.
    pub name: &'static str,
    /// The kernel's file, for messages.
    pub file: &'static str,
    /// The text of that file.
    pub source: String,
    /// The input arrays for this many results.
    pub inputs: fn(usize) -> Vec<Vec<In>>,
    /// Fills `out` with the results from number `first` on.
    pub cpu: fn(inputs: &[Vec<In>], first: usize, out: &mut [Out]),
    /// The numbers of results to try. The verdict is for the largest.
    pub sizes: &'static [usize],
    /// How closely results must agree with those of one CPU core.
    pub tolerance: Tolerance,
}

/// A job of any number of launches, each with its own launch configuration and buffers.
///
/// What its size `n` means is up to it: a number of points, say, or the side of a grid. The judge
/// also tries sizes of its own, from 30 up.
pub struct Chain<In, Out> {
    /// What to call the job.
    pub name: &'static str,
    /// The kernels' file, for messages.
    pub file: &'static str,
    /// The text of that file.
    pub source: String,
    /// The input arrays at size `n`.
    pub inputs: fn(n: usize) -> Vec<Vec<In>>,
    /// Does the whole job. It is timed with one of rayon's threads, and then with all.
    pub cpu: fn(inputs: &[Vec<In>], n: usize, out: &mut [Out]),
    /// Writes down the buffers and the launches for size `n`.
    pub gpu: fn(plan: &mut Plan, n: usize),
    /// The sizes to try. The verdict is for the largest.
    pub sizes: &'static [usize],
    /// How closely results must agree with those of one CPU core.
    pub tolerance: Tolerance,
}

/// What the judge needs of either.
pub(super) struct Work<'a, In, Out> {
    pub name: &'static str,
    pub file: &'static str,
    pub source: &'a str,
    pub inputs: fn(usize) -> Vec<Vec<In>>,
    pub sizes: &'static [usize],
    pub tolerance: Tolerance,
    pub block_size: u32,
    pub kind: Kind<'a, In, Out>,
}

pub(super) enum Kind<'a, In, Out> {
    Job(&'a Job<In, Out>),
    Chain(&'a Chain<In, Out>),
}

/// A job at one size.
pub(super) struct Instance<In> {
    pub n: usize,
    pub inputs: Vec<Vec<In>>,
    pub plan: Plan,
}

impl<'a, In: Number, Out: Number> Work<'a, In, Out> {
    pub fn of_job(job: &'a Job<In, Out>, block_size: u32) -> Self {
        let Job { name, file, ref source, inputs, sizes, tolerance, .. } = *job;
        Self { name, file, source, inputs, sizes, tolerance, block_size, kind: Kind::Job(job) }
    }

    pub fn of_chain(chain: &'a Chain<In, Out>, block_size: u32) -> Self {
        let Chain { name, file, ref source, inputs, sizes, tolerance, .. } = *chain;
        Self { name, file, source, inputs, sizes, tolerance, block_size, kind: Kind::Chain(chain) }
    }

    pub fn at(&self, n: usize) -> Result<Instance<In>> {
        let inputs = (self.inputs)(n);
        let mut plan = Plan::new(self.block_size);
        match self.kind {
            Kind::Job(_) => one_launch(&mut plan, self.name, inputs.len(), n),
            Kind::Chain(chain) => (chain.gpu)(&mut plan, n),
        }
        check(&plan, inputs.len())?;
        Ok(Instance { n, inputs, plan })
    }

    /// With the threads of whichever of rayon's pools it is called in.
    pub fn on_cpu(&self, instance: &Instance<In>, out: &mut [Out]) {
        let Instance { n, ref inputs, .. } = *instance;
        match (&self.kind, rayon::current_num_threads()) {
            (Kind::Chain(chain), _) => (chain.cpu)(inputs, n, out),
            (Kind::Job(job), 1) => (job.cpu)(inputs, 0, out),
            (Kind::Job(job), threads) => {
                let share = n.div_ceil(threads);
                let shares = out.par_chunks_mut(share).enumerate();
                shares.for_each(|(number, out)| (job.cpu)(inputs, number * share, out));
            }
        }
    }

    /// Who is to blame if all cores, or the GPU, disagree with one core.
    pub fn suspects(&self) -> (&'static str, &'static str) {
        match self.kind {
            Kind::Job(_) => ("all cores (does the CPU function start at `first`?)", "the kernel"),
            Kind::Chain(_) => ("all cores", "the GPU"),
        }
    }

    pub fn size_in_words(&self, n: usize) -> String {
        match self.kind {
            Kind::Job(_) => counted(n, "result"),
            Kind::Chain(_) => format!("n = {}", commas(n)),
        }
    }
}

impl<In> Instance<In> {
    pub fn input_bytes(&self) -> f64 {
        self.inputs.iter().map(|input| size_of_val(input.as_slice()) as f64).sum()
    }

    pub fn output_bytes<Out>(&self) -> f64 {
        self.plan.results() as f64 * size_of::<Out>() as f64
    }
}

fn one_launch(plan: &mut Plan, kernel: &'static str, inputs: usize, n: usize) {
    let inputs = Vec::from_iter((0..inputs).map(|index| plan.input(index)));
    let out = plan.output(n);
    let config = plan.one_thread_each(n);
    let mut launch = plan.launch(kernel, config);
    for input in inputs {
        launch.arg(input);
    }
    launch.arg(out).arg(n as i32);
}

fn check(plan: &Plan, inputs: usize) -> Result<()> {
    let outputs = plan.outputs.len();
    ensure!(outputs == 1, "the plan must ask for one output, and it asks for {outputs}");
    let has_empty_buffer = plan.results() == 0 || plan.scratch.iter().any(|one| one.len == 0);
    ensure!(!has_empty_buffer, "the plan asks for a buffer of no elements");
    for step in &plan.steps {
        let places = match step {
            Step::Clear(place) => {
                ensure!(!matches!(place, Place::Input(_)), "the plan may not clear an input");
                vec![*place]
            }
            Step::Launch { arguments, .. } => arguments.iter().filter_map(place_of).collect(),
        };
        for place in places {
            match place {
                Place::Input(index) => ensure!(
                    index < inputs,
                    "the plan uses input {index}, counting from 0, but the job has {}",
                    counted(inputs, "input")
                ),
                Place::Scratch(index) => {
                    ensure!(index < plan.scratch.len(), "the plan uses another plan's buffer");
                }
                Place::Output => {}
            }
        }
    }
    Ok(())
}

fn place_of(value: &Value) -> Option<Place> {
    match value {
        Value::Buffer(buffer) => Some(buffer.0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(write: impl Fn(&mut Plan)) -> String {
        let mut plan = Plan::new(256);
        write(&mut plan);
        check(&plan, 1).unwrap_err().to_string()
    }

    #[test]
    fn a_plan_that_cannot_run_is_refused_in_words() {
        assert!(complaint(|_| {}).contains("asks for 0"));
        assert!(complaint(|plan| _ = [plan.output(1), plan.output(1)]).contains("asks for 2"));
        assert!(complaint(|plan| _ = plan.output(0)).contains("no elements"));
        assert!(complaint(|plan| one_launch(plan, "add", 2, 10)).contains("uses input 1"));
        let clears_its_input = |plan: &mut Plan| {
            plan.output(1);
            plan.clear(plan.input(0));
        };
        assert!(complaint(clears_its_input).contains("may not clear"));
    }
}
