use first_kernel::lesson::one_thread_each;

use super::harness::*;

type Expected = fn(i32) -> i32;

fn starts_with(values: &[i32], index: i32) -> i32 {
    values.get(index as usize).copied().unwrap_or(0)
}

#[test]
#[ignore = "needs NVRTC 12 and 13"]
fn correct_idioms_run_without_a_report() {
    let cases: [(&str, Expected); 15] = [
        ("copies_padding", |i| if i % 2 == 1 { 64 - i % 64 } else { 0 }),
        ("spin_lock", |i| starts_with(&[192, 96, 96], i)),
        ("last_block_sums", |i| starts_with(&[33], i)),
        ("chain_of_blocks", |i| starts_with(&[1, 2, 4], i)),
        ("waits_for_a_later_warp", |i| starts_with(&[7, 7, 7], i)),
        ("swap_loop", |i| starts_with(&[384], i)),
        ("raise_a_flag", |i| starts_with(&[1], i)),
        ("sync_in_each_arm", |i| if i % 2 == 1 { 2 } else { 10 }),
        ("half_warps", |i| ((i % 64) ^ 15) + i % 64 / 16 * 16),
        ("exit_before_barrier", |i| if i % 64 < 40 { 42 - i % 64 } else { 0 }),
        ("warp_sum_with_unused_lanes", |i| starts_with(&[28], i)),
        ("recursion", |i| starts_with(&[0, 1, 1, 2, 3, 5, 8, 13, 21, 34], i % 10)),
        ("structs_and_locals", |i| 2 * (i % 5 + 1) - 1),
        ("indirect_calls", |i| {
            (if i % 2 == 0 { 2 * i } else { -i }) + if i % 3 == 0 { 4 } else { 0 }
        }),
        ("switches", |i| {
            let wide = (i64::from(i) << 40) / 1_000_003 % 1000;
            starts_with(
                &[11, 10, 2 * i, 0, ((i + 100) as i8).into(), wide as i32, 65_536 - i],
                i % 7,
            )
        }),
    ];
    let builds = Builds::of(include_str!("idioms.cu"));
    let check = |kernel, arguments: &[Value], expected: Expected| {
        let expected = Vec::from_iter((0..192).map(expected));
        builds.check(kernel, one_thread_each(192, 64), arguments, &expected, 0.0);
    };
    for (kernel, expected) in cases {
        check(kernel, &[I32(vec![0; 192])], expected);
    }
    let table = Bytes([1 << 32, 3 << 32 | 2, 5 << 32 | 4, 3f64.to_bits()]);
    check("struct_argument", &[table, I32(vec![0; 192])], |i| 3 * (i % 5 + 1));
}
