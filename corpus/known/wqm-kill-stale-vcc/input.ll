; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(float inreg %a, float %x) {
entry:
  %skip = fcmp olt float %a, 1.0
  br i1 %skip, label %join, label %then
then:
  %keep = fcmp oge float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %keep)
  br label %join
join:
  %y = call float @llvm.amdgcn.wqm.f32(float %x)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %y, float %y, float %y, float %y, i1 true, i1 true)
  ret void
}
