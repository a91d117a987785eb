; RUN: llc -mtriple=amdgcn-- -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_kernel void @physical(i32 %n) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %m = xor i32 %x, %i
  %w = call i32 @llvm.amdgcn.wwm.i32(i32 %m)
  call void asm sideeffect "; use $0", "{v0}"(i32 %w)
  %next = add i32 %i, 1
  %done = icmp uge i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()

declare i32 @llvm.amdgcn.wwm.i32(i32)
