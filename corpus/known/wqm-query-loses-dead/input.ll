; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -O0 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader() {
entry:
  %live = call i1 @llvm.amdgcn.live.mask()
  br label %next
next:
  %unused = zext i1 %live to i32
  ret void
}
