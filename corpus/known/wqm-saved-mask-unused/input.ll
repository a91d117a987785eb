; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(<4 x i32> inreg %buffer, i32 inreg %a, float %x) {
entry:
  %taken = icmp ult i32 %a, 9
  br i1 %taken, label %then, label %else
then:
  call void @llvm.amdgcn.raw.buffer.store.f32(float %x, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  %one = call float @llvm.amdgcn.set.inactive.f32(float 1.0, float 0.0)
  %result = call float @llvm.amdgcn.strict.wwm.f32(float %one)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %result, float %result, float %result, float %result, i1 true, i1 true)
  unreachable
else:
  %y = call float @llvm.amdgcn.wqm.f32(float %x)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %y, float %y, float %y, float %y, i1 true, i1 true)
  ret void
}
