; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps i32 @shader(i32 inreg %a, float %x) {
  %small = icmp ult i32 %a, 8
  %keep = fcmp oge float %x, 0.0
  call void @llvm.amdgcn.kill(i1 %keep)
  %result = select i1 %small, i32 11, i32 22
  ret i32 %result
}
