define i32 @choose(i32 %which, ptr addrspace(1) %out, float %x) {
entry:
  switch i32 %which, label %done [ i32 0, label %zero
                                   i32 1, label %one
                                   i32 2, label %two
                                   i32 3, label %three
                                   i32 4, label %one ]
zero:
  %scaled = fmul nnan float %x, 1.25
  store float %scaled, ptr addrspace(1) %out
  br label %done
one:
  %old = load atomic i32, ptr addrspace(1) %out seq_cst, align 4
  br label %done
two:
  %same = call i32 asm "", "=r,0"(i32 7)
  br label %done
three:
  %wide = mul i32 %which, 1234567
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ 1, %zero ], [ %old, %one ], [ %same, %two ], [ %wide, %three ]
  ret i32 %result
}
