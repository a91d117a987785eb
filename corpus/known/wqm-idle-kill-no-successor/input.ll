; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(float %x) {
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %x, float %x, float %x, float %x, i1 true, i1 true)
  call void @llvm.amdgcn.wqm.demote(i1 true)
  unreachable
}
