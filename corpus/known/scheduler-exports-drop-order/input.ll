; RUN: llc -mtriple=amdgcn -mcpu=gfx1030 -o - %s
; The volatile load comes out above the volatile store, which may be to the same address.
define amdgpu_ps void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, float %a, float %b) {
  %v = fdiv float %a, %b
  store volatile float %v, ptr addrspace(1) %p
  call void @llvm.amdgcn.exp.f32(i32 2, i32 15, float %a, float %a, float %a, float %a, i1 false, i1 false)
  call void @llvm.amdgcn.exp.f32(i32 1, i32 15, float %a, float %a, float %a, float %a, i1 false, i1 false)
  %l = load volatile float, ptr addrspace(1) %q
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %l, float %l, float %l, float %l, i1 true, i1 true)
  ret void
}
