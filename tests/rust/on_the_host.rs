//! The book's kernels and solutions also compile for the host, so an editor and Clippy can read them.

macro_rules! modules {
    ($($name:ident = $path:literal,)*) => {$(
        #[path = $path]
        mod $name;
    )*};
}

modules! {
    add = "../../kernels/rust/add.rs",
    bell = "../../kernels/rust/bell.rs",
    bounce = "../../kernels/rust/bounce.rs",
    image = "../../kernels/rust/image.rs",
    notebook = "../../kernels/rust/notebook.rs",
    sum = "../../kernels/rust/sum.rs",
    sum_wrong = "../../kernels/rust/sum_wrong.rs",
    transpose = "../../kernels/rust/transpose.rs",
    histogram = "../../exercises/solutions/rust/histogram.rs",
    peak = "../../exercises/solutions/rust/peak.rs",
}

#[test]
#[should_panic = "this runs only in a kernel"]
fn a_thread_has_no_index_on_the_host() {
    first_kernel_device::global_idx();
}
