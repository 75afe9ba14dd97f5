; Cut down from clang's output, to what the shield looks for.
target triple = "nvptx64-nvidia-cuda"

%struct.float4 = type { float, float, float, float }

@tile = internal addrspace(3) global [64 x float] undef, align 4

define dso_local ptx_kernel void @k(ptr noalias %0, i64 %1) #0 !dbg !1 {
  %4 = alloca float, align 4
  %6 = alloca %struct.float4, align 16
  call void @llvm.lifetime.start.p0(ptr %4) #1, !dbg !3
    #dbg_declare(ptr %4, !4, !DIExpression(), !3)
  %8 = getelementptr inbounds [64 x float], ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 0, i64 %1, !dbg !3
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %6, ptr align 4 %8, i64 16, i1 false), !dbg !3
  call void asm sideeffect "bar.sync 0;", "~{memory}"() #1, !dbg !3
  ret void, !dbg !3
}

attributes #0 = { convergent nounwind }
attributes #1 = { nounwind }

!llvm.module.flags = !{}
!1 = distinct !DISubprogram(name: "k", file: !2, line: 1)
!2 = !DIFile(filename: "/source/_k.cu", directory: "")
!3 = !DILocation(line: 2, column: 5, scope: !1)
