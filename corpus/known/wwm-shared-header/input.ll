; RUN: llc -mtriple=amdgcn-- -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps float @shared_header(i32 %x) {
entry:
  br label %header
header:
  %i = phi i32 [ 0, %entry ], [ %next, %header ], [ %later, %outer ]
  %own = call i32 @llvm.amdgcn.set.inactive.i32(i32 %i, i32 0)
  %m = xor i32 %own, 5
  %w = call i32 @llvm.amdgcn.wwm.i32(i32 %m)
  %next = add i32 %i, 1
  %low = and i32 %x, 3
  %trip = xor i32 %w, 5
  %step = and i32 %trip, 255
  %stays = icmp ult i32 %step, %low
  br i1 %stays, label %header, label %outer
outer:
  %later = add i32 %next, 2
  %r = add i32 %w, %x
  %f = bitcast i32 %r to float
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %f, float %f, float %f, float %f, i1 false, i1 false)
  %limit = and i32 %x, 7
  %again = icmp ult i32 %later, %limit
  br i1 %again, label %header, label %exit
exit:
  ret float %f
}

declare i32 @llvm.amdgcn.set.inactive.i32(i32, i32)
declare i32 @llvm.amdgcn.wwm.i32(i32)
declare void @llvm.amdgcn.exp.f32(i32, i32, float, float, float, float, i1, i1)
