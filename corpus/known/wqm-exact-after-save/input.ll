; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(<4 x i32> inreg %buffer, i64 inreg %mask, float %x) {
entry:
  %taken = call i1 @llvm.amdgcn.inverse.ballot.i64(i64 %mask)
  %y = call float @llvm.amdgcn.wqm.f32(float %x)
  br i1 %taken, label %then, label %join
then:
  call void @llvm.amdgcn.raw.buffer.store.f32(float %y, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  br label %join
join:
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %y, float %y, float %y, float %y, i1 true, i1 true)
  ret void
}
