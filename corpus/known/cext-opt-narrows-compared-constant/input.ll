; No byte exceeds 256, so f should return 0.
target triple = "hexagon"

define i32 @f(ptr %unused, i32 %a, i32 %b, i32 %c) {
  %p = call i32 @llvm.hexagon.A4.cmpbgtui(i32 %a, i32 256)
  %q = call i32 @llvm.hexagon.A4.cmpbgtui(i32 %b, i32 256)
  %r = call i32 @llvm.hexagon.A4.cmpbgtui(i32 %c, i32 256)
  %two = add i32 %p, %q
  %three = add i32 %two, %r
  ret i32 %three
}
