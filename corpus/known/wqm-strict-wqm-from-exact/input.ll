; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(i32 %n, float %x) {
entry:
  %taken = icmp ult i32 %n, 9
  br i1 %taken, label %then, label %join
then:
  call void @llvm.amdgcn.exp.f32(i32 1, i32 15, float %x, float %x, float %x, float %x, i1 false, i1 true)
  %sum = fadd float %x, 7.0
  %quad = call float @llvm.amdgcn.strict.wqm.f32(float %sum)
  call void @llvm.amdgcn.exp.f32(i32 2, i32 15, float %quad, float %quad, float %quad, float %quad, i1 false, i1 true)
  br label %join
join:
  %value = phi float [ %x, %entry ], [ %sum, %then ]
  %beside = call float @llvm.amdgcn.update.dpp.f32(float poison, float %value, i32 177, i32 15, i32 15, i1 true)
  %colour = call float @llvm.amdgcn.wqm.f32(float %beside)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %colour, float %colour, float %colour, float %colour, i1 true, i1 true)
  ret void
}
