; RUN: llc -mtriple=amdgcn-- -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps <2 x float> @shared(i32 %x) {
entry:
  %old = add i32 %x, 3
  %c = icmp ult i32 %x, 9
  br i1 %c, label %then, label %join
then:
  %m = xor i32 %x, 5
  %w = call i32 @llvm.amdgcn.wwm.i32(i32 %m)
  br label %join
join:
  %a = phi i32 [ %old, %entry ], [ %w, %then ]
  %b = phi i32 [ %old, %entry ], [ %w, %then ]
  %p = insertelement <2 x i32> undef, i32 %a, i32 0
  %q = insertelement <2 x i32> %p, i32 %b, i32 1
  %f = bitcast <2 x i32> %q to <2 x float>
  ret <2 x float> %f
}

declare i32 @llvm.amdgcn.wwm.i32(i32)
