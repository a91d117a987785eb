; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(float %x) !dbg !3 {
  %y = call float @llvm.amdgcn.wqm.f32(float %x)
    #dbg_value(float %y, !4, !DIExpression(), !6)
    #dbg_value(float %y, !5, !DIExpression(), !6)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %y, float %y, float %y, float %y, i1 true, i1 true)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "shader.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "shader", file: !1, type: !7, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "red", scope: !3, type: !8)
!5 = !DILocalVariable(name: "green", scope: !3, type: !8)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DISubroutineType(types: !{})
!8 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
