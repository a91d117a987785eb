; RUN: llc -mtriple=amdgcn -mcpu=tahiti -pre-RA-sched=list-hybrid -o - %s
define amdgpu_ps float @f(float %a, float %b, float %c) {
  %p = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %a, float %b)
  call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 15, <2 x half> %p, <2 x half> %p, i1 true, i1 true)
  %r = fmul float %c, %b
  ret float %r
}
