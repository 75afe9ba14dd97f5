; Cut down from clang's output for the checking build.
target triple = "nvptx64-nvidia-cuda"

@0 = private unnamed_addr constant { i16, i16, [6 x i8] } { i16 0, i16 11, [6 x i8] c"'int'\00" }

define dso_local i32 @f(i32 %0, i64 %1) #0 {
  %3 = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %0, i32 %0), !nosanitize !1
  %4 = extractvalue { i32, i1 } %3, 0, !nosanitize !1
  %5 = extractvalue { i32, i1 } %3, 1, !nosanitize !1
  %6 = xor i1 %5, true, !nosanitize !1
  br i1 %6, label %8, label %7, !nosanitize !1

7:
  call void @llvm.ubsantrap(i8 12) #0, !nosanitize !1
  unreachable, !nosanitize !1

8:
  %9 = icmp ult i64 %1, 8, !nosanitize !1
  br i1 %9, label %11, label %10, !nosanitize !1

10:
  call void @llvm.ubsantrap(i8 18) #0, !nosanitize !1
  unreachable, !nosanitize !1

11:
  %12 = icmp ule i32 %4, 31, !nosanitize !1
  br i1 %12, label %14, label %13, !nosanitize !1

13:
  call void @llvm.ubsantrap(i8 20) #0, !nosanitize !1
  unreachable, !nosanitize !1

14:
  br i1 false, label %16, label %15, !nosanitize !1

15:
  call void @llvm.ubsantrap(i8 11) #0, !nosanitize !1
  unreachable, !nosanitize !1

16:
  unreachable
}

attributes #0 = { nounwind }

!llvm.module.flags = !{}
!1 = !{}
