; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -O0 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(float %x) {
  %y = call float @llvm.amdgcn.set.inactive.f32(float %x, float 0.0)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %y, float %y, float %y, float %y, i1 true, i1 true)
  ret void
}
