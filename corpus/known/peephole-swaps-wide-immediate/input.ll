; The pass leaves mux(p0,#0,#1000). By default expand-condsets then splits every mux, which hides
; it; -expand-condsets-tfr-limit=0 shows it in the assembly.
target triple = "hexagon"

define i32 @f(ptr %unused, i32 %a, i32 %b) {
  %small = icmp sle i32 %a, %b
  %result = select i1 %small, i32 1000, i32 0
  ret i32 %result
}
