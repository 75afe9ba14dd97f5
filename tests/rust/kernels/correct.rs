// Correct kernels in many styles. None may draw a finding or a warning.

// launch: iter_sum<<<2, 32>>>(counting(256), output(64))
// launch: sorts<<<1, 32>>>(random(256), output(32))
// launch: maths<<<1, 32>>>(random(32), output(32))
// launch: doubles<<<1, 32>>>(random(32), output(32))
// launch: wide<<<1, 32>>>(counting(32), output(32), 7)
// launch: hist<<<2, 64>>>(counting(128), zeros(16))
// launch: scan<<<1, 64>>>(counting(64), output(64))
// launch: helper<<<1, 64>>>(counting(64), output(64))
// launch: vec4<<<1, 32>>>(random(32), output(32), {2.0, 3})
// launch: minmax<<<2, 32>>>(counting(64), zeros(4), zeros(1))
// launch: enums<<<1, 32>>>(counting(32), output(32), true)
// launch: bits<<<1, 32>>>(counting(32), output(32))
// launch: votes<<<1, 32>>>(counting(32), output(32))
// launch: matmul<<<(2, 2), (8, 8)>>>(random(256), random(256), output(256), 16)
// launch: early<<<2, 32>>>(counting(40), output(40))
// launch: bytes<<<1, 32>>>(counting(64), output(32))
// launch: lock<<<2, 32>>>(zeros(1), zeros(1))
// launch: recurse<<<1, 8>>>(output(8))
// launch: table<<<1, 32>>>(output(32))
// launch: shared_slices<<<1, 32>>>(counting(32), output(32))
// launch: prints<<<1, 1>>>(2.5, -3)
// launch: dynamic<<<1, 32>>>(output(32))

#![no_std]

use core::sync::atomic::Ordering::*;
use first_kernel_device::*;

#[kernel]
pub fn iter_sum(x: &[f32], mut out: Output<f32>) {
    let i = global_idx().x;
    if let Some(o) = out.mine() {
        *o = x.chunks_exact(4).nth(i).unwrap().iter().map(|v| v * v).sum();
    }
}

#[kernel]
fn sorts(x: &[f32], mut out: Output<f32>) {
    let i = global_idx().x;
    let mut w: [f32; 8] = x[8 * i..][..8].try_into().unwrap();
    w.sort_unstable_by(f32::total_cmp);
    *out.mine().unwrap() = w[4];
}

#[kernel]
fn maths(x: &[f32], mut out: Output<f32>) {
    let v = x[global_idx().x].abs() + 0.5;
    *out.mine().unwrap() = v.sin()
        + (v * 1e9).cos()
        + v.tan()
        + v.tanh()
        + v.ln()
        + v.log2()
        + v.log10()
        + v.powf(1.5)
        + v.powi(-3)
        + v.round()
        + v.trunc()
        + v.floor()
        + v.ceil()
        + v.atan2(2.0)
        + v.hypot(1.0)
        + v.mul_add(2.0, 1.0)
        + v % 0.3
        + v.max(1.0)
        + v.clamp(0.0, 1.0)
        + v.signum()
        + v.copysign(-1.0)
        + (v as i32) as f32
        + (v as u8) as f32;
}

#[kernel]
fn doubles(x: &[f64], mut out: Output<f64>) {
    let v = x[global_idx().x].abs() + 0.5;
    *out.mine().unwrap() =
        v.sin() + v.exp() + v.sqrt() + v.powf(0.3) + (v as u64) as f64 + v.min(0.7);
}

#[kernel]
fn wide(x: &[u64], mut out: Output<u64>, m: u64) {
    let v = x[global_idx().x] as u128;
    *out.mine().unwrap() = ((v * 0xdead_beef_dead_beef_dead) % (m as u128 + (1 << 70)) >> 9) as u64
        ^ (v as u64).isqrt()
        ^ (v as u64).pow(3);
}

#[kernel]
fn hist(x: &[u32], out: &[AtomicU32]) {
    shared!(max: [AtomicU32; 16]);
    let t = thread_idx().x;
    unsafe {
        if t < 16 {
            (*max)[t].store(0, Relaxed);
        }
        sync_threads();
        (*max)[x[global_idx().x] as usize % 16].fetch_add(1, Relaxed);
        sync_threads();
        if t < 16 {
            out[t].fetch_add((*max)[t].load(Relaxed), SeqCst);
        }
    }
}

#[kernel]
fn scan(x: &[i32], mut out: Output<i32>) {
    shared!(a: [i32; 64]);
    shared!(b: [i32; 64]);
    let (mut from, mut to) = (a, b);
    let t = thread_idx().x;
    unsafe {
        (*from)[t] = x[t];
        let mut d = 1;
        while d < block_dim().x {
            sync_threads();
            (*to)[t] = (*from)[t] + if t >= d { (*from)[t - d] } else { 0 };
            core::mem::swap(&mut from, &mut to);
            d *= 2;
        }
        *out.mine().unwrap() = (*from)[t];
    }
}

// Left to themselves, rustc and LLVM each copy this call, or a barrier, into both arms of an `if`.
#[inline(never)]
unsafe fn rotate(v: i32) -> i32 {
    shared!(größe: [i32; 64]);
    let t = thread_idx().x;
    unsafe {
        (*größe)[t] = v;
        sync_threads();
        let r = (*größe)[(t + 1) % 64];
        sync_threads();
        r
    }
}

#[kernel]
fn helper(x: &[i32], mut out: Output<i32>) {
    let odd = thread_idx().x % 2 == 1;
    let mut v = if odd { x[thread_idx().x] } else { 1 };
    v = unsafe { rotate(v) };
    if odd {
        v += x[0];
    }
    v = unsafe { rotate(v) };
    if odd {
        v *= x[3];
    }
    *out.mine().unwrap() = v;
}

#[repr(C, align(16))]
#[derive(Clone, Copy)]
struct F4([f32; 4]);
#[repr(C, align(16))]
#[derive(Clone, Copy)]
struct G4 {
    v: [f32; 4],
}
#[repr(C)]
#[derive(Clone, Copy)]
struct P {
    k: f32,
    n: u32,
}
#[kernel]
fn vec4(x: &[G4], mut out: Output<G4>, p: P) {
    let v = F4(x[global_idx().x].v);
    *out.mine().unwrap() = G4 { v: v.0.map(|e| e * p.k + p.n as f32) };
}

#[kernel]
fn minmax(x: &[i32], o: &[AtomicI32], big: &[AtomicU64]) {
    let v = x[global_idx().x];
    o[0].fetch_max(v, Relaxed);
    o[1].fetch_min(-v, AcqRel);
    o[2].fetch_sub(v, Release);
    let _ = o[3].fetch_update(Relaxed, Relaxed, |old| Some(old + 2));
    big[0].fetch_or(1 << v, Relaxed);
}

enum Shape {
    A(f32),
    B { w: u8 },
    C,
}

#[kernel]
fn enums(x: &[u32], mut out: Output<f32>, flag: bool) {
    let v = x[global_idx().x];
    let s = match v % 7 {
        0 => Shape::A(v as f32),
        1 | 2 => Shape::B { w: v as u8 },
        3 if flag => Shape::A(0.5),
        _ => Shape::C,
    };
    *out.mine().unwrap() = match core::hint::black_box(s) {
        Shape::A(f) => f,
        Shape::B { w } => w.into(),
        Shape::C => -1.0,
    };
}

#[kernel]
fn bits(x: &[u32], mut out: Output<u32>) {
    let v = x[global_idx().x];
    *out.mine().unwrap() = v.rotate_left(v)
        ^ v.swap_bytes()
        ^ v.count_ones()
        ^ v.leading_zeros()
        ^ v.trailing_zeros()
        ^ v.reverse_bits()
        ^ v.saturating_mul(1 << 29)
        ^ v.checked_sub(9).unwrap_or(3)
        ^ (v as i32 - 9).rem_euclid(5) as u32
        ^ (v as u64).rotate_right(v) as u32
        ^ (v as u16).swap_bytes() as u32;
}

#[kernel]
fn votes(x: &[f32], mut out: Output<f32>) {
    let v = x[global_idx().x];
    unsafe {
        *out.mine().unwrap() = ballot(v > 9.0).count_ones() as f32
            + shuffle(v, 3)
            + shuffle_up(v, 1)
            + shuffle_xor(v, 1);
    }
}

#[kernel]
fn matmul(a: &[f32], b: &[f32], #[rows_of(n)] mut c: Output2d<f32>, n: usize) {
    shared!(ta: [[f32; 8]; 8]);
    shared!(tb: [[f32; 8]; 8]);
    let (t, g) = (thread_idx(), global_idx());
    let mut sum = 0.0;
    for k in (0..n).step_by(8) {
        unsafe {
            (*ta)[t.y][t.x] = a[g.y * n + k + t.x];
            (*tb)[t.y][t.x] = b[(k + t.y) * n + g.x];
            sync_threads();
            for j in 0..8 {
                sum += (*ta)[t.y][j] * (*tb)[j][t.x];
            }
            sync_threads();
        }
    }
    if let Some(c) = c.mine() {
        *c = sum;
    }
}

#[kernel]
fn early(x: &[i16], mut out: Output<i16>) {
    shared!(s: [i16; 32]);
    let (t, i) = (thread_idx().x, global_idx().x);
    let inside = i < x.len();
    unsafe {
        if inside {
            (*s)[t] = x[i];
        } else {
            (*s)[t] = 0;
        }
        sync_threads();
        if inside {
            *out.mine().unwrap() = (*s)[31 - t];
        }
    }
}

#[kernel]
fn bytes(x: &[u8], mut out: Output<bool>) {
    let i = global_idx().x;
    *out.mine().unwrap() = x[i..2 * i] == x[..i]
        || x[i..].starts_with(&[3, 4])
        || x[..i].contains(&9)
        || core::str::from_utf8(&x[i..]).is_err();
}

#[kernel]
fn lock(flag: &[AtomicU32], total: *mut [u32]) {
    if thread_idx().x != 0 {
        return;
    }
    while flag[0].compare_exchange(0, 1, Acquire, Relaxed).is_err() {}
    unsafe {
        (*total)[0] += 1;
    }
    flag[0].store(0, Release);
}

fn fib(n: u32) -> u32 {
    if n < 2 { n } else { fib(n - 1) + fib(n - 2) }
}

#[kernel]
fn recurse(mut out: Output<u32>) {
    *out.mine().unwrap() = fib(global_idx().x as u32);
}

const T: [u16; 5] = [3, 1, 4, 1, 5];

#[kernel]
fn table(mut out: Output<u16>) {
    let mut l = [0u16; 40];
    l[global_idx().x] = 7;
    *out.mine().unwrap() = T[global_idx().x % 5] + l.iter().rev().skip(3).sum::<u16>();
}

#[kernel]
fn shared_slices(x: &[f32], mut out: Output<f32>) {
    shared!(s: [f32; 32]);
    let t = thread_idx().x;
    unsafe {
        (*s)[t] = x[t];
        sync_threads();
        let all: &[f32; 32] = &*s;
        *out.mine().unwrap() =
            all[..=t].iter().sum::<f32>() + all.get(t + 1).copied().unwrap_or(0.0);
    }
}

#[kernel]
fn prints(x: f32, n: i8) {
    print_line!("plain 100% {{é}}");
    print_line!("{x:8.3} {n} {} {:.2?} {:?}", true, 7usize, x as f64,);
}

#[kernel]
fn dynamic(mut out: Output<u32>) {
    let fs: [&dyn Fn(u32) -> u32; 2] = [&|x| x + 1, &|x| x * 3];
    let i = global_idx().x;
    *out.mine().unwrap() = core::hint::black_box(fs)[i % 2](i as u32);
}
