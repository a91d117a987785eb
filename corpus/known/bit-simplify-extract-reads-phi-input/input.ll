; Both sides of the PHI are 1, which only the bit tracker sees.
target triple = "hexagon"

declare void @g()
declare void @h()

define i64 @f(i64 %a, i1 %which) {
entry:
  br i1 %which, label %left, label %right

left:
  call void @g()
  %x = call i32 @llvm.hexagon.A2.tfrsi(i32 1)
  br label %join

right:
  call void @h()
  %y = call i32 @llvm.hexagon.A2.zxtb(i32 1)
  br label %join

join:
  %one = phi i32 [ %x, %left ], [ %y, %right ]
  %wide = zext i32 %one to i64
  %pair = call i64 @llvm.hexagon.S2.insertp(i64 %a, i64 %wide, i32 32, i32 0)
  ret i64 %pair
}
