target triple = "hexagon"

define i32 @f(ptr %out, i32 %a, i32 %b) {
entry:
  %x = call i32 @llvm.hexagon.A2.andir(i32 %a, i32 256)
  %bit = and i32 %x, 16
  %never = icmp ne i32 %bit, 0
  br i1 %never, label %join, label %always
always:
  %y = load volatile i32, ptr %out
  %halves = call i32 @llvm.hexagon.A2.combine.ll(i32 %y, i32 %y)
  br label %join
join:
  %result = phi i32 [ %b, %entry ], [ %halves, %always ]
  ret i32 %result
}
