; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(<8 x i32> inreg %image, <4 x i32> inreg %sampler, i32 inreg %turns, float %x) {
entry:
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %where = phi float [ %x, %entry ], [ %old.float, %loop ]
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %where, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %add = bitcast float %texel to i32
  %old = call i32 @llvm.amdgcn.raw.buffer.atomic.swap.i32(i32 %add, <4 x i32> %sampler, i32 0, i32 0, i32 0)
  %old.float = bitcast i32 %old to float
  %next = add i32 %turn, 1
  %again = icmp ult i32 %next, %turns
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
