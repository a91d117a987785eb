; With `which` set, f should store byte 4 of a, plus one. llc -O2 drops the addition. The two shifts
; keep the PHI from being split into words.
target triple = "hexagon"

define void @f(ptr %out, i1 %which, i64 %a, i64 %b, ptr %first, ptr %second) {
entry:
  br i1 %which, label %add, label %join

add:
  %sum = add i64 %a, 4294967296
  store i32 0, ptr %out
  br label %join

join:
  %pair = phi i64 [ %sum, %add ], [ %b, %entry ]
  %words = bitcast i64 %pair to <2 x i32>
  %high = extractelement <2 x i32> %words, i32 1
  %byte = trunc i32 %high to i8
  store i8 %byte, ptr %out
  %x = shl i64 %pair, 41
  store i64 %x, ptr %first
  %y = shl i64 %pair, 42
  store i64 %y, ptr %second
  ret void
}
