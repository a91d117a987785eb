; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps i32 @shader(i32 inreg %n, ptr addrspace(3) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %earlier = phi i64 [ 0, %entry ], [ %active, %loop ]
  %count = call i64 @llvm.ctpop.i64(i64 %earlier)
  %narrow = trunc i64 %count to i32
  store volatile i32 %narrow, ptr addrspace(3) %out
  %active = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %next
}
