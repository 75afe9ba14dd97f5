//! What a whole program may use that the simulator lacks.

use first_kernel_cuda_source::host_code::Cause;

use crate::front::headers;
use crate::front::log::Message;

/// Each library, and how its headers' names start.
const LIBRARIES: [(&str, &str); 19] = [
    ("cuBLAS", "cublas"),
    ("Thrust", "thrust/"),
    ("CUB", "cub/"),
    ("cuRAND", "curand"),
    ("cuFFT", "cufft"),
    ("cuSPARSE", "cusparse"),
    ("cuSOLVER", "cusolver"),
    ("cuDNN", "cudnn"),
    ("NCCL", "nccl"),
    ("NPP", "npp"),
    ("NVML", "nvml"),
    ("NVRTC", "nvrtc"),
    ("CUTLASS", "cutlass/ cute/"),
    ("libcu++", "cuda/"),
    ("tensor cores", "mma.h"),
    ("OpenGL", "GL/ GLFW/ cuda_gl_interop"),
    ("OpenMP", "omp.h"),
    ("MPI", "mpi.h"),
    ("PyTorch", "torch/ ATen/ c10/"),
];

/// How the names start that CUDA's runtime and driver have, and ours do not.
const FAMILIES: &str = "cudaArray cudaAddressMode cudaAccessP cudaBindTexture cudaChannel \
    cudaCreate cudaCtx cudaDestroy cudaDevAttr cudaDeviceDisablePeer cudaDeviceEnablePeer \
    cudaDeviceGetDefault cudaDeviceGetP2P cudaExtent cudaFilterMode cudaFreeArray cudaGraph \
    cudaHostNode cudaIpc cudaKernelNode cudaLaunchAttr cudaLaunchConfig cudaLaunchCooperative \
    cudaLaunchKernelEx cudaLimit cudaMalloc3D cudaMallocArray cudaMemPool cudaMemRange \
    cudaMemcpy2DToArray cudaMemcpy3D cudaMemcpyPeer cudaMemcpyToArray cudaMemset3D \
    cudaMemsetParams cudaOccupancy cudaPitchedPtr cudaReadMode cudaResource cudaStreamAttr \
    cudaStreamGet cudaStreamSetAttr make_cuda nvtx cuInit cuCtx cuDevice cuMem cuModule cuLaunch \
    CUcontext CUdevice CUfunction CUmodule CUresult CUtensorMap";

/// The library that a missing header belongs to.
pub fn library_of(header: &str) -> Option<String> {
    let has = |(_, starts): &&(&str, &str)| starts.split(' ').any(|it| header.starts_with(it));
    let known = LIBRARIES.iter().find(has).map(|(library, _)| library.to_string());
    let is_nvidias = first_kernel_cuda_source::stand_ins::is_nvidias(header);
    known.or(is_nvidias.then(|| format!("the header `{header}`")))
}

/// What the message shows to be lacking, if nvcc has it. `headers` are the missing ones of libraries.
pub fn feature(message: &Message, source: &str, headers: &[String]) -> Option<String> {
    if message.launches_from_a_kernel() {
        return Some("a launch inside a kernel".into());
    }
    let name = message.undeclared_name().unwrap_or_default();
    if FAMILIES.split(' ').any(|start| name.starts_with(start)) {
        return Some(format!("`{name}`"));
    }
    if let Some(feature) = headers::lacking(message, source) {
        return Some(feature);
    }
    let is_named =
        |header: &&String| name.get(..3).is_some_and(|it| header.starts_with(&it.to_lowercase()));
    let header = headers.iter().find(is_named).or(headers.first());
    header
        .filter(|_| !name.is_empty() || !matches!(message.complaint().cause, Cause::Mistake))
        .and_then(|header| library_of(header))
}
