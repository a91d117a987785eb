; RUN: llc -mtriple=x86_64 -pre-RA-sched=list-burr -o - %s
; The first load is unfolded onto the invariant one, and the store to @g then comes before it.
@g = dso_local global i64 0

define i64 @f(ptr %p, ptr %q, i64 %x, i64 %y) {
entry:
  %difference = sub i64 %x, %y
  %limit = load i64, ptr %q
  %compared = call { i64, i1 } @llvm.usub.with.overflow.i64(i64 %y, i64 %limit)
  %below = extractvalue { i64, i1 } %compared, 1
  %again = load i64, ptr %q, !invariant.load !{}
  %masked = and i64 %difference, %again
  %sum = add i64 %y, %again
  store i64 %x, ptr @g
  store i64 %sum, ptr %p
  br i1 %below, label %zero, label %other
zero:
  ret i64 0
other:
  ret i64 %masked
}
