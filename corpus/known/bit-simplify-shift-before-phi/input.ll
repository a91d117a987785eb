; Both sides of the first PHI are the high half of %a.
target triple = "hexagon"

declare i32 @g()
declare i32 @h()

define i32 @f(i32 %a, i1 %which) {
entry:
  br i1 %which, label %left, label %right

left:
  %u = call i32 @g()
  %x = lshr i32 %a, 16
  br label %join

right:
  %v = call i32 @h()
  %signed = ashr i32 %a, 16
  %y = call i32 @llvm.hexagon.A2.zxth(i32 %signed)
  br label %join

join:
  %half = phi i32 [ %x, %left ], [ %y, %right ]
  %other = phi i32 [ %u, %left ], [ %v, %right ]
  %result = mul i32 %half, %other
  ret i32 %result
}
