; RUN: llc -mtriple=amdgcn -mcpu=gfx1030 -verify-machineinstrs -o - %s
define amdgpu_ps float @f(i32 inreg %n, float %x, float %y) "amdgpu-sched-strategy"="iterative-ilp" !dbg !3 {
entry:
  %skip = icmp eq i32 %n, 0
  br i1 %skip, label %join, label %then
then:
  %sum = fadd float %x, %y
  %product = fmul float %sum, %x
  %difference = fsub float %product, %y
    #dbg_value(float %difference, !4, !DIExpression(), !5)
  br label %join
join:
  %result = phi float [ %x, %entry ], [ %difference, %then ]
  ret float %result
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, type: !6, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "x", scope: !3, file: !1)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DISubroutineType(types: !{})
