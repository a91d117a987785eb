; RUN: llc -mtriple=amdgcn-- -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps float @asm(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %m = xor i32 %x, %i
  %w = call i32 @llvm.amdgcn.wwm.i32(i32 %m)
  %a = call i32 asm sideeffect "v_mov_b32 $0, $1", "=v,v"(i32 %w)
  %next = add i32 %i, 1
  %done = icmp uge i32 %next, %x
  br i1 %done, label %exit, label %loop
exit:
  %b = add i32 %a, %x
  %f = bitcast i32 %b to float
  ret float %f
}

declare i32 @llvm.amdgcn.wwm.i32(i32)
