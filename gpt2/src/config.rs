//! A model's sizes, from its `config.json`.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

/// Must equal HEAD in the kernels.
pub const HEAD: usize = 64;
/// `attention` has a thread for each position.
const MAX_POSITIONS: usize = 1024;
/// With these two, the kernels' `int` can index every matrix.
const MAX_HEADS: usize = 64;
const MAX_VOCABULARY: usize = 500_000;

#[derive(Clone, Copy, Deserialize)]
#[non_exhaustive]
pub struct Config {
    /// The numbers that stand for one token.
    #[serde(rename = "n_embd")]
    pub width: usize,
    #[serde(rename = "n_head")]
    pub heads: usize,
    #[serde(rename = "n_layer")]
    pub layers: usize,
    /// The most tokens in one text.
    #[serde(rename = "n_positions")]
    pub positions: usize,
    #[serde(rename = "vocab_size")]
    pub vocabulary: usize,
    /// The token that means "end of text".
    #[serde(rename = "eos_token_id")]
    pub end: Option<u32>,
}

impl Config {
    /// Refuses a model that the kernels would get wrong.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let file: Value = serde_json::from_str(&first_kernel::source_text(bytes))?;
        for (key, needed) in [
            ("model_type", json!("gpt2")),
            ("activation_function", json!("gelu_new")),
            ("layer_norm_epsilon", json!(1e-5)),
            ("scale_attn_weights", json!(true)),
            ("scale_attn_by_inverse_layer_idx", json!(false)),
            ("tie_word_embeddings", json!(true)),
        ] {
            if let Some(found) = file.get(key)
                && *found != needed
            {
                bail!(
                    "this is not GPT-2: `{key}` is {found}, and must be {needed}"
                );
            }
        }

        let config = Self::deserialize(file)?;
        ensure!(
            (1..=MAX_HEADS).contains(&config.heads)
                && config.width == config.heads * HEAD,
            "`n_head` must be from 1 to {MAX_HEADS}, and `n_embd` {HEAD} times that"
        );
        ensure!(
            (HEAD..=MAX_POSITIONS).contains(&config.positions)
                && config.positions.is_multiple_of(HEAD),
            "`n_positions` must be a multiple of {HEAD}, up to {MAX_POSITIONS}"
        );
        ensure!(
            (1..=MAX_VOCABULARY).contains(&config.vocabulary),
            "`vocab_size` must be from 1 to {MAX_VOCABULARY}"
        );
        ensure!(config.layers > 0, "`n_layer` must be at least 1");
        Ok(config)
    }
}
