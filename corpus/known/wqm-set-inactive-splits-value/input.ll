; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(i32 inreg %flag, i32 %x, ptr addrspace(1) %p) {
entry:
  %again = icmp eq i32 %flag, 3
  br i1 %again, label %load, label %join
load:
  %loaded = load volatile i32, ptr addrspace(1) %p
  br label %join
join:
  %inactive = phi i32 [ 1, %entry ], [ %loaded, %load ]
  %y = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 %inactive)
  %colour = bitcast i32 %y to float
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %colour, float %colour, float %colour, float %colour, i1 true, i1 true)
  ret void
}
