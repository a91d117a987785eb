target triple = "hexagon"

define i32 @f(i32 %a, i32 %b) {
  %p = call i32 @llvm.hexagon.C2.cmpgt(i32 %a, i32 %b)
  %x = call i32 @llvm.hexagon.C2.muxii(i32 %p, i32 1, i32 2)
  %greater = icmp sgt i32 %a, %b
  %y = select i1 %greater, i32 %x, i32 %b
  ret i32 %y
}
