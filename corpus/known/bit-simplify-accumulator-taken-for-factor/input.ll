; f(x, a, b) should return (x | 0x10000) + a.l * b.l, and llc -O2 drops the OR.
target triple = "hexagon"

define i32 @f(i32 %x, i32 %a, i32 %b) {
  %sum = or i32 %x, 65536
  %result = call i32 @llvm.hexagon.M2.mpy.acc.ll.s0(i32 %sum, i32 %a, i32 %b)
  ret i32 %result
}
