; Cut down from clang's output, to what the shield looks for.
target triple = "nvptx64-nvidia-cuda"

%struct.float4 = type { float, float, float, float }

@tile =  addrspace(3) externally_initialized global [64 x float] undef, align 4
@table = dso_local addrspace(4) externally_initialized global [4 x i32] zeroinitializer, align 4

define dso_local ptx_kernel void @k(ptr  %0, i64 %1, i1 %2) sanitize_thread #0 !dbg !1 {
  %4 = alloca float, align 4
  %5 = alloca [4 x i32], align 4
  %6 = alloca %struct.float4, align 16
  call void @llvm.lifetime.start.p0(ptr %4) #1, !dbg !3
  call void @llvm.memcpy.p0.p5.i64(ptr align 4 %4, ptr addrspace(5) align 4 @unset.0, i64 4, i1 false)

  %7 = getelementptr inbounds [4 x i32], ptr %5, i64 0, i64 %1, !dbg !3
  call void @check.store.32(ptr %7, i64 %1, i64 4), !dbg !3
  store i32 1, ptr %7, align 4, !dbg !3
  %8 = getelementptr inbounds [64 x float], ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 0, i64 %1, !dbg !3
  %field2.0.from = getelementptr i8, ptr %8, i64 0, !dbg !3
  %field2.0 = load float, ptr %field2.0.from, align 16, !dbg !3
  %field2.4.from = getelementptr i8, ptr %8, i64 4, !dbg !3
  %field2.4 = load float, ptr %field2.4.from, align 4, !dbg !3
  %field2.8.from = getelementptr i8, ptr %8, i64 8, !dbg !3
  %field2.8 = load float, ptr %field2.8.from, align 8, !dbg !3
  %field2.12.from = getelementptr i8, ptr %8, i64 12, !dbg !3
  %field2.12 = load float, ptr %field2.12.from, align 4, !dbg !3
  %field2.0.to = getelementptr i8, ptr %6, i64 0, !dbg !3
  store float %field2.0, ptr %field2.0.to, align 16, !dbg !3
  %field2.4.to = getelementptr i8, ptr %6, i64 4, !dbg !3
  store float %field2.4, ptr %field2.4.to, align 4, !dbg !3
  %field2.8.to = getelementptr i8, ptr %6, i64 8, !dbg !3
  store float %field2.8, ptr %field2.8.to, align 8, !dbg !3
  %field2.12.to = getelementptr i8, ptr %6, i64 12, !dbg !3
  store float %field2.12, ptr %field2.12.to, align 4, !dbg !3
  call void asm sideeffect "bar.sync 0;", "~{memory}"() #1, !dbg !3
  br i1 %2, label %9, label %11, !dbg !3

9:
  %10 = load float, ptr %0, align 4, !dbg !3
  call void @first_kernel.keep_loads()
  br label %12, !dbg !3

11:
  br label %12

12:
  ret void, !dbg !3
}

attributes #0 = { convergent nounwind }
attributes #1 = { nounwind }

!llvm.module.flags = !{}
!1 = distinct !DISubprogram(name: "k", file: !2, line: 1)
!2 = !DIFile(filename: "/source/_k.cu", directory: "")
!3 = !DILocation(line: 2, column: 5, scope: !1)
@unset.0 = external addrspace(5) constant [4 x i8], align 4
declare void @llvm.memcpy.p0.p5.i64(ptr, ptr addrspace(5), i64, i1)
declare void @first_kernel.keep_loads() nounwind willreturn nosync memory(argmem: write)
