//! The launches that read a token, and those that predict the next.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use first_kernel::cudarc::driver::sys::CUgraphInstantiate_flags;
use first_kernel::cudarc::driver::sys::CUstreamCaptureMode::*;
use first_kernel::cudarc::driver::{CudaGraph, CudaSlice, CudaStream};

use crate::config::Config;
use crate::kernels::{Cache, Kernels};
use crate::weights::Weights;

#[derive(Default, clap::Args)]
pub struct Options {
    /// Launch a kernel for every operation
    #[arg(long)]
    pub no_fusion: bool,
    /// Queue the launches one by one
    #[arg(long)]
    pub no_graph: bool,
    /// Use this file's kernels in place of the book's. This turns fusion off
    #[arg(long = "kernel", value_name = "FILE")]
    pub own_kernels: Vec<PathBuf>,
}

pub struct Model {
    /// It holds the buffers' addresses, so it comes first, and is dropped first.
    graph: Option<CudaGraph>,
    stream: Arc<CudaStream>,
    kernels: Kernels,
    weights: Weights,
    config: Config,
    is_fused: bool,
    tokens_read: usize,
    caches: Vec<Cache>,
    /// A token and its position. `read` checks both before it uploads them.
    input: CudaSlice<i32>,
    x: CudaSlice<f32>,
    normed: CudaSlice<f32>,
    qkv: CudaSlice<f32>,
    heads: CudaSlice<f32>,
    wide: CudaSlice<f32>,
    change: CudaSlice<f32>,
    logits: CudaSlice<f32>,
    best: CudaSlice<i32>,
}

impl Model {
    pub fn load(
        config: Config,
        weights_file: &Path,
        options: &Options,
    ) -> Result<Self> {
        let ctx = first_kernel::open()?;
        // SAFETY: this context is ours alone, and all its work goes to one stream.
        unsafe { ctx.disable_event_tracking() };
        let stream = ctx.new_stream()?;
        let kernels = Kernels::load(&stream, &options.own_kernels)?;
        let weights = crate::parse_file(weights_file, |bytes| {
            Weights::upload(&stream, config, bytes)
        })?;

        let mut caches = Vec::new();
        for _ in 0..config.layers {
            caches.push(Cache {
                keys: stream.alloc_zeros(config.positions * config.width)?,
                values: stream.alloc_zeros(config.positions * config.width)?,
            });
        }
        let mut model = Self {
            graph: None,
            kernels,
            weights,
            config,
            is_fused: !options.no_fusion && options.own_kernels.is_empty(),
            tokens_read: 0,
            caches,
            input: stream.alloc_zeros(2)?,
            x: stream.alloc_zeros(config.width)?,
            normed: stream.alloc_zeros(config.width)?,
            qkv: stream.alloc_zeros(3 * config.width)?,
            heads: stream.alloc_zeros(config.width)?,
            wide: stream.alloc_zeros(4 * config.width)?,
            change: stream.alloc_zeros(config.width)?,
            logits: stream.alloc_zeros(config.vocabulary)?,
            best: stream.alloc_zeros(1)?,
            stream,
        };
        if !options.no_graph {
            model.capture()?;
        }
        Ok(model)
    }

    pub fn is_simulated(&self) -> bool {
        first_kernel::is_simulator(self.stream.context())
    }

    // ANCHOR: read
    /// Passes the text's next token through the layers.
    pub fn read(&mut self, token: u32) -> Result<()> {
        let Config { vocabulary, positions, .. } = self.config;
        ensure!((token as usize) < vocabulary, "the model has no token {token}");
        ensure!(
            self.tokens_read < positions,
            "the text is over {positions} tokens"
        );
        let input = [token as i32, self.tokens_read as i32];
        self.stream.memcpy_htod(&input, &mut self.input)?;
        match &self.graph {
            Some(graph) => graph.launch()?,
            None => self.queue_layers()?,
        }
        self.tokens_read += 1;
        Ok(())
    }
    // ANCHOR_END: read

    // ANCHOR: predict
    /// The likeliest token to follow those that have been read.
    pub fn predict(&mut self) -> Result<u32> {
        let (kernels, weights) = (&self.kernels, &self.weights);
        kernels.layer_norm(&weights.last_norm, &self.x, &mut self.normed)?;
        kernels.matvec(&weights.tokens, &self.normed, &mut self.logits)?;
        kernels.argmax(&self.logits, &mut self.best)?;
        let best = self.stream.clone_dtoh(&self.best)?[0];
        let is_token = (0..self.config.vocabulary as i32).contains(&best);
        ensure!(is_token, "`argmax` chose no token");
        Ok(best as u32)
    }
    // ANCHOR_END: predict

    /// The score that the last `predict` gave to each token.
    pub fn logits(&self) -> Result<Vec<f32>> {
        Ok(self.stream.clone_dtoh(&self.logits)?)
    }

    // ANCHOR: capture
    fn capture(&mut self) -> Result<()> {
        self.stream.begin_capture(CU_STREAM_CAPTURE_MODE_THREAD_LOCAL)?;
        let queued = self.queue_layers();
        // End the capture even if that failed, or the stream stays in it.
        let captured = self.stream.end_capture(CUgraphInstantiate_flags(0));
        queued?;
        self.graph = captured?;
        Ok(())
    }
    // ANCHOR_END: capture

    fn queue_layers(&mut self) -> Result<()> {
        let (token, position) = &self.input.split_at(1);
        // SAFETY: both hold 0, or a value that `read` has checked. The tables and
        // `x` have the width in `config`.
        unsafe { self.kernels.embed(&self.weights, token, position, &mut self.x) }?;
        for index in 0..self.config.layers {
            if self.is_fused {
                self.queue_fused_layer(index)?;
            } else {
                self.queue_plain_layer(index)?;
            }
        }
        Ok(())
    }

    fn queue_plain_layer(&mut self, index: usize) -> Result<()> {
        let Self { kernels, x, normed, qkv, heads, wide, change, .. } = self;
        let position = &self.input.slice(1..);
        let (layer, cache) = (&self.weights.layers[index], &mut self.caches[index]);
        // ANCHOR: plain
        kernels.layer_norm(&layer.norm_1, x, normed)?;
        kernels.matvec(&layer.to_qkv, normed, qkv)?;
        // SAFETY: `read` has checked that the cache has room for this position.
        unsafe { kernels.attention(qkv, cache, position, heads) }?;
        kernels.matvec(&layer.from_heads, heads, change)?;
        kernels.add(x, change)?;

        kernels.layer_norm(&layer.norm_2, x, normed)?;
        kernels.matvec(&layer.widen, normed, wide)?;
        kernels.gelu(wide)?;
        kernels.matvec(&layer.narrow, wide, change)?;
        kernels.add(x, change)?;
        // ANCHOR_END: plain
        Ok(())
    }

    fn queue_fused_layer(&mut self, index: usize) -> Result<()> {
        let Self { kernels, x, qkv, heads, wide, .. } = self;
        let position = &self.input.slice(1..);
        let (layer, cache) = (&self.weights.layers[index], &mut self.caches[index]);
        // ANCHOR: fused
        kernels.norm_matvec(&layer.norm_1, &layer.to_qkv, x, qkv, false)?;
        // SAFETY: `read` has checked that the cache has room for this position.
        unsafe { kernels.attention(qkv, cache, position, heads) }?;
        kernels.matvec_add(&layer.from_heads, heads, x)?;

        kernels.norm_matvec(&layer.norm_2, &layer.widen, x, wide, true)?;
        kernels.matvec_add(&layer.narrow, wide, x)?;
        // ANCHOR_END: fused
        Ok(())
    }
}
