; Cut down from the optimiser's output.
target triple = "nvptx64-nvidia-cuda"

@total = addrspace(1) externally_initialized global i32 7, align 4
@tile = addrspace(3) externally_initialized global [64 x float] undef, align 4

define dso_local ptx_kernel void @k(ptr readonly %0, i64 %1) #0 !dbg !1 {
  br label %3

3:
  %4 = phi i64 [ 0, %2 ], [ %14, %3 ]
  %5 = phi float [ 0.000000e+00, %2 ], [ %11, %3 ]
  %6 = getelementptr inbounds { float, float }, ptr %0, i64 %4, !dbg !3
  %7 = load float, ptr %6, align 8, !dbg !3
  %8 = getelementptr inbounds i8, ptr %6, i64 4, !dbg !3
  %9 = load float, ptr %8, align 4, !dbg !3
  %10 = fmul float %7, %9, !dbg !4
  %11 = fadd float %5, %10, !dbg !4
  %12 = getelementptr inbounds float, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %4, !dbg !4
  store float %11, ptr %12, align 4, !dbg !4
  %14 = add nuw i64 %4, 1, !dbg !3
  %15 = icmp ult i64 %14, %1, !dbg !3
  br i1 %15, label %3, label %16, !dbg !3

16:
  %17 = call i32 @llvm.fptosi.sat.i32.f32(float %11), !dbg !4
  %18 = atomicrmw add ptr addrspacecast (ptr addrspace(1) @total to ptr), i32 %17 monotonic, align 4, !dbg !4
  ret void, !dbg !4
}

attributes #0 = { nounwind "nvvm.maxntid"="256" }

!llvm.module.flags = !{}
!1 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !5)
!2 = !DIFile(filename: "/source/_k.cu", directory: "")
!3 = !DILocation(line: 2, column: 5, scope: !1)
!4 = !DILocation(line: 3, column: 5, scope: !1)
!5 = !DISubroutineType(types: !6)
!6 = !{null, !7, !14}
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!8 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !9)
!9 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Point", size: 64, flags: DIFlagTypePassByValue, elements: !10)
!10 = !{!11, !12}
!11 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !9, baseType: !13, size: 32)
!12 = !DIDerivedType(tag: DW_TAG_member, name: "y", scope: !9, baseType: !13, size: 32, offset: 32)
!13 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!14 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", baseType: !15)
!15 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!16 = !DILocalVariable(name: "points", arg: 1, scope: !1, type: !7)
!17 = !DILocalVariable(name: "n", arg: 2, scope: !1, type: !14)
