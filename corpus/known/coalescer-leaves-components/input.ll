; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(i32 inreg %n, ptr addrspace(1) inreg %out) {
  %first = insertelement <3 x i32> poison, i32 %n, i32 1
  store volatile <3 x i32> %first, ptr addrspace(1) %out
  %second = insertelement <3 x i32> %first, i32 0, i32 1
  store volatile <3 x i32> %second, ptr addrspace(1) %out
  ret void
}
