; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -verify-machineinstrs -o - %s
define amdgpu_cs_chain void @shader(ptr addrspace(1) inreg %out) {
  %was_on = call i1 @llvm.amdgcn.init.whole.wave()
  %one = zext i1 %was_on to i32
  store i32 %one, ptr addrspace(1) %out
  ret void
}
