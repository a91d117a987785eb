; Each link doubles the time and the memory. With these 28, llc needs over 2 GB.
target triple = "hexagon"

define i32 @f(i32 %a, i32 %b) {
  %p0 = call i32 @llvm.hexagon.C2.cmpeq(i32 %a, i32 %b)
  %p1 = call i32 @llvm.hexagon.A2.and(i32 %p0, i32 %p0)
  %p2 = call i32 @llvm.hexagon.A2.and(i32 %p1, i32 %p1)
  %p3 = call i32 @llvm.hexagon.A2.and(i32 %p2, i32 %p2)
  %p4 = call i32 @llvm.hexagon.A2.and(i32 %p3, i32 %p3)
  %p5 = call i32 @llvm.hexagon.A2.and(i32 %p4, i32 %p4)
  %p6 = call i32 @llvm.hexagon.A2.and(i32 %p5, i32 %p5)
  %p7 = call i32 @llvm.hexagon.A2.and(i32 %p6, i32 %p6)
  %p8 = call i32 @llvm.hexagon.A2.and(i32 %p7, i32 %p7)
  %p9 = call i32 @llvm.hexagon.A2.and(i32 %p8, i32 %p8)
  %p10 = call i32 @llvm.hexagon.A2.and(i32 %p9, i32 %p9)
  %p11 = call i32 @llvm.hexagon.A2.and(i32 %p10, i32 %p10)
  %p12 = call i32 @llvm.hexagon.A2.and(i32 %p11, i32 %p11)
  %p13 = call i32 @llvm.hexagon.A2.and(i32 %p12, i32 %p12)
  %p14 = call i32 @llvm.hexagon.A2.and(i32 %p13, i32 %p13)
  %p15 = call i32 @llvm.hexagon.A2.and(i32 %p14, i32 %p14)
  %p16 = call i32 @llvm.hexagon.A2.and(i32 %p15, i32 %p15)
  %p17 = call i32 @llvm.hexagon.A2.and(i32 %p16, i32 %p16)
  %p18 = call i32 @llvm.hexagon.A2.and(i32 %p17, i32 %p17)
  %p19 = call i32 @llvm.hexagon.A2.and(i32 %p18, i32 %p18)
  %p20 = call i32 @llvm.hexagon.A2.and(i32 %p19, i32 %p19)
  %p21 = call i32 @llvm.hexagon.A2.and(i32 %p20, i32 %p20)
  %p22 = call i32 @llvm.hexagon.A2.and(i32 %p21, i32 %p21)
  %p23 = call i32 @llvm.hexagon.A2.and(i32 %p22, i32 %p22)
  %p24 = call i32 @llvm.hexagon.A2.and(i32 %p23, i32 %p23)
  %p25 = call i32 @llvm.hexagon.A2.and(i32 %p24, i32 %p24)
  %p26 = call i32 @llvm.hexagon.A2.and(i32 %p25, i32 %p25)
  %p27 = call i32 @llvm.hexagon.A2.and(i32 %p26, i32 %p26)
  %p28 = call i32 @llvm.hexagon.A2.and(i32 %p27, i32 %p27)
  %none = icmp eq i32 %p28, 0
  %result = select i1 %none, i32 1, i32 2
  ret i32 %result
}
