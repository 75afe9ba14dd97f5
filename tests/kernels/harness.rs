//! Runs a kernel through plain cudarc, on numbers given as `f64` and stored as each type asks.

use first_kernel::cudarc::driver::{CudaSlice, LaunchConfig, PushKernelArg};
use first_kernel::cudarc::nvrtc::Ptx;

use common::{device, every_build};

#[derive(Clone)]
pub enum Value {
    Int(i32),
    Bytes([u64; 4]),
    I32(Vec<i32>),
    U8(Vec<u8>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

pub use Value::*;

impl Value {
    fn bytes(&self) -> Option<Vec<u8>> {
        Some(match self {
            Int(_) | Bytes(_) => return None,
            I32(values) => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
            U8(values) => values.clone(),
            F32(values) => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
            F64(values) => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
        })
    }

    fn numbers(&self, bytes: &[u8]) -> Vec<f64> {
        match self {
            I32(_) => {
                bytes.as_chunks().0.iter().map(|&value| i32::from_le_bytes(value).into()).collect()
            }
            F32(_) => {
                bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value).into()).collect()
            }
            F64(_) => bytes.as_chunks().0.iter().map(|&value| f64::from_le_bytes(value)).collect(),
            _ => bytes.iter().map(|&byte| byte.into()).collect(),
        }
    }
}

pub struct Builds(Vec<(String, String)>);

impl Builds {
    pub fn of(source: &str) -> Self {
        Self(every_build("test.cu", source))
    }

    /// The last buffer must end up within `tolerance` of `expected`, relatively, in every build.
    #[track_caller]
    pub fn check(
        &self,
        kernel: &str,
        config: LaunchConfig,
        arguments: &[Value],
        expected: &[impl Into<f64> + Copy],
        tolerance: f64,
    ) {
        for (build, ptx) in &self.0 {
            let actual = run(ptx, kernel, config, arguments)
                .unwrap_or_else(|error| panic!("{kernel}, {build}: {error}"));
            assert_eq!(actual.len(), expected.len(), "{kernel}");
            for (index, (actual, &expected)) in actual.into_iter().zip(expected).enumerate() {
                let expected: f64 = expected.into();
                let near = approx::Relative::default().max_relative(tolerance).epsilon(tolerance);
                let agrees = near.eq(&actual, &expected) || actual.is_nan() && expected.is_nan();
                assert!(agrees, "{kernel}, {build}: element {index} is {actual}, not {expected}");
            }
        }
    }
}

fn run(
    ptx: &str,
    kernel: &str,
    config: LaunchConfig,
    arguments: &[Value],
) -> anyhow::Result<Vec<f64>> {
    let ctx = device();
    let stream = ctx.default_stream();
    let function = ctx.load_module(Ptx::from_src(ptx))?.load_function(kernel)?;
    let uploads = arguments.iter().filter_map(Value::bytes).map(|bytes| stream.clone_htod(&bytes));
    let buffers: Vec<CudaSlice<u8>> = uploads.collect::<Result<_, _>>()?;
    let (mut launch, mut next_buffer) = (stream.launch_builder(&function), buffers.iter());
    for argument in arguments {
        match argument {
            Int(value) => launch.arg(value),
            Bytes(value) => launch.arg(value),
            _ => launch.arg(next_buffer.next().unwrap()),
        };
    }
    // SAFETY: each test's arguments fit its kernel.
    unsafe { launch.launch(config) }?;
    let last = arguments.iter().rfind(|argument| argument.bytes().is_some()).unwrap();
    Ok(last.numbers(&stream.clone_dtoh(buffers.last().unwrap())?))
}

pub fn integers(len: usize, below: i32) -> Vec<i32> {
    let mut generator = fastrand::Rng::with_seed(len as u64);
    (0..len).map(|_| generator.i32(0..below)).collect()
}
