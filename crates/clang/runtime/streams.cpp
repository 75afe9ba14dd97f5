// Streams, events and graphs.
#include "driver.h"

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) { return forward("cuStreamCreate", stream, flags); }
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) { return forward("cuStreamCreateWithPriority", stream, flags, priority); }
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) { return forward("cuStreamGetPriority", stream, priority); }
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return forward("cuStreamDestroy_v2", stream); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return forward("cuStreamSynchronize", stream); }
cudaError_t cudaStreamQuery(cudaStream_t stream) { return forward("cuStreamQuery", stream); }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) { return forward("cuStreamWaitEvent", stream, event, flags); }
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) { return forward("cuLaunchHostFunc", stream, function, data); }

struct Callback {
    cudaStreamCallback_t function;
    cudaStream_t stream;
    void* data;
};

static void call_once(void* data) {
    Callback* callback = (Callback*)data;
    callback->function(callback->stream, cudaSuccess, callback->data);
    delete callback;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned) {
    return cudaLaunchHostFunc(stream, callback ? call_once : nullptr, new Callback{callback, stream, data});
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) { return forward("cuEventCreate", event, flags); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) { return cudaEventCreate(event, flags); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return forward("cuEventDestroy_v2", event); }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return forward("cuEventRecord", event, stream); }
cudaError_t cudaEventSynchronize(cudaEvent_t event) { return forward("cuEventSynchronize", event); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return forward("cuEventQuery", event); }

// Here, work that is not ready is a failure.
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    cudaError_t error = forward("cuEventElapsedTime", milliseconds, start, end);
    if (error == cudaErrorNotReady) driver("firstKernelFailed", cudaGetErrorName(error));
    return error;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) { return forward("cuStreamBeginCapture_v2", stream, mode); }
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) { return forward("cuStreamEndCapture", stream, graph); }
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) { return forward("cuStreamIsCapturing", stream, status); }
cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) { return forward("cuGraphCreate", graph, flags); }
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) { return forward("cuGraphGetNodes", graph, nodes, count); }
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) { return forward("cuGraphInstantiateWithFlags", executable, graph, flags); }
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) { return cudaGraphInstantiate(executable, graph, flags); }
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) { return forward("cuGraphUpload", executable, stream); }
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) { return forward("cuGraphLaunch", executable, stream); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return forward("cuGraphExecDestroy", executable); }
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return forward("cuGraphDestroy", graph); }
