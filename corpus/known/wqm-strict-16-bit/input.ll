; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -mattr=+real-true16 -verify-machineinstrs -o - %s
define amdgpu_ps half @shader(half %x) {
  %y = fadd half %x, %x
  %result = call half @llvm.amdgcn.strict.wwm.f16(half %y)
  ret half %result
}
