; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -verify-machineinstrs -o - %s
; The no-ops bring the hash table of instructions to the size at which it next grows.
define amdgpu_ps void @shader(i32 inreg %turns, i32 %x) {
entry:
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  call void @llvm.amdgcn.s.nop(i16 0)
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %colour = phi i32 [ %x, %entry ], [ %y, %loop ]
  call void @llvm.amdgcn.exp.i32(i32 21, i32 15, i32 %colour, i32 %colour, i32 %colour, i32 %colour, i1 false, i1 true)
  %sum = add i32 %colour, 1
  %y = call i32 @llvm.amdgcn.wqm.i32(i32 %sum)
  %next = add i32 %turn, 1
  %again = icmp ult i32 %next, 2
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
