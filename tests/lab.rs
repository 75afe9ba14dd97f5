//! What the notebooks show, without the wait for evcxr.

use common::{assert_has, device, shape};
use first_kernel::cudarc::driver::{CudaSlice, LaunchConfig};
use first_kernel::lesson::one_thread_each;
use first_kernel::{is_simulator, lab};

/// Rehearses `body` with `in` counting up from 0 and `out` zeroed, each of `n` floats.
fn rehearse(body: &str, n: usize, config: LaunchConfig) -> String {
    let ctx = device();
    let stream = ctx.default_stream();
    let source = format!(
        "extern \"C\" __global__ void k(float* in, float* out, int n) {{\n\
         int i = blockIdx.x * blockDim.x + threadIdx.x;\n{body}\n}}"
    );
    let kernel = lab::kernel(&ctx, &source).unwrap();
    let input: Vec<f32> = (0..n).map(|i| i as f32).collect();
    let d_in = stream.clone_htod(&input).unwrap();
    let mut d_out = stream.alloc_zeros::<f32>(n).unwrap();
    let len = n as i32;
    let mut launch = kernel.launch_builder(&stream);
    launch.arg(&d_in).arg(&mut d_out).arg(&len);
    // SAFETY: the rehearsal stops the launch if the kernel strays.
    let view = unsafe { launch.rehearse_and_launch(config) };
    drop(launch);
    assert_eq!(stream.clone_dtoh(&d_in).unwrap(), input, "{view}");
    view.to_string()
}

#[test]
#[ignore = "needs NVRTC"]
fn any_write_to_a_buffer_passed_by_shared_reference_is_refused() {
    let writes = [
        "if (i == 7) in[i] = -1;",
        "if (i == 7) atomicAdd(&in[i], 1.0f);",
        "if (i == 7) ((char*)in)[4 * i + 3] = 1;",
        "float* either = i == 7 ? in : out; either[i] = -1;",
    ];
    for body in writes {
        assert_has(
            &rehearse(body, 8, one_thread_each(8, 4)),
            &[
                "argument 1 was passed by `&`",
                "thread 3 of block 1 writes element 7",
                "Not launched",
            ],
        );
    }
    let after_the_trace_ends = "out[i] = in[i]; if (i == n - 1) in[i] = -1;";
    let text = rehearse(after_the_trace_ends, 1 << 20, one_thread_each(1 << 20, 256));
    assert_has(&text, &["writes element 1048575", "Not launched"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn kernels_that_only_read_their_input_are_launched() {
    let bodies = [
        "out[i] = in[i];",
        "out[i] = __ldg(in + i);",
        "*(out + i) += *(in + n - 1 - i);",
        "out[i] = ((volatile float*)in)[i];",
        "if (i < n / 4) ((float4*)out)[i] = ((float4*)in)[i];",
        "if (i < n / 2) reinterpret_cast<double*>(out)[i] = reinterpret_cast<double*>(in)[i];",
        "memcpy(out + i, in + i, sizeof(float));",
        "for (int j = i; j < n; j += gridDim.x * blockDim.x) out[j] = 2 * in[j];",
        "atomicAdd(out, in[i]);",
        "atomicMax((int*)out + (int)in[i] % 4, i);",
        "float x = in[i]; for (int d = 16; d; d >>= 1) x += __shfl_xor_sync(~0u, x, d); out[i] = x;",
        "__shared__ float s[32]; s[threadIdx.x] = in[i]; __syncthreads(); out[i] = s[31 - threadIdx.x];",
        "float w[5]; for (int j = 0; j < 5; j++) w[j] = in[(i + j) % n]; w[i % 5] = 0; out[i] = w[n % 5];",
        "in += i; out += i; *out = *in;",
        "float* t = in; in = out; out = t; in[i] = out[i];",
        "float* from = i & 1 ? in : out; out[i] = from[i] + 1;",
        "if (n < 0) in[i] = 0; out[i] = 1;",
        "struct P { float x, y; }; if (i < n / 2) { P p = ((P*)in)[i]; p.x++; ((P*)out)[i] = p; }",
        "auto twice = [](float& to, float& from) { to = 2 * from; }; twice(out[i], in[i]);",
        "float local = in[i]; float* p = i % 3 ? &local : out + i; *p = 5; out[i] = local;",
        "out[(int)in[i]] = ((unsigned char*)in)[i];",
    ];
    for body in bodies {
        let text = rehearse(body, 64, one_thread_each(64, 32));
        assert!(text.contains("Launched on") && !text.contains("Not rehearsed"), "{body}\n{text}");
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn counts_and_gaps_are_true_of_the_whole_launch() {
    let text = rehearse("out[i] = in[i];", 1_000_000, one_thread_each(1_000_000, 250));
    assert_has(&text, &["1,000,000 of 1,000,000 threads touched `out`"]);
    assert!(!text.contains("Not written"), "{text}");
    let text = rehearse("if (i >= 4 && i < 10) out[i] = 1;", 12, one_thread_each(12, 4));
    assert_has(&text, &["Not written: 6 elements (0 to 3, 10 and 11)."]);
}

/// The rows of the pictures that hold `letter`.
fn marked(text: &str, letter: &str) -> Vec<String> {
    let is_marked = |row: &Vec<&str>| {
        row.first().is_some_and(|block| block.parse::<u32>().is_ok()) && row.contains(&letter)
    };
    let rows = text.lines().map(|line| line.split_whitespace().collect());
    rows.filter(is_marked).map(|row| format!("{} {}", row[0], row[1])).collect()
}

#[test]
#[ignore = "needs NVRTC"]
fn the_picture_is_centred_on_the_mistake() {
    let config = one_thread_each(1_000_000, 250);
    let far_overrun = rehearse("out[i == 999000 ? 5 * n : i] = 1;", 1_000_000, config);
    assert_eq!(marked(&far_overrun, "X"), ["3996 0"], "{far_overrun}");
    let far_race = rehearse("out[i == 900000 ? 1000 : i] = i;", 1_000_000, config);
    assert_eq!(marked(&far_race, "!"), ["4 0", "3600 0"], "{far_race}");
}

#[test]
#[ignore = "needs NVRTC"]
fn inputs_shared_arrays_and_two_dimensions_are_drawn() {
    let body = "__shared__ float s[4]; s[i] = in[i]; __syncthreads(); out[i] = s[3 - i];";
    let text = rehearse(body, 4, one_thread_each(4, 4));
    assert_has(&text, &["elements of `in`", "elements of `out`", "elements of `s`"]);
    let body = "int y = threadIdx.y; if (i < 3 && y < 2) out[y * 3 + i] = 1;";
    let text = rehearse(body, 6, shape([2, 1, 1], [2, 3, 1]));
    assert_has(&text, &["Threads by x and y:\n###.\n###.\n....\n"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn every_thread_that_fails_an_assertion_is_marked() {
    let body = "int y = threadIdx.y; assert(i != 8 && i != 15); out[y * 16 + i] = 1;";
    let text = rehearse(body, 80, shape([2, 1, 1], [8, 5, 1]));
    assert_has(&text, &[&format!("Threads by x and y:\n{}", "########X######X\n".repeat(5))]);
}

#[test]
fn a_buffer_or_a_view_is_shown_as_a_grid_or_an_image() {
    let stream = device().default_stream();
    let numbers = stream.clone_htod(&Vec::from_iter(0..3072)).unwrap();
    let corners = lab::grid(&numbers, 64).unwrap().to_string();
    assert_has(&corners, &["48 rows of 64", " 63\n", " 3008 ", " 3071"]);
    let part = lab::grid(&numbers.slice(10..14), 2).unwrap().to_string();
    assert_has(&part, &["0  10  11\n", "1  12  13"]);
    let image = lab::image(&numbers, 64).unwrap().to_string();
    assert_has(&image, &["64 wide and 48 high", "Black is 0", "white is 3,07"]);
    for width in [0, 100] {
        assert_has(&lab::grid(&numbers, width).unwrap_err().to_string(), &["cannot be laid out"]);
        assert_has(&lab::image(&numbers, width).unwrap_err().to_string(), &["cannot be laid out"]);
    }
}

#[test]
fn an_unwritten_element_is_not_shown_as_a_number() {
    let ctx = device();
    if !is_simulator(&ctx) {
        return common::say_skipped("only the simulator knows what is unwritten");
    }
    let stream = ctx.default_stream();
    // SAFETY: nothing reads the second element as a number.
    let mut half: CudaSlice<f32> = unsafe { stream.alloc(2) }.unwrap();
    stream.memcpy_htod(&[1.5], &mut half.slice_mut(..1)).unwrap();
    assert_has(&lab::buffer(&half).unwrap().to_string(), &["1.5  unwritten"]);
    assert_has(&lab::image(&half, 2).unwrap().to_string(), &["Pink is unwritten or no number: 1"]);
    // The download is refused, and that leaves the device usable.
    assert!(stream.clone_dtoh(&half).is_err());
    assert_eq!(stream.clone_dtoh(&half.slice(..1)).unwrap(), [1.5]);
    stream.synchronize().unwrap();
}

#[test]
#[ignore = "needs NVRTC"]
fn a_launch_too_large_to_rehearse_cannot_overwrite_an_input() {
    let n = 1 << 24;
    let text = rehearse("in[i] = out[i];", n, one_thread_each(n, 256));
    assert_has(&text, &["can write to `in`", "Not launched"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn a_loop_that_is_proved_endless_gets_no_advice_to_launch_anyway() {
    let text = rehearse("while (((volatile float*)out)[0] == 0) {}", 4, one_thread_each(4, 4));
    assert_has(&text, &["endless loop", "Not launched"]);
    assert!(!text.contains("`launch`"), "{text}");
}

#[test]
#[ignore = "needs NVRTC"]
fn a_heading_has_the_name_that_the_source_gives_a_kernel() {
    let ctx = device();
    let (kernel, stream) =
        (lab::kernel(&ctx, "__global__ void idle() {}").unwrap(), ctx.default_stream());
    // SAFETY: the kernel does nothing.
    let view = unsafe { kernel.launch_builder(&stream).rehearse_and_launch(one_thread_each(1, 1)) };
    assert!(view.to_string().starts_with("idle: "), "{view}");
}
