//! One thread of a launch, line by line.

use std::convert::Infallible;

use first_kernel_clang::Clang;
use first_kernel_compilation::{Request, normalise};
use first_kernel_host::Error;
use first_kernel_runner::Settings;
use first_kernel_runner::debug::{self, Index};
use first_kernel_sim::DEFAULT_BUDGET;
use first_kernel_views::View;

/// Shows each line that one thread runs, and the variables that change, as `first-kernel trace`
/// does. `launch` is a launch line, such as `add<<<3, 4>>>(counting(10), [100; 10], output(10), 10)`.
/// It runs on the simulator, with buffers of its own.
///
/// # Errors
/// If the source does not compile, or the launch does not fit it or has no such thread.
pub fn trace(source: &str, launch: &str, block: u32, thread: u32) -> Result<View, Error> {
    let source =
        normalise(&format!("{}\n// launch: {launch}\n", source.trim_start_matches(['\r', '\n'])));
    let clang = Clang::find_or_install();
    let mut compile = |request: &Request| {
        Ok::<_, Infallible>(clang.clone().and_then(|clang| clang.compile(request)))
    };
    let settings = Settings { budget: DEFAULT_BUDGET, ..Settings::default() };
    let [block, thread] = [block, thread].map(|number| Index([number, 0, 0]));
    let Ok((report, trace)) =
        debug::trace(&Request::new("cell.cu", &source), &mut compile, settings, block, thread);
    let trace = trace.ok_or_else(|| {
        crate::show_in_a_notebook(Error::Source(report.error.unwrap_or_default()))
    })?;
    let mut view = View::default();
    view.listing(&trace.to_string());
    Ok(view)
}
