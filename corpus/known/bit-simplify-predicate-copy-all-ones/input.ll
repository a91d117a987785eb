; f should return 255, and llc -O2 makes it return -1. Predicate generation makes the COPY. It also
; leaves a false kill flag, so the verifier must be off for this to reach bit simplification.
target triple = "hexagon"

define i32 @f(ptr %unused, i32 %a) {
  %x = call i32 @llvm.hexagon.A2.orir(i32 %a, i32 16)
  %p = call i32 @llvm.hexagon.S2.tstbit.i(i32 %x, i32 4)
  %result = call i32 @llvm.hexagon.A2.or(i32 %p, i32 %p)
  ret i32 %result
}
