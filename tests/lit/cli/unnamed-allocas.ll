; Stack colouring needs each stack object's alloca, which MIR knows only by name.
; RUN: mirfuzz check pass:stack-coloring -mtriple=hexagon %s | grep 'f: ok'

declare void @g(ptr)

define void @f() {
  %1 = alloca [8 x i32]
  %2 = alloca [8 x i32]
  call void @llvm.lifetime.start.p0(ptr %1)
  call void @g(ptr %1)
  call void @llvm.lifetime.end.p0(ptr %1)
  call void @llvm.lifetime.start.p0(ptr %2)
  call void @g(ptr %2)
  call void @llvm.lifetime.end.p0(ptr %2)
  ret void
}
