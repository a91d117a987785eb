; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> %divergent, i32 inreg %a) {
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %a, <4 x i32> %sampler, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %a, <4 x i32> %divergent, i32 0, i32 0, i32 0)
  %x = uitofp i32 %a to float
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %texel, float %texel, float %texel, float %texel, i1 true, i1 true)
  ret void
}
