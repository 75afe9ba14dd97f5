//! A function for each kernel. It checks the buffers' lengths, and queues a launch.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use first_kernel::cudarc::driver::{
    CudaFunction, CudaSlice, CudaStream, CudaView, LaunchConfig, PushKernelArg,
};
use first_kernel::lesson::one_thread_each;

use crate::config::HEAD;
use crate::swap;
use crate::weights::{Linear, Norm, Weights};

const BLOCK_SIZE: u32 = 256;
/// The kernels that run when nothing is fused.
pub const PLAIN: [&str; 7] =
    ["embed", "layer_norm", "matvec", "attention", "gelu", "add", "argmax"];
const FUSED: [&str; 2] = ["matvec_add", "norm_matvec"];

type Floats = CudaSlice<f32>;

/// The keys and values of the tokens so far, in one layer.
pub struct Cache {
    pub keys: Floats,
    pub values: Floats,
}

pub struct Kernels {
    stream: Arc<CudaStream>,
    functions: HashMap<&'static str, CudaFunction>,
}

fn shape(blocks: usize, block_size: u32) -> LaunchConfig {
    LaunchConfig {
        grid_dim: (blocks as u32, 1, 1),
        block_dim: (block_size, 1, 1),
        shared_mem_bytes: 0,
    }
}

fn thread_for_each(n: usize) -> LaunchConfig {
    one_thread_each(n, BLOCK_SIZE)
}

fn warp_for_each(rows: usize) -> LaunchConfig {
    thread_for_each(rows * 32)
}

/// The matrix's rows and columns, if it turns an `x` into an `out`.
fn sides(matrix: &Linear, x: &Floats, out: &Floats) -> Result<(i32, i32)> {
    ensure!(matrix.weights.len() == out.len() * x.len());
    ensure!(matrix.bias.len() == out.len());
    ensure!(x.len().is_multiple_of(4));
    Ok((out.len() as i32, x.len() as i32))
}

impl Kernels {
    /// A kernel in one of `own_files` replaces the book's kernel of that name.
    pub fn load(stream: &Arc<CudaStream>, own_files: &[PathBuf]) -> Result<Self> {
        let source = include_str!("../../kernels/gpt2.cu");
        let ptx = first_kernel::compile("kernels/gpt2.cu", source)?;
        let module = stream.context().load_module(ptx.clone())?;
        let mut functions = HashMap::new();
        for name in PLAIN.into_iter().chain(FUSED) {
            functions.insert(name, module.load_function(name)?);
        }
        for file in own_files {
            functions.extend(swap::load(stream.context(), file, &ptx)?);
        }
        Ok(Self { stream: stream.clone(), functions })
    }

    /// # Safety
    /// `token` and `position` must each hold the number of a row of their table,
    /// and `x` must be as long as a row.
    pub unsafe fn embed(
        &self,
        weights: &Weights,
        token: &CudaView<i32>,
        position: &CudaView<i32>,
        x: &mut Floats,
    ) -> Result<()> {
        let (width, config) = (x.len() as i32, thread_for_each(x.len()));
        let mut launch = self.stream.launch_builder(&self.functions["embed"]);
        launch.arg(&weights.tokens.weights).arg(&weights.positions);
        launch.arg(token).arg(position).arg(x).arg(&width);
        // SAFETY: the caller's promise covers the reads, and the kernel has a guard.
        unsafe { launch.launch(config) }?;
        Ok(())
    }

    pub fn layer_norm(
        &self,
        norm: &Norm,
        x: &Floats,
        out: &mut Floats,
    ) -> Result<()> {
        ensure!([norm.gain.len(), norm.bias.len(), out.len()] == [x.len(); 3]);
        let width = x.len() as i32;
        let mut launch = self.stream.launch_builder(&self.functions["layer_norm"]);
        launch.arg(x).arg(&norm.gain).arg(&norm.bias).arg(out).arg(&width);
        // SAFETY: one block takes one row, and each buffer holds one row.
        unsafe { launch.launch(shape(1, BLOCK_SIZE)) }?;
        Ok(())
    }

    // ANCHOR: matvec
    pub fn matvec(
        &self,
        matrix: &Linear,
        x: &Floats,
        out: &mut Floats,
    ) -> Result<()> {
        let (rows, columns) = sides(matrix, x, out)?;
        let config = warp_for_each(out.len());
        let mut launch = self.stream.launch_builder(&self.functions["matvec"]);
        launch.arg(&matrix.weights).arg(x).arg(&matrix.bias).arg(out);
        launch.arg(&rows).arg(&columns);
        // SAFETY: `sides` checked the lengths, and that a row is whole `float4`s.
        unsafe { launch.launch(config) }?;
        Ok(())
    }
    // ANCHOR_END: matvec

    /// # Safety
    /// `position` must hold a position that the cache has room for.
    pub unsafe fn attention(
        &self,
        qkv: &Floats,
        cache: &mut Cache,
        position: &CudaView<i32>,
        out: &mut Floats,
    ) -> Result<()> {
        ensure!(
            qkv.len() == 3 * out.len() && cache.keys.len() == cache.values.len()
        );
        let room = cache.keys.len() / out.len();
        ensure!(room.is_multiple_of(HEAD));
        let config = shape(out.len() / HEAD, room as u32);
        let mut launch = self.stream.launch_builder(&self.functions["attention"]);
        launch.arg(qkv).arg(&mut cache.keys).arg(&mut cache.values);
        launch.arg(position).arg(out);
        // SAFETY: the kernel takes its sizes from `config`, and those came from the
        // buffers. The caller's promise covers the position.
        unsafe { launch.launch(config) }?;
        Ok(())
    }

    pub fn gelu(&self, x: &mut Floats) -> Result<()> {
        let (n, config) = (x.len() as i32, thread_for_each(x.len()));
        let mut launch = self.stream.launch_builder(&self.functions["gelu"]);
        launch.arg(x).arg(&n);
        // SAFETY: `x` holds n floats, and the kernel has a guard.
        unsafe { launch.launch(config) }?;
        Ok(())
    }

    pub fn add(&self, x: &mut Floats, change: &Floats) -> Result<()> {
        ensure!(x.len() == change.len());
        let (n, config) = (x.len() as i32, thread_for_each(x.len()));
        let mut launch = self.stream.launch_builder(&self.functions["add"]);
        launch.arg(x).arg(change).arg(&n);
        // SAFETY: both buffers hold n floats, and the kernel has a guard.
        unsafe { launch.launch(config) }?;
        Ok(())
    }

    pub fn argmax(&self, x: &Floats, best: &mut CudaSlice<i32>) -> Result<()> {
        ensure!(best.len() == 1);
        let n = x.len() as i32;
        let mut launch = self.stream.launch_builder(&self.functions["argmax"]);
        launch.arg(x).arg(best).arg(&n);
        // SAFETY: the kernel reads n floats, and writes one int.
        unsafe { launch.launch(shape(1, 1024)) }?;
        Ok(())
    }

    pub fn matvec_add(
        &self,
        matrix: &Linear,
        x: &Floats,
        out: &mut Floats,
    ) -> Result<()> {
        let (rows, columns) = sides(matrix, x, out)?;
        let config = warp_for_each(out.len());
        let mut launch = self.stream.launch_builder(&self.functions["matvec_add"]);
        launch.arg(&matrix.weights).arg(x).arg(&matrix.bias).arg(out);
        launch.arg(&rows).arg(&columns);
        // SAFETY: as in `matvec`.
        unsafe { launch.launch(config) }?;
        Ok(())
    }

    pub fn norm_matvec(
        &self,
        norm: &Norm,
        matrix: &Linear,
        x: &Floats,
        out: &mut Floats,
        with_gelu: bool,
    ) -> Result<()> {
        ensure!([norm.gain.len(), norm.bias.len()] == [x.len(); 2]);
        let (rows, columns) = sides(matrix, x, out)?;
        let with_gelu = i32::from(with_gelu);
        // Large blocks, because each block repeats the normalisation.
        let block_size = x.len().min(1024) as u32;
        let mut config = one_thread_each(out.len() * 32, block_size);
        config.shared_mem_bytes = x.num_bytes() as u32;
        let mut launch = self.stream.launch_builder(&self.functions["norm_matvec"]);
        launch.arg(&norm.gain).arg(&norm.bias);
        launch.arg(&matrix.weights).arg(x).arg(&matrix.bias).arg(out);
        launch.arg(&rows).arg(&columns).arg(&with_gelu);
        // SAFETY: as in `matvec`, and shared memory has room for a copy of `x`.
        unsafe { launch.launch(config) }?;
        Ok(())
    }
}
