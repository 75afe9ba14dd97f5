// The types and constants of CUDA's runtime API. The numbers are CUDA's.
#pragma once
#define __DRIVER_TYPES_H__
#include <stddef.h>

#define FIRST_KERNEL_ERRORS(each) \
    each(cudaSuccess, 0, "no error") \
    each(cudaErrorInvalidValue, 1, "invalid argument") \
    each(cudaErrorMemoryAllocation, 2, "out of memory") \
    each(cudaErrorInitializationError, 3, "initialization error") \
    each(cudaErrorCudartUnloading, 4, "driver shutting down") \
    each(cudaErrorInvalidConfiguration, 9, "invalid configuration argument") \
    each(cudaErrorInvalidPitchValue, 12, "invalid pitch argument") \
    each(cudaErrorInvalidSymbol, 13, "invalid device symbol") \
    each(cudaErrorInvalidHostPointer, 16, "invalid host pointer") \
    each(cudaErrorInvalidDevicePointer, 17, "invalid device pointer") \
    each(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy") \
    each(cudaErrorInsufficientDriver, 35, "CUDA driver version is insufficient for CUDA runtime version") \
    each(cudaErrorInvalidDeviceFunction, 98, "invalid device function") \
    each(cudaErrorNoDevice, 100, "no CUDA-capable device is detected") \
    each(cudaErrorInvalidDevice, 101, "invalid device ordinal") \
    each(cudaErrorNoKernelImageForDevice, 209, "no kernel image is available for execution on the device") \
    each(cudaErrorUnsupportedLimit, 215, "limit is not supported on this architecture") \
    each(cudaErrorInvalidPtx, 218, "a PTX JIT compilation failed") \
    each(cudaErrorInvalidResourceHandle, 400, "invalid resource handle") \
    each(cudaErrorIllegalState, 401, "the operation cannot be performed in the present state") \
    each(cudaErrorSymbolNotFound, 500, "named symbol not found") \
    each(cudaErrorNotReady, 600, "device not ready") \
    each(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered") \
    each(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch") \
    each(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated") \
    each(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled") \
    each(cudaErrorAssert, 710, "device-side assert triggered") \
    each(cudaErrorHostMemoryAlreadyRegistered, 712, "part or all of the requested memory range is already mapped") \
    each(cudaErrorHostMemoryNotRegistered, 713, "pointer does not correspond to a registered memory region") \
    each(cudaErrorMisalignedAddress, 716, "misaligned address") \
    each(cudaErrorLaunchFailure, 719, "unspecified launch failure") \
    each(cudaErrorNotPermitted, 800, "operation not permitted") \
    each(cudaErrorNotSupported, 801, "operation not supported") \
    each(cudaErrorStreamCaptureUnsupported, 900, "operation not permitted when stream is capturing") \
    each(cudaErrorStreamCaptureInvalidated, 901, "operation failed due to a previous error during capture") \
    each(cudaErrorStreamCaptureMerge, 902, "operation would result in a merge of separate capture sequences") \
    each(cudaErrorStreamCaptureUnmatched, 903, "capture was not ended in the same stream as it began") \
    each(cudaErrorStreamCaptureUnjoined, 904, "capturing stream has unjoined work") \
    each(cudaErrorStreamCaptureIsolation, 905, "dependency created on uncaptured work in another stream") \
    each(cudaErrorCapturedEvent, 907, "operation not permitted on an event last recorded in a capturing stream") \
    each(cudaErrorUnknown, 999, "unknown error")

#define FIRST_KERNEL_ENUMERATOR(name, number, text) name = number,
enum cudaError { FIRST_KERNEL_ERRORS(FIRST_KERNEL_ENUMERATOR) };
typedef cudaError cudaError_t;

enum cudaDeviceAttr {
    cudaDevAttrMaxThreadsPerBlock = 1,
    cudaDevAttrMaxBlockDimX = 2,
    cudaDevAttrMaxBlockDimY = 3,
    cudaDevAttrMaxBlockDimZ = 4,
    cudaDevAttrMaxGridDimX = 5,
    cudaDevAttrMaxGridDimY = 6,
    cudaDevAttrMaxGridDimZ = 7,
    cudaDevAttrMaxSharedMemoryPerBlock = 8,
    cudaDevAttrTotalConstantMemory = 9,
    cudaDevAttrWarpSize = 10,
    cudaDevAttrMaxPitch = 11,
    cudaDevAttrMaxRegistersPerBlock = 12,
    cudaDevAttrClockRate = 13,
    cudaDevAttrTextureAlignment = 14,
    cudaDevAttrGpuOverlap = 15,
    cudaDevAttrMultiProcessorCount = 16,
    cudaDevAttrKernelExecTimeout = 17,
    cudaDevAttrIntegrated = 18,
    cudaDevAttrCanMapHostMemory = 19,
    cudaDevAttrComputeMode = 20,
    cudaDevAttrConcurrentKernels = 31,
    cudaDevAttrEccEnabled = 32,
    cudaDevAttrPciBusId = 33,
    cudaDevAttrPciDeviceId = 34,
    cudaDevAttrTccDriver = 35,
    cudaDevAttrMemoryClockRate = 36,
    cudaDevAttrGlobalMemoryBusWidth = 37,
    cudaDevAttrL2CacheSize = 38,
    cudaDevAttrMaxThreadsPerMultiProcessor = 39,
    cudaDevAttrAsyncEngineCount = 40,
    cudaDevAttrUnifiedAddressing = 41,
    cudaDevAttrPciDomainId = 50,
    cudaDevAttrComputeCapabilityMajor = 75,
    cudaDevAttrComputeCapabilityMinor = 76,
    cudaDevAttrStreamPrioritiesSupported = 78,
    cudaDevAttrGlobalL1CacheSupported = 79,
    cudaDevAttrLocalL1CacheSupported = 80,
    cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
    cudaDevAttrMaxRegistersPerMultiprocessor = 82,
    cudaDevAttrManagedMemory = 83,
    cudaDevAttrIsMultiGpuBoard = 84,
    cudaDevAttrPageableMemoryAccess = 88,
    cudaDevAttrConcurrentManagedAccess = 89,
    cudaDevAttrComputePreemptionSupported = 90,
    cudaDevAttrCooperativeLaunch = 95,
    cudaDevAttrMaxSharedMemoryPerBlockOptin = 97,
    cudaDevAttrMaxBlocksPerMultiprocessor = 106,
    cudaDevAttrMemoryPoolsSupported = 115,
};

// Each of these fields of `cudaDeviceProp` holds one attribute.
#define FIRST_KERNEL_PROPERTIES(each) \
    each(size_t, sharedMemPerBlock, MaxSharedMemoryPerBlock) \
    each(int, regsPerBlock, MaxRegistersPerBlock) \
    each(int, warpSize, WarpSize) \
    each(size_t, memPitch, MaxPitch) \
    each(int, maxThreadsPerBlock, MaxThreadsPerBlock) \
    each(int, clockRate, ClockRate) \
    each(size_t, totalConstMem, TotalConstantMemory) \
    each(int, major, ComputeCapabilityMajor) \
    each(int, minor, ComputeCapabilityMinor) \
    each(size_t, textureAlignment, TextureAlignment) \
    each(int, deviceOverlap, GpuOverlap) \
    each(int, multiProcessorCount, MultiProcessorCount) \
    each(int, kernelExecTimeoutEnabled, KernelExecTimeout) \
    each(int, integrated, Integrated) \
    each(int, canMapHostMemory, CanMapHostMemory) \
    each(int, computeMode, ComputeMode) \
    each(int, concurrentKernels, ConcurrentKernels) \
    each(int, ECCEnabled, EccEnabled) \
    each(int, pciBusID, PciBusId) \
    each(int, pciDeviceID, PciDeviceId) \
    each(int, pciDomainID, PciDomainId) \
    each(int, tccDriver, TccDriver) \
    each(int, asyncEngineCount, AsyncEngineCount) \
    each(int, unifiedAddressing, UnifiedAddressing) \
    each(int, memoryClockRate, MemoryClockRate) \
    each(int, memoryBusWidth, GlobalMemoryBusWidth) \
    each(int, l2CacheSize, L2CacheSize) \
    each(int, maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor) \
    each(int, streamPrioritiesSupported, StreamPrioritiesSupported) \
    each(int, globalL1CacheSupported, GlobalL1CacheSupported) \
    each(int, localL1CacheSupported, LocalL1CacheSupported) \
    each(size_t, sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor) \
    each(int, regsPerMultiprocessor, MaxRegistersPerMultiprocessor) \
    each(int, managedMemory, ManagedMemory) \
    each(int, isMultiGpuBoard, IsMultiGpuBoard) \
    each(int, pageableMemoryAccess, PageableMemoryAccess) \
    each(int, concurrentManagedAccess, ConcurrentManagedAccess) \
    each(int, computePreemptionSupported, ComputePreemptionSupported) \
    each(int, cooperativeLaunch, CooperativeLaunch) \
    each(size_t, sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin) \
    each(int, maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor) \
    each(int, memoryPoolsSupported, MemoryPoolsSupported)

#define FIRST_KERNEL_PROPERTY(Type, name, attribute) Type name;
struct cudaUUID_t { char bytes[16]; };
struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    size_t totalGlobalMem;
    int maxThreadsDim[3], maxGridSize[3];
    FIRST_KERNEL_PROPERTIES(FIRST_KERNEL_PROPERTY)
    // These are 0: the simulator has no textures, and no figures about speed.
    int maxTexture1D, maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3];
    int maxTexture1DLinear, maxSurface1D, maxSurface2D[2], maxSurface3D[3];
    size_t surfaceAlignment, texturePitchAlignment, reservedSharedMemPerBlock;
    int persistingL2CacheMaxSize, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;
};

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef struct CUgraphNode_st* cudaGraphNode_t;

#define CUDART_CB
typedef void (*cudaHostFn_t)(void* data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);

enum cudaMemcpyKind { cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault };
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost };
enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited, cudaComputeModeExclusiveProcess };
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual };
enum cudaSharedMemConfig { cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte };
enum cudaSharedCarveout { cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1, cudaSharedmemCarveoutMaxShared = 100 };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout };
enum cudaStreamCaptureMode { cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed };
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive, cudaStreamCaptureStatusInvalidated };
enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1,
    cudaMemAdviseUnsetReadMostly,
    cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation,
    cudaMemAdviseSetAccessedBy,
    cudaMemAdviseUnsetAccessedBy,
};

struct cudaMemLocation {
    cudaMemLocationType type;
    int id;
};

struct cudaPointerAttributes {
    cudaMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
};

struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes, preferredShmemCarveout;
};

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaCpuDeviceId (-1)
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventWaitDefault 0
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4
#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceBlockingSync 4
#define cudaDeviceMapHost 8
