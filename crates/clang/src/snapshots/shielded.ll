; Cut down from clang's output, to what the shield looks for.
target triple = "nvptx64-nvidia-cuda"

%struct.float4 = type { float, float, float, float }

@tile = internal addrspace(3) global [64 x float] undef, align 4

define dso_local ptx_kernel void @k(ptr  %0, i64 %1) sanitize_thread #0 !dbg !1 {
  %4 = alloca float, align 4
  %6 = alloca %struct.float4, align 16
  call void @llvm.lifetime.start.p0(ptr %4) #1, !dbg !3

  %8 = getelementptr inbounds [64 x float], ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 0, i64 %1, !dbg !3
  %field0.0.from = getelementptr i8, ptr %8, i64 0, !dbg !3
  %field0.0 = load float, ptr %field0.0.from, align 16, !dbg !3
  %field0.4.from = getelementptr i8, ptr %8, i64 4, !dbg !3
  %field0.4 = load float, ptr %field0.4.from, align 4, !dbg !3
  %field0.8.from = getelementptr i8, ptr %8, i64 8, !dbg !3
  %field0.8 = load float, ptr %field0.8.from, align 8, !dbg !3
  %field0.12.from = getelementptr i8, ptr %8, i64 12, !dbg !3
  %field0.12 = load float, ptr %field0.12.from, align 4, !dbg !3
  %field0.0.to = getelementptr i8, ptr %6, i64 0, !dbg !3
  store float %field0.0, ptr %field0.0.to, align 16, !dbg !3
  %field0.4.to = getelementptr i8, ptr %6, i64 4, !dbg !3
  store float %field0.4, ptr %field0.4.to, align 4, !dbg !3
  %field0.8.to = getelementptr i8, ptr %6, i64 8, !dbg !3
  store float %field0.8, ptr %field0.8.to, align 8, !dbg !3
  %field0.12.to = getelementptr i8, ptr %6, i64 12, !dbg !3
  store float %field0.12, ptr %field0.12.to, align 4, !dbg !3
  call void asm sideeffect "bar.sync 0;", "~{memory}"() #1, !dbg !3
  ret void, !dbg !3
}

attributes #0 = { convergent nounwind }
attributes #1 = { nounwind }

!llvm.module.flags = !{}
!1 = distinct !DISubprogram(name: "k", file: !2, line: 1)
!2 = !DIFile(filename: "/source/_k.cu", directory: "")
!3 = !DILocation(line: 2, column: 5, scope: !1)
