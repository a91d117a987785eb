target triple = "hexagon"

define i32 @f(i32 %a, i32 %b) {
  %p = call i32 @llvm.hexagon.C2.cmpgt(i32 %a, i32 %b)
  %q = call i32 @llvm.hexagon.C2.cmpeq(i32 %a, i32 %b)
  %both = and i32 %p, %q
  ret i32 %both
}
