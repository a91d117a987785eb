; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader() {
  %live = call i1 @llvm.amdgcn.ps.live()
  %one = select i1 %live, float 1.0, float 0.0
  %y = call float @llvm.amdgcn.wqm.f32(float %one)
  store volatile float %y, ptr addrspace(1) null
  ret void
}
