; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -verify-machineinstrs -o - %s
define amdgpu_ps void @shader(i32 inreg %a, <4 x i32> %divergent, i32 %x) {
entry:
  %zero = icmp eq i32 %a, 0
  %loaded = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %divergent, i32 0, i32 0, i32 0)
  %one = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 0)
  %beside = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %one, i32 177, i32 15, i32 15, i1 true)
  %colour = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %beside)
  br i1 %zero, label %then, label %join
then:
  call void @llvm.amdgcn.exp.i32(i32 1, i32 15, i32 %loaded, i32 %loaded, i32 %loaded, i32 %loaded, i1 false, i1 true)
  br label %join
join:
  %sum = add i32 %colour, %loaded
  call void @llvm.amdgcn.exp.i32(i32 0, i32 15, i32 %sum, i32 %sum, i32 %sum, i32 %sum, i1 true, i1 true)
  ret void
}
