; With a <= 0, and u and v equal in their second byte alone, f should return 2, and returns 1.
; The verifier, where it is on, first objects to the kill flags that the same rewrite leaves.
target triple = "hexagon"

define i32 @f(ptr %unused, i32 %a, i64 %u, i64 %v) {
  %p = call i32 @llvm.hexagon.C2.cmpgti(i32 %a, i32 0)
  %q = call i32 @llvm.hexagon.A2.vcmpbeq(i64 %u, i64 %v)
  %either = or i32 %p, %q
  %none = icmp eq i32 %either, 0
  %result = select i1 %none, i32 1, i32 2
  ret i32 %result
}
