; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -O0 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(i32 %n, i32 %x) {
entry:
  br label %loop
loop:
  %count = phi i32 [ %n, %entry ], [ %next, %loop ]
  %y = call i32 @llvm.amdgcn.wqm.i32(i32 %count)
  %next = add i32 %y, 1
  %low = and i32 %next, 3
  %again = icmp ne i32 %low, 0
  br i1 %again, label %loop, label %exit
exit:
  call void @llvm.amdgcn.exp.i32(i32 0, i32 15, i32 %y, i32 %y, i32 %y, i32 %y, i1 true, i1 true)
  ret void
}
