; A store to the stack beside WWM code, in one arm of a divergent `if`.
define amdgpu_ps float @stack(i32 %x) {
entry:
  %array = alloca [64 x i32], addrspace(5)
  %is_low = icmp ult i32 %x, 9
  br i1 %is_low, label %then, label %end
then:
  %mixed = xor i32 %x, 5
  %whole = call i32 @llvm.amdgcn.wwm.i32(i32 %mixed)
  %slot = getelementptr [64 x i32], [64 x i32] addrspace(5)* %array, i32 0, i32 %x
  store volatile i32 %whole, i32 addrspace(5)* %slot
  br label %end
end:
  %value = phi i32 [ %x, %entry ], [ %whole, %then ]
  %result = bitcast i32 %value to float
  ret float %result
}

declare i32 @llvm.amdgcn.wwm.i32(i32)
