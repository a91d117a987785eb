; %left is negative and %right is not, so f should return 0. llc -O2 makes it return 7.
target triple = "hexagon"

declare void @g(i32)

define i32 @f(i32 %n, i1 %which) {
entry:
  switch i32 %n, label %other [
    i32 1, label %case1
    i32 2, label %case2
    i32 3, label %case3
    i32 4, label %case4
    i32 5, label %case5
  ]

case1:
  call void @g(i32 1) nomerge
  br label %join

case2:
  call void @g(i32 2) nomerge
  br label %join

case3:
  call void @g(i32 3) nomerge
  br label %join

case4:
  call void @g(i32 4) nomerge
  br label %join

case5:
  call void @g(i32 5) nomerge
  br label %join

join:
  %right = phi i32 [ 8, %case1 ], [ 3, %case2 ], [ 9, %case3 ], [ 1, %case4 ], [ 5, %case5 ]
  br i1 %which, label %compare, label %other

compare:
  call void @g(i32 0) nomerge
  %left = call i32 @llvm.hexagon.A2.tfrsi(i32 -1)
  %equal = icmp eq i32 %left, %right
  %result = select i1 %equal, i32 7, i32 0
  ret i32 %result

other:
  ret i32 0
}
