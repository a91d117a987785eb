; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
; The switch to Exact for the store comes between the test of %zero and the s_cselect of %second.
define amdgpu_ps void @shader(<4 x i32> inreg %buffer, i32 inreg %a, i32 inreg %b, i32 %x) {
entry:
  %zero = icmp eq i32 %b, 0
  %first = select i1 %zero, i32 0, i32 11
  %product = mul i32 %x, %first
  %y = call i32 @llvm.amdgcn.wqm.i32(i32 %product)
  %taken = icmp ult i32 %x, 9
  br i1 %taken, label %then, label %join
then:
  %second = select i1 %zero, i32 %a, i32 13
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %y, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  br label %join
join:
  %value = phi i32 [ %product, %entry ], [ %second, %then ]
  %small = icmp ult i32 %value, 9
  br i1 %small, label %whole, label %end
whole:
  %wide = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %value)
  br label %end
end:
  %colour = phi i32 [ 0, %join ], [ %wide, %whole ]
  call void @llvm.amdgcn.exp.i32(i32 0, i32 15, i32 %colour, i32 0, i32 %colour, i32 %colour, i1 true, i1 true)
  ret void
}
