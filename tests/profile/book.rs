//! Part IV's things to change, done as a reader would do them.

use common::{assert_has, first_kernel, outcome};
use rayon::prelude::*;
use xtask::files;

/// A file of `kernels/`, a kernel, what to replace, and a phrase of the output.
type Experiment = (&'static str, &'static str, &'static [[&'static str; 2]], &'static str);

const SWIZZLE: &[[&str; 2]] = &[
    ["[TILE][TILE + 1]", "[TILE][TILE]"],
    ["tile[y][x]", "tile[y][x ^ y]"],
    ["tile[x][y]", "tile[x][y ^ x]"],
];
const LARGER_TILE: &[[&str; 2]] =
    &[["TILE = 16", "TILE = 32"], ["(8, 8), (16, 16)", "(4, 4), (32, 32)"]];
const LONGER_ROWS: &[[&str; 2]] = &[["[BLOCK][DIGITS]", "[BLOCK][DIGITS + 1]"]];

const EXPERIMENTS: [Experiment; 15] = [
    ("costs", "nearest_by_point", &[["DIMENSIONS = 32", "DIMENSIONS = 2"]], "8 a request"),
    ("costs", "walk_by_warp", &[["i / 32", "i / 16"]], "32 of 32 divide a warp"),
    ("costs", "walk_by_warp", &[["i / 32", "i / 64"]], "active lanes    32.0 of 32"),
    ("costs", "digits_by_thread", LONGER_ROWS, "1,024 requests, 0 bank conflicts"),
    ("costs", "digits_by_thread", LONGER_ROWS, "! shared loads    2,048 requests, 5,"),
    ("costs", "settle_double", &[["0.99 ", "0.99f "]], "`0.3` is a `double`"),
    ("transpose", "transpose_padded", &[["[TILE + 1]", "[TILE + 2]"]], "2,048 bank conflicts"),
    (
        "transpose",
        "transpose_padded",
        &[["[TILE + 1]", "[TILE + 3]"]],
        "loads    2,048 requests, 0",
    ),
    ("transpose", "transpose_padded", SWIZZLE, "loads    2,048 requests, 0"),
    ("transpose", "transpose_padded", SWIZZLE, "0.0 256.0 512.0 768.0"),
    ("transpose", "transpose_padded", &[["256", "250"], ["65536", "62500"]], ": 4.6"),
    ("matmul", "matmul_tiled", LARGER_TILE, "4,096 requests, 16,384 sectors"),
    ("matmul", "matmul_tiled", LARGER_TILE, "shared loads    131,072 requests"),
    ("matmul_fast", "matmul_registers", &[["TILE + 4", "TILE"]], "7,680 bank conflicts"),
    ("matmul_fast", "matmul_prefetch", &[["current = 1 - current;", ""]], "data race"),
];

#[test]
#[ignore = "needs NVRTC"]
fn each_experiment_ends_as_its_chapter_says() {
    EXPERIMENTS.par_iter().for_each(|(file, kernel, replacements, phrase)| {
        let mut source = files::read(&format!("kernels/{file}.cu")).unwrap();
        for [old, new] in *replacements {
            assert!(source.contains(old), "{file} has no `{old}`");
            source = source.replace(old, new);
        }
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("mine.cu"), source).unwrap();
        let flags = ["run", "mine.cu", "--profile", "--kernel", kernel];
        let (_, text) = outcome(first_kernel().current_dir(&folder).args(flags));
        assert_has(&text, &[phrase]);
    });
}
