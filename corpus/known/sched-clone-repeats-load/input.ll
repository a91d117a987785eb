; RUN: llc -mtriple=x86_64 -pre-RA-sched=list-burr -o - %s
; An addition from %q is repeated, with its load, below the update of %p.
target triple = "x86_64"
@g = dso_local global ptr null
declare i64 @h(i64) memory(none) nounwind willreturn
define i64 @f1(ptr %p, ptr %q, i64 %x, i64 %y) {
entry:
  %t1 = icmp ult i64 %x, %x
  %t2 = call {i64, i1} @llvm.usub.with.overflow.i64(i64 %x, i64 %x)
  %t3 = extractvalue {i64, i1} %t2, 0
  %t4 = extractvalue {i64, i1} %t2, 1
  %t5 = zext i1 %t1 to i8
  %t6 = load i64, ptr %q
  %t7 = call {i8, i64} @llvm.x86.addcarry.64(i8 %t5, i64 %y, i64 %t6)
  %t8 = extractvalue {i8, i64} %t7, 1
  %t9 = extractvalue {i8, i64} %t7, 0
  %t10 = icmp ne i8 %t9, 0
  %t11 = zext i1 %t1 to i8
  %t12 = call {i8, i64} @llvm.x86.addcarry.64(i8 %t11, i64 %t8, i64 %t3)
  %t13 = extractvalue {i8, i64} %t12, 1
  %t14 = extractvalue {i8, i64} %t12, 0
  %t15 = icmp ne i8 %t14, 0
  %t16 = load i64, ptr %q, !invariant.load !{}
  %t17 = xor i64 %t8, %t16
  %t18 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %x, i64 %t13)
  %t19 = extractvalue {i64, i1} %t18, 0
  %t20 = extractvalue {i64, i1} %t18, 1
  %t21 = load i64, ptr %q, !invariant.load !{}
  %t22 = and i64 %t13, %t21
  %t23 = icmp eq i64 %t22, 0
  %t24 = load i64, ptr %p
  %t25 = add i64 %t24, %t13
  store i64 %t25, ptr %p
  %t26 = icmp slt i64 %t25, 0
  %t27 = zext i1 %t26 to i64
  %t28 = select i1 %t4, i64 %t8, i64 %t19
  %t29 = call {i64, i1} @llvm.usub.with.overflow.i64(i64 %y, i64 %y)
  %t30 = extractvalue {i64, i1} %t29, 0
  %t31 = extractvalue {i64, i1} %t29, 1
  %t32 = zext i1 %t1 to i8
  %t33 = load i64, ptr %q, !invariant.load !{}
  %t34 = call {i8, i64} @llvm.x86.addcarry.64(i8 %t32, i64 %t19, i64 %t33)
  %t35 = extractvalue {i8, i64} %t34, 1
  %t36 = extractvalue {i8, i64} %t34, 0
  %t37 = icmp ne i8 %t36, 0
  %t38 = call {i64, i1} @llvm.usub.with.overflow.i64(i64 %t35, i64 %t28)
  %t39 = extractvalue {i64, i1} %t38, 0
  %t40 = extractvalue {i64, i1} %t38, 1
  br i1 %t10, label %yes, label %no
yes:
  ret i64 %t30
no:
  store volatile i64 %t30, ptr @g
  ret i64 %t39
}
