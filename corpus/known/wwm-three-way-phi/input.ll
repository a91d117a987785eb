; RUN: llc -mtriple=amdgcn-- -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps float @three_way(i32 %x, i32 inreg %s) {
entry:
  %old = add i32 %x, 3
  %c = icmp ult i32 %x, 9
  br i1 %c, label %then, label %join
then:
  %m = xor i32 %x, 5
  %w = call i32 @llvm.amdgcn.wwm.i32(i32 %m)
  %u = icmp eq i32 %s, 0
  br i1 %u, label %inner, label %join
inner:
  %d = udiv i32 %w, %s
  br label %join
join:
  %v = phi i32 [ %old, %entry ], [ %w, %then ], [ %d, %inner ]
  %f = bitcast i32 %v to float
  ret float %f
}

declare i32 @llvm.amdgcn.wwm.i32(i32)
