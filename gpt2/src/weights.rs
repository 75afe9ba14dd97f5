//! Copies the numbers in `model.safetensors` to the device.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use first_kernel::cudarc::driver::{CudaSlice, CudaStream};
use safetensors::{Dtype, SafeTensors};

use crate::config::Config;

pub struct Norm {
    pub gain: CudaSlice<f32>,
    pub bias: CudaSlice<f32>,
}

/// A matrix with a row for each output, and a bias for each output.
pub struct Linear {
    pub weights: CudaSlice<f32>,
    pub bias: CudaSlice<f32>,
}

pub struct Layer {
    pub norm_1: Norm,
    pub to_qkv: Linear,
    pub from_heads: Linear,
    pub norm_2: Norm,
    pub widen: Linear,
    pub narrow: Linear,
}

pub struct Weights {
    /// A row for each token. It is both the first table and the last matrix.
    pub tokens: Linear,
    pub positions: CudaSlice<f32>,
    pub layers: Vec<Layer>,
    pub last_norm: Norm,
}

impl Weights {
    pub fn upload(
        stream: &Arc<CudaStream>,
        config: Config,
        bytes: &[u8],
    ) -> Result<Self> {
        let tensors = SafeTensors::deserialize(bytes).map_err(|why| {
            anyhow!(
                "it is cut short, or is not a safetensors file ({why})\n\
                 help: delete it, and download it again"
            )
        })?;
        first_kernel::lesson::require_memory(stream.context(), bytes.len())?;
        let file = File { tensors, stream };
        let width = config.width;

        let mut layers = Vec::new();
        for i in 0..config.layers {
            let name = |part| format!("h.{i}.{part}");
            layers.push(Layer {
                norm_1: file.norm(&name("ln_1"), width)?,
                to_qkv: file.linear(&name("attn.c_attn"), width, 3 * width)?,
                from_heads: file.linear(&name("attn.c_proj"), width, width)?,
                norm_2: file.norm(&name("ln_2"), width)?,
                widen: file.linear(&name("mlp.c_fc"), width, 4 * width)?,
                narrow: file.linear(&name("mlp.c_proj"), 4 * width, width)?,
            });
        }
        Ok(Self {
            tokens: Linear {
                weights: file.upload("wte.weight", &[config.vocabulary, width])?,
                bias: stream.alloc_zeros(config.vocabulary)?,
            },
            positions: file.upload("wpe.weight", &[config.positions, width])?,
            layers,
            last_norm: file.norm("ln_f", width)?,
        })
    }
}

struct File<'a> {
    tensors: SafeTensors<'a>,
    stream: &'a Arc<CudaStream>,
}

impl File<'_> {
    fn norm(&self, name: &str, width: usize) -> Result<Norm> {
        Ok(Norm {
            gain: self.upload(&format!("{name}.weight"), &[width])?,
            bias: self.upload(&format!("{name}.bias"), &[width])?,
        })
    }

    fn linear(&self, name: &str, inputs: usize, outputs: usize) -> Result<Linear> {
        // The file has a row for each input, and `matvec` wants one for each output.
        let stored = self.read(&format!("{name}.weight"), &[inputs, outputs])?;
        let mut transposed = Vec::with_capacity(stored.len());
        for output in 0..outputs {
            for input in 0..inputs {
                transposed.push(stored[input * outputs + output]);
            }
        }
        Ok(Linear {
            weights: self.stream.clone_htod(&transposed)?,
            bias: self.upload(&format!("{name}.bias"), &[outputs])?,
        })
    }

    fn upload(&self, name: &str, shape: &[usize]) -> Result<CudaSlice<f32>> {
        Ok(self.stream.clone_htod(&self.read(name, shape)?)?)
    }

    fn read(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        // Transformers adds this prefix when it saves a model.
        let prefixed = self.tensors.tensor(&format!("transformer.{name}"));
        let tensor = prefixed.or(self.tensors.tensor(name)).ok();
        let tensor =
            tensor.with_context(|| format!("it lacks GPT-2's `{name}`"))?;
        ensure!(
            tensor.dtype() == Dtype::F32,
            "`{name}` holds {}, and the kernels take F32",
            tensor.dtype()
        );
        ensure!(
            tensor.shape() == shape,
            "`{name}` has the shape {:?}, and config.json needs {shape:?}",
            tensor.shape()
        );
        let (fours, _) = tensor.data().as_chunks();
        Ok(fours.iter().map(|four| f32::from_le_bytes(*four)).collect())
    }
}
