; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -verify-machineinstrs -o - %s
; With records of 16 bytes and n = 4, the load reads the word that the store has written.
define amdgpu_ps float @shader(<4 x i32> inreg %buffer, i32 %n, i32 %x) {
  %square = mul i32 %x, %x
  %offset = add nuw i32 %n, 60
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 %square, <4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  %value = call float @llvm.amdgcn.struct.buffer.load.f32(<4 x i32> %buffer, i32 %n, i32 0, i32 0, i32 0)
  ret float %value
}
