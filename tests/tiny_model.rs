//! The package `gpt2` with a tiny seeded model, against a CPU reference, on either device.

use common::tiny_model::reference::{self, Reference};
use common::tiny_model::seeded;
use gpt2::{Config, Model, Options, parse_file};

const SOLUTIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../exercises/solutions");

/// Checks every logit after each of `len` tokens.
fn compare_logits(options: &Options, len: u32) -> Model {
    let folder = seeded::folder();
    let config = parse_file(&folder.path().join("config.json"), Config::parse).unwrap();
    let mut model = Model::load(config, &folder.path().join("model.safetensors"), options).unwrap();
    let tokens = Vec::from_iter((0..len).map(|i| (i * i + 256) % 257));
    for (token, right) in tokens.iter().zip(Reference(seeded::tensors()).logits(&tokens)) {
        model.read(*token).unwrap();
        assert_eq!(model.predict().unwrap(), reference::argmax(&right));
        let logits = model.logits().unwrap();
        assert_eq!(logits.len(), right.len());
        for (ours, right) in logits.into_iter().zip(right) {
            assert!((ours as f64 - right).abs() < 2e-4, "{ours} is not {right}");
        }
    }
    model
}

#[test]
fn the_logits_are_right_up_to_the_last_position() {
    let mut model = compare_logits(&Options::default(), seeded::POSITIONS as u32);
    assert_eq!(model.read(0).unwrap_err().to_string(), "the text is over 128 tokens");
}

#[test]
fn the_logits_are_right_without_fusion_or_a_graph() {
    for (no_fusion, no_graph) in [(true, true), (true, false), (false, true)] {
        let mut model = compare_logits(&Options { no_fusion, no_graph, ..Options::default() }, 5);
        assert_eq!(model.read(257).unwrap_err().to_string(), "the model has no token 257");
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn the_exercises_solutions_can_replace_the_kernels() {
    let names = ["embed", "layer_norm", "matvec", "attention", "gelu", "argmax"];
    let own_kernels = names.map(|name| format!("{SOLUTIONS}/{name}.cu").into()).into();
    compare_logits(&Options { own_kernels, ..Options::default() }, 5);
}

/// The tiny model's rows are all loaded early, and fill their blocks.
#[test]
#[ignore = "needs NVRTC"]
fn the_fused_product_takes_long_rows_and_spare_warps() {
    let source = xtask::files::read("kernels/gpt2.cu").unwrap().replace("// launch:", "// was:");
    // With gains of 0, the normalised vector is its biases, whose sum is 831 * 832 / 2.
    let lines = "// launch: norm_matvec<<<2, 128, 3328>>>(zeros(832), counting(832), [1; 5824], \
                 random(832), counting(7), output(7), 7, 832, 0)\n\
                 // expect: out == counting(7, 345696..)\n";
    let (code, text) = common::run_file("gpt2.cu", source + lines, &[]);
    assert_eq!((code, text.contains("comment holds")), (0, true), "{text}");
}
