//! A model of GPT-2's form, with seeded weights and a token for each byte.

use std::collections::BTreeMap;
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const WIDTH: usize = 192;
pub const HEADS: usize = 3;
pub const LAYERS: usize = 2;
pub const POSITIONS: usize = 128;
pub const VOCABULARY: usize = 257;

/// Each tensor's shape and numbers.
pub type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

pub fn tensors() -> Tensors {
    let mut generator = fastrand::Rng::with_seed(7);
    let mut tensors = Tensors::new();
    let mut add = |name: String, shape: &[usize], middle: f32, spread: f32| {
        let number = |_| middle + spread * (2.0 * generator.f32() - 1.0);
        let numbers = (0..shape.iter().product()).map(number).collect();
        tensors.insert(name, (shape.into(), numbers));
    };
    add("wte.weight".into(), &[VOCABULARY, WIDTH], 0.0, 0.3);
    add("wpe.weight".into(), &[POSITIONS, WIDTH], 0.0, 0.3);
    let mut norms = vec!["ln_f".to_owned()];
    for i in 0..LAYERS {
        norms.extend([format!("h.{i}.ln_1"), format!("h.{i}.ln_2")]);
        for (name, inputs, outputs) in [
            ("attn.c_attn", WIDTH, 3 * WIDTH),
            ("attn.c_proj", WIDTH, WIDTH),
            ("mlp.c_fc", WIDTH, 4 * WIDTH),
            ("mlp.c_proj", 4 * WIDTH, WIDTH),
        ] {
            add(format!("h.{i}.{name}.weight"), &[inputs, outputs], 0.0, 0.2);
            add(format!("h.{i}.{name}.bias"), &[outputs], 0.0, 0.2);
        }
    }
    for name in norms {
        add(format!("{name}.weight"), &[WIDTH], 1.0, 0.5);
        add(format!("{name}.bias"), &[WIDTH], 0.0, 0.2);
    }
    tensors
}

pub fn config() -> Value {
    json!({
        "model_type": "gpt2", "n_embd": WIDTH, "n_head": HEADS, "n_layer": LAYERS,
        "n_positions": POSITIONS, "vocab_size": VOCABULARY, "eos_token_id": 256,
    })
}

/// Token b is the byte b, under the name that a byte-level tokeniser gives it.
fn tokenizer() -> Value {
    let mut spare_names = 256..;
    let mut vocabulary = BTreeMap::from([("end".to_owned(), 256)]);
    for byte in 0..256 {
        let is_printable = matches!(byte, 33..=126 | 161..=172 | 174..);
        let name = if is_printable { byte } else { spare_names.next().unwrap() };
        vocabulary.insert(char::from_u32(name).unwrap().into(), byte);
    }
    let bytes = json!({ "type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true });
    json!({
        "version": "1.0", "added_tokens": [], "pre_tokenizer": bytes, "decoder": bytes,
        "model": { "type": "BPE", "vocab": vocabulary, "merges": [] },
    })
}

pub fn write_weights(folder: &Path, tensors: &Tensors, dtype: Dtype) {
    let bytes = |numbers: &[f32]| numbers.iter().flat_map(|x| x.to_le_bytes()).collect();
    let data: Vec<Vec<u8>> = tensors.values().map(|(_, numbers)| bytes(numbers)).collect();
    let views = tensors.iter().zip(&data).map(|((name, (shape, _)), data)| {
        (name, TensorView::new(dtype, shape.clone(), data).unwrap())
    });
    let file = safetensors::serialize(views, None).unwrap();
    std::fs::write(folder.join("model.safetensors"), file).unwrap();
}

pub fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, json) in [("config.json", config()), ("tokenizer.json", tokenizer())] {
        std::fs::write(folder.path().join(name), json.to_string()).unwrap();
    }
    write_weights(folder.path(), &tensors(), Dtype::F32);
    folder
}
