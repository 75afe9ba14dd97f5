// The driver calls that are simulated: `symbol => precondition method(parameters)`.
// `as` names a call in the journal. A download names itself, once it knows where it is going.
// The stand-in library and the simulator both expand this list, so their tables always agree.
driver_calls! {
    cuInit => Nothing init(flags: u32);
    cuDriverGetVersion => Nothing driver_version(version: Out<i32>);
    cuGetErrorName => Nothing error_name(code: u32, name: Out<u64>);
    cuGetErrorString => Nothing error_string(code: u32, text: Out<u64>);

    cuDeviceGetCount => Init device_count(count: Out<i32>);
    cuDeviceGet => Init device(device: Out<i32>, ordinal: i32);
    cuDeviceGetName => Init device_name(name: Host, len: i32, device: i32);
    cuDeviceGetUuid => Init device_uuid(uuid: Out<[u8; 16]>, device: i32);
    cuDeviceGetUuid_v2 => Init device_uuid(uuid: Out<[u8; 16]>, device: i32);
    cuDeviceTotalMem_v2 => Init total_memory(bytes: Out<usize>, device: i32);
    cuDeviceGetAttribute => Init device_attribute(value: Out<i32>, attribute: u32, device: i32);

    cuDevicePrimaryCtxRetain => Init retain_primary(context: Out<usize>, device: i32);
    cuDevicePrimaryCtxRelease_v2 => Init release_primary(device: i32);
    cuCtxCreate_v3 => Init create_context(context: Out<usize>, affinity: Host, count: i32, flags: u32, device: i32);
    cuCtxCreate_v4 => Init create_context_v4(context: Out<usize>, parameters: Host, flags: u32, device: i32);
    cuCtxDestroy_v2 => Init destroy_context(context: usize);
    cuCtxGetCurrent => Init current_context(context: Out<usize>);
    cuCtxSetCurrent => Init set_current_context(context: usize);
    cuCtxSynchronize => Context synchronize() as Wait;
    cuCtxSetFlags => Context accept(flags: u32);
    cuCtxGetLimit => Context limit(value: Out<usize>, limit: u32);
    cuCtxSetLimit => Context set_limit(limit: u32, value: usize);
    cuCtxGetCacheConfig => Context cache_config(config: Out<u32>);
    cuCtxSetCacheConfig => Context set_cache_config(config: u32);
    cuCtxGetStreamPriorityRange => Context priority_range(least: Out<i32>, greatest: Out<i32>);
    cuProfilerStart => Context do_nothing();
    cuProfilerStop => Context do_nothing();

    cuMemGetInfo_v2 => Context memory_info(free: Out<usize>, total: Out<usize>);
    cuMemAlloc_v2 => Context allocate(address: Out<u64>, len: usize);
    cuMemAllocAsync => Context allocate_async(address: Out<u64>, len: usize, stream: usize);
    cuMemAllocManaged => Context allocate_managed(address: Out<u64>, len: usize, flags: u32);
    cuMemHostAlloc => Context allocate_pinned(address: Out<usize>, len: usize, flags: u32) as Pin;
    cuMemAllocPitch_v2 => Context allocate_rows(address: Out<u64>, pitch: Out<usize>, row_len: usize, rows: usize, element_len: u32);
    cuMemHostRegister_v2 => Context register(address: u64, len: usize, flags: u32) as Pin;
    cuMemHostUnregister => Context free_pinned(address: usize);
    cuMemHostGetDevicePointer_v2 => Context map_pinned(address: Out<u64>, host: usize, flags: u32);
    cuMemFree_v2 => Context free(address: u64);
    cuMemFreeAsync => Context free_async(address: u64, stream: usize);
    cuMemFreeHost => Context free_pinned(address: usize);
    cuStreamAttachMemAsync => Context attach_managed(stream: usize, address: u64, len: usize, flags: u32);
    cuMemPrefetchAsync => Context prefetch_to_device(address: u64, len: usize, device: i32, stream: usize);
    cuMemPrefetchAsync_v2 => Context prefetch(address: u64, len: usize, location: u64, flags: u32, stream: usize);

    cuMemcpyHtoD_v2 => Context upload(to: u64, from: Host, len: usize) as Upload;
    cuMemcpyHtoDAsync_v2 => Context upload_async(to: u64, from: Host, len: usize, stream: usize) as Upload;
    cuMemcpyDtoH_v2 => Context download(to: Host, from: u64, len: usize);
    cuMemcpyDtoHAsync_v2 => Context download_async(to: Host, from: u64, len: usize, stream: usize);
    cuMemcpyDtoD_v2 => Context copy(to: u64, from: u64, len: usize) as CopyOnDevice;
    cuMemcpyDtoDAsync_v2 => Context copy_async(to: u64, from: u64, len: usize, stream: usize) as CopyOnDevice;
    cuMemcpyPeerAsync => Context copy_peer(to: u64, to_context: usize, from: u64, from_context: usize, len: usize, stream: usize) as CopyOnDevice;
    cuMemsetD8_v2 => Context fill(to: u64, value: u8, len: usize) as Fill;
    cuMemsetD8Async => Context fill_async(to: u64, value: u8, len: usize, stream: usize) as Fill;
    cuMemcpy2D_v2 => Context copy_rows(copy: Host);
    cuMemcpy2DUnaligned_v2 => Context copy_rows(copy: Host);
    cuMemcpy2DAsync_v2 => Context copy_rows_async(copy: Host, stream: usize);
    cuMemsetD2D8_v2 => Context fill_rows(to: u64, pitch: usize, value: u8, row_len: usize, rows: usize) as Fill;

    firstKernelNotSimulated => Nothing refuse_call(symbol: Text);
    firstKernelPeek => Context peek(to: Host, from: u64, len: usize, flags: Host);
    firstKernelViews => Context declare_views(lengths: Host, count: usize);

    cuModuleLoad => Context load_file(module: Out<usize>, path: Text) as LoadModule;
    cuModuleLoadData => Context load_text(module: Out<usize>, ptx: Text) as LoadModule;
    cuModuleUnload => Context unload(module: usize);
    cuModuleGetFunction => Context function(function: Out<usize>, module: usize, name: Text);
    cuModuleGetGlobal_v2 => Context variable(address: Out<u64>, len: Out<usize>, module: usize, name: Text);
    cuFuncGetAttribute => Context function_attribute(value: Out<i32>, attribute: u32, function: usize);
    cuFuncSetAttribute => Context set_function_attribute(function: usize, attribute: u32, value: i32);
    cuFuncSetCacheConfig => Context set_function_cache_config(function: usize, config: u32);
    cuLaunchKernel => Context launch(function: usize, grid_x: u32, grid_y: u32, grid_z: u32, block_x: u32, block_y: u32, block_z: u32, shared_bytes: u32, stream: usize, arguments: Host, extra: usize) as Launch;

    cuOccupancyMaxActiveBlocksPerMultiprocessor => Context active_blocks(blocks: Out<i32>, function: usize, threads: i32, shared_bytes: usize);
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags => Context active_blocks_with_flags(blocks: Out<i32>, function: usize, threads: i32, shared_bytes: usize, flags: u32);
    cuOccupancyMaxPotentialBlockSize => Context best_block_size(grid: Out<i32>, block: Out<i32>, function: usize, shared_for: u64, shared_bytes: usize, limit: i32);
    cuOccupancyMaxPotentialBlockSizeWithFlags => Context best_block_size_with_flags(grid: Out<i32>, block: Out<i32>, function: usize, shared_for: u64, shared_bytes: usize, limit: i32, flags: u32);
    cuOccupancyAvailableDynamicSMemPerBlock => Context available_shared(bytes: Out<usize>, function: usize, blocks: i32, threads: i32);

    cuLaunchHostFunc => Context launch_host_function(stream: usize, function: u64, data: Host);
    cuStreamCreate => Context create_stream(stream: Out<usize>, flags: u32);
    cuStreamCreateWithPriority => Context create_stream_with_priority(stream: Out<usize>, flags: u32, priority: i32);
    cuStreamGetPriority => Context stream_priority(stream: usize, priority: Out<i32>);
    cuStreamDestroy_v2 => Context destroy_stream(stream: usize);
    cuStreamSynchronize => Context synchronize_stream(stream: usize) as Wait;
    cuStreamQuery => Context query_stream(stream: usize);
    cuStreamWaitEvent => Context wait_for_event(stream: usize, event: usize, flags: u32);
    cuEventCreate => Context create_event(event: Out<usize>, flags: u32);
    cuEventDestroy_v2 => Context destroy_event(event: usize);
    cuEventRecord => Context record_event(event: usize, stream: usize) as RecordEvent;
    cuEventSynchronize => Context synchronize_event(event: usize) as WaitForEvent;
    cuEventQuery => Context query_event(event: usize);
    cuEventElapsedTime => Context elapsed(milliseconds: Out<f32>, start: usize, end: usize);
    cuEventElapsedTime_v2 => Context elapsed(milliseconds: Out<f32>, start: usize, end: usize);

    cuStreamBeginCapture_v2 => Context begin_capture(stream: usize, mode: u32);
    cuStreamEndCapture => Context end_capture(stream: usize, graph: Out<usize>);
    cuStreamIsCapturing => Context capture_status(stream: usize, status: Out<u32>);
    cuGraphCreate => Context create_graph(graph: Out<usize>, flags: u32);
    cuGraphGetNodes => Context count_nodes(graph: usize, nodes: u64, count: Out<usize>);
    cuGraphInstantiateWithFlags => Context instantiate_graph(executable: Out<usize>, graph: usize, flags: u64);
    cuGraphLaunch => Context launch_graph(executable: usize, stream: usize) as Launch;
    cuGraphUpload => Context upload_graph(executable: usize, stream: usize);
    cuGraphDestroy => Context destroy_graph(graph: usize);
    cuGraphExecDestroy => Context destroy_graph(executable: usize);

    // For CUDA's runtime API, which crates/clang/runtime builds on these calls.
    firstKernelStart => Nothing start_runtime(watches: u64);
    firstKernelVariable => Nothing declare_variable(module: Text, name: Text, address: u64, len: usize);
    firstKernelLoad => Context load_compiled(module: Out<usize>, path: Text);
    firstKernelFailed => Nothing note_failure(name: Text);
    firstKernelErrorRead => Nothing note_error_read();
    firstKernelCrash => Nothing note_crash();
    firstKernelNoSymbol => Nothing refuse_symbol();
    firstKernelCheckPitch => Nothing refuse_pitch(row_len: usize, pitch: usize);
    firstKernelMemoryType => Nothing memory_type(kind: Out<u32>, address: u64);
    firstKernelCopy => Context copy_any(to: Host, to_room: usize, from: Host, from_room: usize, len: usize, kind: u32, stream: usize, waits: u32);
    firstKernelFill => Context fill_any(to: Host, value: u32, len: usize, stream: usize, waits: u32);
    firstKernelTouch => Nothing touch(address: u64, len: usize, access: u32);
    firstKernelClock => Nothing read_clock();

    nvrtcVersion => Nothing nvrtc_version(major: Out<i32>, minor: Out<i32>);
    nvrtcCreateProgram => Nothing create_program(program: Out<usize>, source: Text, name: Text, count: i32, texts: Host, names: Host);
    nvrtcAddNameExpression => Nothing add_instance(program: usize, instance: Text);
    nvrtcCompileProgram => Nothing compile_program(program: usize, count: i32, options: Host);
    nvrtcGetLoweredName => Nothing instance_symbol(program: usize, instance: Text, symbol: Out<u64>);
    nvrtcGetPTXSize => Nothing ptx_size(program: usize, size: Out<usize>);
    nvrtcGetPTX => Nothing ptx(program: usize, to: Host);
    nvrtcGetProgramLogSize => Nothing log_size(program: usize, size: Out<usize>);
    nvrtcGetProgramLog => Nothing log(program: usize, to: Host);
    nvrtcDestroyProgram => Nothing destroy_program(program: Host);
}
