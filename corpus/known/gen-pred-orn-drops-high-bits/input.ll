; The selects keep both predicates alive, so that no kill flag hides the wrong value.
target triple = "hexagon"

define i32 @f(ptr %out, i32 %a, i32 %b) {
  %p = call i32 @llvm.hexagon.C2.cmpgt(i32 %a, i32 %b)
  %q = call i32 @llvm.hexagon.C2.cmpeq(i32 %a, i32 %b)
  %result = call i32 @llvm.hexagon.A4.orn(i32 %p, i32 %q)
  %greater = icmp sgt i32 %a, %b
  %equal = icmp eq i32 %a, %b
  %x = select i1 %greater, i32 3, i32 7
  %y = select i1 %equal, i32 %b, i32 %x
  store i32 %y, ptr %out
  ret i32 %result
}
