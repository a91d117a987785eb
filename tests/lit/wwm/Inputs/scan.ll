; A prefix sum in one arm of a divergent `if`, in a loop that lanes leave at different times.
define amdgpu_ps float @scan(i32 %x, i32 %n, i32 inreg %flag, <4 x i32> inreg %buffer) {
entry:
  %start = and i32 %x, 15
  %limit = and i32 %n, 7
  %wide = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %total = phi i64 [ %wide, %entry ], [ %sum, %latch ]
  %key = add i32 %i, %start
  %is_low = icmp ult i32 %key, 9
  br i1 %is_low, label %then, label %else
then:
  %own = call i32 @llvm.amdgcn.set.inactive.i32(i32 %key, i32 0)
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %own, i32 273, i32 15, i32 15, i1 false)
  %pair = add i32 %left, %own
  %last = call i32 @llvm.amdgcn.readlane(i32 %pair, i32 63)
  %mixed = xor i32 %pair, %last
  %scanned = call i32 @llvm.amdgcn.wwm.i32(i32 %mixed)
  br label %latch
else:
  %product = mul i32 %key, %n
  %shown = bitcast i32 %product to float
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %shown, float %shown, float %shown, float %shown, i1 false, i1 false)
  br label %latch
latch:
  %value = phi i32 [ %scanned, %then ], [ %product, %else ]
  %addend = zext i32 %value to i64
  %sum = add i64 %total, %addend
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %loop, label %exit
exit:
  %stores = icmp eq i32 %flag, 0
  br i1 %stores, label %store, label %end
store:
  %stored = bitcast i32 %value to float
  call void @llvm.amdgcn.buffer.store.f32(float %stored, <4 x i32> %buffer, i32 %x, i32 0, i1 false, i1 false)
  %address = inttoptr i64 %sum to i32 addrspace(1)*
  store i32 %value, i32 addrspace(1)* %address
  br label %end
end:
  %chosen = select i1 %is_low, i32 %value, i32 %key
  %result = bitcast i32 %chosen to float
  ret float %result
}

declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32, i32, i32, i1)
declare i32 @llvm.amdgcn.readlane(i32, i32)
declare i32 @llvm.amdgcn.wwm.i32(i32)
declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
declare void @llvm.amdgcn.buffer.store.f32(float, <4 x i32>, i32, i32, i1, i1)
