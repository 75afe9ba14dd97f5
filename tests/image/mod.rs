//! The `image` example: the files it reads, those it refuses, and the pictures in the book.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use common::{Folder, ROOT, expect};
use png::{BitDepth, ColorType};

/// Odd, so that rows of packed pixels end in the middle of a byte.
const WIDTH: usize = 19;
const HEIGHT: usize = 11;
const WHITE: [u8; 3] = [255; 3];
const PALETTE: [[u8; 3]; 4] = [[200, 30, 10], [0, 90, 250], [40, 220, 60], [5, 5, 5]];

/// A way to save a picture: each entry of `colours` is a pixel's samples and how it should look.
struct Kind {
    colour: ColorType,
    depth: u8,
    transparency: &'static [u8],
    colours: Vec<(Vec<u16>, [u8; 3])>,
}

fn kinds() -> Vec<Kind> {
    let kind = |colour, depth, transparency, colours| Kind { colour, depth, transparency, colours };
    let mut kinds = Vec::new();
    for depth in [1, 2, 4, 8, 16] {
        let top = u16::MAX >> (16 - depth);
        let grey = |value: u16| (vec![value], [(u32::from(value) * 255 / u32::from(top)) as u8; 3]);
        kinds.push(kind(ColorType::Grayscale, depth, &[], [0, top / 3, top].map(grey).into()));
        kinds.push(kind(
            ColorType::Grayscale,
            depth,
            &[0, 0],
            vec![(vec![0], WHITE), grey(top / 3 + 1)],
        ));
    }
    for depth in [1, 2, 4, 8] {
        let entries = (0..).zip(PALETTE).take(1 << depth).map(|(index, rgb)| (vec![index], rgb));
        let mut colours: Vec<_> = entries.collect();
        kinds.push(kind(ColorType::Indexed, depth, &[], colours.clone()));
        colours[0].1 = WHITE;
        kinds.push(kind(ColorType::Indexed, depth, &[0], colours));
    }
    for (depth, scale) in [(8, 1), (16, 257)] {
        let pixel =
            |samples: &[u8], rgb| (samples.iter().map(|&s| u16::from(s) * scale).collect(), rgb);
        kinds.push(kind(ColorType::Rgb, depth, &[], PALETTE.map(|rgb| pixel(&rgb, rgb)).into()));
        let keyed = vec![pixel(&[0, 0, 0], WHITE), pixel(&[9, 80, 0], [9, 80, 0])];
        kinds.push(kind(ColorType::Rgb, depth, &[0; 6], keyed));
        let grey =
            vec![pixel(&[70, 255], [70; 3]), pixel(&[70, 0], WHITE), pixel(&[0, 51], [204; 3])];
        kinds.push(kind(ColorType::GrayscaleAlpha, depth, &[], grey));
        let rgba = vec![
            pixel(&[9, 80, 200, 255], [9, 80, 200]),
            pixel(&[9, 80, 200, 0], WHITE),
            pixel(&[0, 255, 155, 51], [204, 255, 235]),
        ];
        kinds.push(kind(ColorType::Rgba, depth, &[], rgba));
    }
    kinds
}

impl Kind {
    fn at(&self, x: usize, y: usize) -> &(Vec<u16>, [u8; 3]) {
        &self.colours[(x * x / 3 + y + x * y / 5) % self.colours.len()]
    }

    fn as_plain_rgb(&self) -> Vec<u8> {
        (0..WIDTH * HEIGHT).flat_map(|i| self.at(i % WIDTH, i / WIDTH).1).collect()
    }

    fn encode(&self) -> Vec<u8> {
        let mut rows = Vec::new();
        for y in 0..HEIGHT {
            let samples = (0..WIDTH).flat_map(|x| &self.at(x, y).0);
            let bits_of = |&sample| (0..self.depth).rev().map(move |bit| (sample >> bit) as u8 & 1);
            let pack = |bits: &[u8]| (0..).zip(bits).map(|(at, bit)| bit << (7 - at)).sum::<u8>();
            rows.extend(Vec::from_iter(samples.flat_map(bits_of)).chunks(8).map(pack));
        }
        let mut info = png::Info::with_size(WIDTH as u32, HEIGHT as u32);
        info.color_type = self.colour;
        info.bit_depth = BitDepth::from_u8(self.depth).unwrap();

        let palette = &PALETTE[..self.colours.len()];
        info.palette = (self.colour == ColorType::Indexed).then(|| palette.concat().into());
        info.trns = (!self.transparency.is_empty()).then(|| self.transparency.into());
        file_of(info, &rows)
    }
}

/// With no rows, its data is an empty zlib stream.
fn file_of(info: png::Info, rows: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    match rows {
        [] => writer.write_chunk(png::chunk::IDAT, b"\x78\x9c\x03\0\0\0\0\x01").unwrap(),
        _ => writer.write_image_data(rows).unwrap(),
    }
    drop(writer);
    file
}

fn plain_png(rgb: &[u8]) -> Vec<u8> {
    let mut info = png::Info::with_size(WIDTH as u32, HEIGHT as u32);
    info.color_type = ColorType::Rgb;
    file_of(info, rgb)
}

fn any_png() -> Vec<u8> {
    kinds()[0].encode()
}

/// The size and the samples.
fn pixels(path: &Path) -> ((u32, u32), Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut samples).unwrap();
    (reader.info().size(), samples)
}

fn result(folder: &Folder, args: &[&str]) -> ((u32, u32), Vec<u8>) {
    expect(&mut folder.run("image", args), true, &["match the CPU"]);
    pixels(&folder.path("image.png"))
}

fn result_for(file: &[u8], stage: &str) -> Vec<u8> {
    result(&Folder::with("my photo.png", file), &["--input", "my photo.png", "--show", stage]).1
}

#[track_caller]
fn refuses(folder: &Folder, args: &[&str], phrases: &[&str]) {
    expect(&mut folder.run("image", args), false, phrases);
    assert!(!folder.path("image.png").exists());
}

#[test]
fn every_kind_of_png_gives_the_same_result_as_plain_rgb() {
    let mut cases = Vec::from_iter(kinds().iter().map(|kind| (kind.encode(), kind.as_plain_rgb())));
    // The `png` crate cannot write one of these. Its samples count up, and wrap.
    let counting = (0..3 * WIDTH * HEIGHT).map(|sample| sample as u8).collect();
    cases.push((include_bytes!("interlaced.png").into(), counting));
    for (index, (file, rgb)) in cases.iter().enumerate() {
        assert_eq!(result_for(file, "original"), *rgb, "case {index}");
        assert_eq!(result_for(file, "edges"), result_for(&plain_png(rgb), "edges"), "case {index}");
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn the_book_shows_the_flower_that_its_kernel_draws() {
    let figure = "figures/indexing-flower.png";
    let chapter = fs::read_to_string(format!("{ROOT}/book/indexing.md")).unwrap();
    assert!(chapter.contains(figure), "the chapter does not show {figure}");

    let folder = Folder::with("flower.cu", include_str!("../../examples/flower.cu"));
    let arguments = ["run", "flower.cu", "--save", "picture=flower.png"];
    expect(&mut folder.run("first-kernel", &arguments), true, &["No mistake found"]);
    let (size, drawn) = pixels(&folder.path("flower.png"));
    let (shown_size, shown) = pixels(&Path::new(ROOT).join("book").join(figure));
    // Compilers and devices round `sinf` differently, which can move a colour by one level.
    let is_close = drawn.iter().zip(&shown).all(|(a, b)| a.abs_diff(*b) <= 1);
    assert!(
        size == shown_size && drawn.len() == shown.len() && is_close,
        "run `cargo run -- run examples/flower.cu --save picture=book/{figure}`"
    );
}

#[test]
#[ignore = "needs NVRTC"]
fn the_book_shows_the_photo_that_its_kernels_equalise() {
    let folder = Folder::default();
    let file = format!("{ROOT}/examples/equalise.cu");
    let arguments = ["run", &file, "--save", "grey=dim.png", "--save", "out=equalised.png"];
    expect(&mut folder.run("first-kernel", &arguments), true, &["No mistake found"]);
    let [dim, equalised] = ["dim.png", "equalised.png"].map(|name| {
        let saved = pixels(&folder.path(name));
        assert!(saved == pixels(Path::new(&format!("{ROOT}/book/figures/histogram-{name}"))));
        saved.1
    });
    let level = |grey: u8| {
        let darker = dim.iter().filter(|other| **other <= grey).count();
        (255.0 * darker as f64 / dim.len() as f64).round() as u8
    };
    let levels = Vec::from_iter((0..=255).map(level));
    assert!(dim.iter().map(|grey| levels[*grey as usize]).eq(equalised));
}

#[test]
fn the_book_shows_todays_pictures() {
    let chapter = fs::read_to_string(format!("{ROOT}/book/dimensions.md")).unwrap();
    for stage in ["original", "grey", "edges"] {
        let figure = format!("figures/dimensions-{stage}.png");
        assert!(chapter.contains(&figure), "the chapter does not show {figure}");
        assert!(
            result(&Folder::default(), &["--show", stage])
                == pixels(&Path::new(ROOT).join("book").join(&figure)),
            "run `cargo run --example image -- --show {stage} --output book/{figure}`"
        );
    }
}

#[test]
fn the_blocks_shape_does_not_change_the_picture() {
    let folder = Folder::default();
    let usual = result(&folder, &["--size", "67"]);
    for block in ["1x1", "32x8", "8X32", "7x5", "32x32", "1024x1", "1x1024"] {
        assert!(result(&folder, &["--size", "67", "--block", block]) == usual, "{block}");
    }
}

#[test]
fn a_bad_file_is_named_with_the_reason() {
    let good = any_png();
    let mut damaged = good.clone();
    damaged[good.len() - 24] ^= 0xff;
    let claiming = |width, height| file_of(png::Info::with_size(width, height), &[]);
    let cases: [(&[u8], &str); 10] = [
        (b"", "not a PNG"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "not a PNG"),
        (&good[..20], "truncated"),
        (&good[..good.len() / 2], "truncated"),
        (&good[..good.len() - 6], "truncated"),
        (&damaged, "damaged"),
        (&claiming(10, 10), "damaged"),
        // These hold no pixels, so only the header can have told.
        (&claiming(25_000, 20_001), "at most 500,000,000 pixels"),
        (&claiming(1, 1_000_001), "1,000,000 on a side"),
        (&claiming(i32::MAX as u32, i32::MAX as u32), "too large"),
    ];
    let folder = Folder::default();
    refuses(&folder, &["--input", "in.png"], &["cannot read in.png"]);
    for (file, reason) in cases {
        fs::write(folder.path("in.png"), file).unwrap();
        refuses(&folder, &["--input", "in.png"], &["cannot read in.png", reason]);
    }
}

#[test]
fn bad_flags_are_refused() {
    let folder = Folder::default();
    refuses(&folder, &["--block", "256"], &["such as 16x16"]);
    refuses(&folder, &["--block", "0x16"], &["at least 1"]);
    refuses(&folder, &["--block", "64x64"], &["4,096 threads", "at most 1,024"]);
    refuses(&folder, &["--size", "2e6"], &["too large"]);
    refuses(&folder, &["--size", "9", "--input", "in.png"], &["cannot be used with"]);
    refuses(&folder, &["--size", "9", "--output", "gone/out.png"], &["cannot write gone/out.png"]);

    folder.write("tall.png", file_of(png::Info::with_size(1, 65_536), &[0; 65_536]));
    refuses(&folder, &["--input", "tall.png", "--block", "32x1"], &["at most 65,535 blocks high"]);
}

#[test]
fn the_input_is_never_overwritten() {
    let folder = Folder::default();
    let input = folder.path("image.png");
    fs::write(&input, any_png()).unwrap();
    let check = |output: &[&str]| {
        expect(
            folder.run("image", &["--input", "image.png"]).args(output),
            false,
            &["overwrite the input"],
        );
        assert_eq!(fs::read(&input).unwrap(), any_png());
    };
    check(&[]);
    check(&["--output", "./image.png"]);
    check(&["--output", input.to_str().unwrap()]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&input, folder.path("soft.png")).unwrap();
        fs::hard_link(&input, folder.path("hard.png")).unwrap();
        check(&["--output", "soft.png"]);
        check(&["--output", "hard.png"]);
    }
}

#[test]
fn a_guard_on_one_axis_is_reported_unless_the_other_fits() {
    let folder = Folder::default();
    let simulated = |args| {
        let mut command = folder.run("image", args);
        command.env("FIRST_KERNEL_DEVICE", "sim");
        command
    };
    expect(&mut simulated(&["--guard", "x"]), false, &["out-of-bounds", "`guard_x_only`"]);
    expect(&mut simulated(&["--guard", "y"]), false, &["race", "`guard_y_only`"]);
    result(&folder, &["--guard", "x", "--block", "256x1"]);
    result(&folder, &["--guard", "y", "--size", "640"]);
}

#[test]
fn a_png_is_not_written_under_another_formats_name() {
    let folder = Folder::default();
    for (name, is_png) in [("x.jpg", false), ("x.GIF", false), ("x.PNG", true), ("bare", true)] {
        let phrases: &[_] = if is_png { &[] } else { &["writes only PNG", "x.png"] };
        expect(&mut folder.run("image", &["--size", "8", "--output", name]), is_png, phrases);
        assert_eq!(folder.path(name).exists(), is_png, "{name}");
    }
}
