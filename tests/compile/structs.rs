//! The checked launch compares a buffer's elements with the kernel's struct.

use common::{assert_has, device, shape};
use first_kernel::cudarc::driver::{DeviceRepr, ValidAsZeroBits};
use first_kernel::{CheckedKernel, Compiler, Error};

use super::harness::compilers;

const SOURCE: &str = r#"
struct Item { float weight; int tag; };
struct Opaque;
template <int N> struct Row { float cells[N]; };
typedef Item Alias;
extern "C" __global__ void items(int n, const Alias* __restrict__ items) {}
extern "C" __global__ void opaque(int n, Opaque* items) {}
extern "C" __global__ void bytes(int n, void* items) {}
extern "C" __global__ void nothing() {}
__global__ void mangled(int n, Item items[]) {}
__global__ void overloaded(int) {}
__global__ void overloaded(float) {}
template <int N> __global__ void rows(int n, Row<N>* rows) {}
"#;

#[repr(C)]
struct Host<const BYTES: usize>([u8; BYTES]);
// SAFETY: it is `repr(C)` and holds only numbers.
unsafe impl<const BYTES: usize> DeviceRepr for Host<BYTES> {}
// SAFETY: as above.
unsafe impl<const BYTES: usize> ValidAsZeroBits for Host<BYTES> {}

fn launch<T: DeviceRepr + ValidAsZeroBits>(
    kernel: &CheckedKernel,
    len: usize,
) -> Result<(), Error> {
    let stream = device().default_stream();
    let buffer = stream.alloc_zeros::<T>(len)?;
    // SAFETY: these kernels touch nothing.
    unsafe { kernel.launch_builder(&stream).arg(&0).arg(&buffer).launch(shape([1; 3], [1; 3])) }
}

fn load(source: &str, name: &str) -> CheckedKernel {
    compilers();
    CheckedKernel::load(&device(), first_kernel::compile("k.cu", source).unwrap(), name).unwrap()
}

#[test]
#[ignore = "needs NVRTC"]
fn a_struct_of_another_size_is_refused() {
    let items = load(SOURCE, "items");
    let error = launch::<Host<16>>(&items, 4).unwrap_err().to_string();
    assert_has(
        &error,
        &["argument 2 of `items`", "have 8 bytes", "Host<16>`, whose elements have 16"],
    );
    launch::<Host<4>>(&items, 1).unwrap_err();
    launch::<Host<16>>(&load(SOURCE, "_Z7manglediP4Item"), 4).unwrap_err();

    let compiled = Compiler::new(&device()).instance("rows<100>").compile("k.cu", SOURCE).unwrap();
    let name = compiled.name_of("rows<100>").unwrap();
    let rows = CheckedKernel::load(&device(), compiled.ptx(), name).unwrap();
    launch::<Host<400>>(&rows, 4).unwrap();
    assert_has(&launch::<Host<8>>(&rows, 4).unwrap_err().to_string(), &["400 bytes"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn what_may_be_right_is_accepted() {
    let items = load(SOURCE, "items");
    launch::<Host<8>>(&items, 4).unwrap();
    launch::<f32>(&items, 4).unwrap();
    launch::<u8>(&items, 4).unwrap();
    launch::<[f32; 4]>(&items, 4).unwrap();
    launch::<Host<16>>(&items, 1).unwrap();
    launch::<Host<12>>(&load(SOURCE, "opaque"), 4).unwrap();
    launch::<Host<12>>(&load(SOURCE, "bytes"), 4).unwrap();
}

#[test]
#[ignore = "needs NVRTC"]
fn a_vector_takes_any_elements_that_fill_it_evenly() {
    let points = load("extern \"C\" __global__ void k(int n, const float3 *points) {}", "k");
    launch::<f32>(&points, 4).unwrap();
    launch::<Host<12>>(&points, 4).unwrap();
    launch::<Host<24>>(&points, 4).unwrap();
    assert_has(&launch::<[f32; 4]>(&points, 4).unwrap_err().to_string(), &["12 bytes", "have 16"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn the_two_16_bit_floats_are_told_apart() {
    #[allow(non_camel_case_types, dead_code, reason = "it stands for the `half` crate's type")]
    struct bf16(u16);
    // SAFETY: it is a plain integer.
    unsafe impl DeviceRepr for bf16 {}
    // SAFETY: as above.
    unsafe impl ValidAsZeroBits for bf16 {}

    let source = "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n\
        extern \"C\" __global__ void one(int, half*) {}\n\
        extern \"C\" __global__ void pair(int, half2*) {}\n\
        extern \"C\" __global__ void brain(int, __nv_bfloat16*) {}";
    for name in ["one", "pair"] {
        let error = launch::<bf16>(&load(source, name), 4).unwrap_err().to_string();
        assert_has(&error, &["a buffer of `bf16`", "different formats"]);
    }
    launch::<bf16>(&load(source, "brain"), 4).unwrap();
}
