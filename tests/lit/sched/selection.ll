; The DAGs of real instruction selection, on each target, from text and from bitcode.
; RUN: mirfuzz check sched -mtriple=amdgcn -mcpu=gfx1030 %s | FileCheck %s
; RUN: mirfuzz check sched -mtriple=hexagon %s | FileCheck %s
; RUN: llvm-as %s -o - | mirfuzz check sched -mtriple=x86_64 - | FileCheck %s

; CHECK: sum: ok{{$}}
; CHECK: calls: ok{{$}}
; CHECK: unoptimized: ok{{$}}
; CHECK: mix: ok{{$}}

; A captured DAG is scheduled as llc schedules the original.
; DEFINE: %{name} =
; DEFINE: %{opcodes} = grep -oE '= (nsw |nuw |exact )*[AMS][0-9]_[a-z_]+' | sed 's/.* //'
; DEFINE: %{same} = llc -mtriple=hexagon -pre-RA-sched=%{name} -stop-before=finalize-isel %s -o - \
; DEFINE:   | %{opcodes} > %t && grep -q M2_mpyi %t && \
; DEFINE:   mirfuzz opt sched -mtriple=hexagon -pre-RA-sched=%{name} %s | %{opcodes} | diff %t -
; REDEFINE: %{name} = list-burr
; RUN: %{same}
; REDEFINE: %{name} = list-ilp
; RUN: %{same}

define i64 @sum(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i64 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i64, ptr %p, i32 %i
  %value = load i64, ptr %at
  %more = add i64 %total, %value
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %more
}

declare i32 @other(i32, i32)

define i32 @calls(i32 %a, i32 %b) {
  %first = call i32 @other(i32 %a, i32 %b)
  call void asm sideeffect "", "~{memory}"()
  %second = call i32 @other(i32 %b, i32 %first)
  %less = icmp slt i32 %first, %second
  %least = select i1 %less, i32 %a, i32 %second
  ret i32 %least
}

define i32 @unoptimized(i32 %a) noinline optnone {
  ret i32 %a
}

define i32 @mix(i32 %a, i32 %b, i32 %c, i32 %d) {
  %ab = mul i32 %a, %b
  %cd = sub i32 %c, %d
  %ac = xor i32 %a, %c
  %bd = or i32 %b, %d
  %left = mul i32 %ab, %cd
  %right = mul i32 %ac, %bd
  %all = mul i32 %left, %right
  ret i32 %all
}
