; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(i32 %a, i64 inreg %mask, float %x) {
entry:
  %dies = call i1 @llvm.amdgcn.inverse.ballot.i64(i64 %mask)
  %taken = icmp ult i32 %a, 9
  br i1 %taken, label %then, label %join
then:
  %keep = xor i1 %dies, true
  call void @llvm.amdgcn.wqm.demote(i1 %keep)
  br label %join
join:
  %y = call float @llvm.amdgcn.wqm.f32(float %x)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %y, float %y, float %y, float %y, i1 true, i1 true)
  ret void
}
