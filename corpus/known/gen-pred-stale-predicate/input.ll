target triple = "hexagon"

define i32 @f(ptr %out, i32 %a, i32 %b) {
  %p = call i32 @llvm.hexagon.C2.cmpgt(i32 %a, i32 %b)
  %q = call i32 @llvm.hexagon.C2.cmpeq(i32 %a, i32 %b)
  %x = call i32 @llvm.hexagon.A2.xor(i32 %p, i32 %q)
  %none = icmp eq i32 %x, 0
  %r = call i32 @llvm.hexagon.C2.cmpeqi(i32 %x, i32 0)
  %s = call i32 @llvm.hexagon.A2.and(i32 %r, i32 %p)
  %t = call i32 @llvm.hexagon.A2.or(i32 %s, i32 %s)
  %result = call i32 @llvm.hexagon.A2.or(i32 %t, i32 %r)
  %greater = icmp sgt i32 %a, %b
  %equal = icmp eq i32 %a, %b
  %u = select i1 %greater, i32 3, i32 7
  %v = select i1 %equal, i32 %b, i32 %u
  %w = select i1 %none, i32 %a, i32 %v
  store i32 %w, ptr %out
  ret i32 %result
}
