; A crash in LLVM's scheduler is a finding, which is saved as a DAG and fails again from there.
; A function that LLVM cannot compile does not cost the others their verdicts.
; RUN: %exits 1 mirfuzz check sched -mtriple=amdgcn -mcpu=tahiti %s 2>&1 | FileCheck %s
; RUN: %exits 2 mirfuzz check sched -pre-RA-sched=source %s | FileCheck %s --check-prefix=SOURCE
; RUN: not --crash llc -mtriple=amdgcn -mcpu=tahiti -pre-RA-sched=list-hybrid -o /dev/null \
; RUN:   %root/corpus/known/sched-pressure-lacks-class/input.ll
; RUN: mirfuzz reduce sched %root/corpus/known/sched-pressure-lacks-class/input.ll -o %t.dag
; RUN: %exits 1 mirfuzz check sched %t.dag | FileCheck %s --check-prefix=REDUCED

; CHECK-DAG: unselectable: invalid-input
; CHECK-DAG: LLVM cannot select instructions for 'unselectable'
; CHECK-DAG: packs: crash, blame llvm (known defect sched-pressure-lacks-class)
; CHECK-DAG: plain: ok
; SOURCE: packs: ok
; REDUCED: crash, blame llvm (known defect sched-pressure-lacks-class)

define amdgpu_ps i32 @unselectable(i32 %a) {
  %r = call i32 @llvm.hexagon.A2.abs(i32 %a)
  ret i32 %r
}

define amdgpu_ps void @packs(float %a, float %b) {
  %p = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %a, float %b)
  call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 15, <2 x half> %p, <2 x half> %p, i1 true, i1 true)
  ret void
}

define amdgpu_ps float @plain(float %a) {
  ret float %a
}
