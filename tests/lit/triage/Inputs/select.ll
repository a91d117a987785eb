; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s
declare i32 @llvm.amdgcn.mov.dpp8.i32(i32, i32)

define i32 @unselectable(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %moved = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %sum, i32 1)
  ret i32 %moved
}
