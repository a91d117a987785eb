; RUN: llc -mtriple=amdgcn-- -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps float @stale_kill(i32 %x, i32 inreg %n) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %p = phi i32 [ %x, %entry ], [ %q, %body ]
  %done = icmp uge i32 %i, %n
  br i1 %done, label %exit, label %body
body:
  %m = xor i32 %x, %i
  %w = call i32 @llvm.amdgcn.wwm.i32(i32 %m)
  %q = add i32 %p, %w
  %next = add i32 %i, 1
  br label %header
exit:
  %f = bitcast i32 %p to float
  ret float %f
}

declare i32 @llvm.amdgcn.wwm.i32(i32)
