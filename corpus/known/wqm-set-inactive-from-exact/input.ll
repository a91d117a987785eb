; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(<4 x i32> inreg %buffer, float %x) {
  %y = call float @llvm.amdgcn.wqm.f32(float %x)
  call void @llvm.amdgcn.raw.buffer.store.f32(float %y, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  %one = call i32 @llvm.amdgcn.set.inactive.i32(i32 1, i32 0)
  %beside = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %one, i32 177, i32 15, i32 15, i1 true)
  %result = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %beside)
  %colour = bitcast i32 %result to float
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %colour, float %colour, float %colour, float %colour, i1 true, i1 true)
  ret void
}
