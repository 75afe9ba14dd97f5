// The kernels of tests/rust/meaning.rs.

use first_kernel_device::*;

macro_rules! remainders {
    ($x:ident) => {{
        let i = thread_idx().x;
        let (a, b) = ($x[i], $x[(i + 1) % $x.len()]);
        let mut turned = a;
        for _ in 0..i % 5 {
            turned = turned * 7.0 % b;
        }
        // The last only looks like a remainder.
        let (negated, cut) = (-(-a % -b), a.trunc().mul_add(3.0, b));
        [a % b, a % 360.0, 1.0 % b, a % 0.25, negated, a.rem_euclid(b), turned, cut]
    }};
}

#[kernel]
fn remainders_f32(x: &[f32], mut out: Output<[f32; 8]>) {
    *out.mine().unwrap() = remainders!(x);
}

#[kernel]
fn remainders_f64(x: &[f64], mut out: Output<[f64; 8]>) {
    *out.mine().unwrap() = remainders!(x);
}

#[kernel]
fn maths(x: &[f64], mut out: Output<[[f64; 6]; 2]>) {
    let x = x[thread_idx().x];
    let roots = [(x * -9.0).fract(), x.cbrt(), x.exp2(), x.exp_m1(), x.ln_1p(), x.log(3.0)];
    let angles = [x.sin_cos().1, x.asin(), x.acos(), x.atan(), x.sinh(), x.cosh()];
    *out.mine().unwrap() = [roots, angles];
}

#[kernel]
fn in_a_loop(x: &[u32], mut out: Output<u32>) {
    let t = thread_idx().x;
    for round in 0..2 {
        shared!(tile: [u32; 8192]);
        unsafe {
            match round {
                0 => (*tile)[t] = x[t],
                _ => *out.mine().unwrap() = (*tile)[31 - t],
            }
            sync_threads();
        }
    }
}

fn the_tile() -> *mut [u32; 8192] {
    shared!(tile: [u32; 8192]);
    tile
}

#[inline(never)]
fn read_the_tile(index: usize) -> u32 {
    unsafe { (*the_tile())[index] }
}

#[kernel]
fn behind_a_function(x: &[u32], mut out: Output<u32>) {
    let t = thread_idx().x;
    unsafe {
        (*the_tile())[t] = x[t];
        sync_threads();
    }
    *out.mine().unwrap() = read_the_tile(31 - t);
}

// Three copies of this tile would not fit.
#[kernel]
fn in_an_unrolled_loop(x: &[u32], mut out: Output<u32>) {
    let t = thread_idx().x;
    let mut value = x[t];
    for _ in 0..3 {
        shared!(tile: [u32; 8192]);
        unsafe {
            (*tile)[t] = value;
            sync_threads();
            value = (*tile)[31 - t];
            sync_threads();
        }
    }
    *out.mine().unwrap() = value;
}

macro_rules! tiles {
    ($($name:ident),*) => {$(
        let $name = {
            shared!(tile: [u32; 32]);
            tile
        };
    )*};
}

#[kernel]
fn of_one_name(x: &[u32], mut out: Output<u32>) {
    let t = thread_idx().x;
    tiles!(first, second);
    unsafe {
        (*first)[t] = x[t];
        (*second)[t] = 100;
        sync_threads();
        *out.mine().unwrap() = (*first)[31 - t] + (*second)[31 - t] - 100;
    }
}

#[kernel]
fn walks_down(x: &[u32], mut out: Output<u32>) {
    let t = thread_idx().x;
    shared!(tile: [u32; 4]);
    let first = tile.cast::<u32>();
    let (mut place, mut sum) = (first.wrapping_add(t), 0);
    unsafe { *place = x[t] };
    while place >= first {
        sum += unsafe { *place };
        place = place.wrapping_sub(1 << 24);
    }
    *out.mine().unwrap() = sum;
}

#[kernel]
fn special(x: &[f32], mut out: Output<[f32; 8]>) {
    let x = x[global_idx().x];
    let (exp, ln, sin, cos) = (x.fast_exp(), x.fast_ln(), x.fast_sin(), x.fast_cos());
    *out.mine().unwrap() = [x.exp(), x.exp2(), x.tanh(), x.rsqrt(), exp, ln, sin, cos];
}
