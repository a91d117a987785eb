; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -o - %s
; The switch back to Exact comes out as "s_and_b64 exec, exec, exec", so helper lanes export.
define amdgpu_ps void @f(i32 inreg %flag, float %x) {
  %value = call float @llvm.amdgcn.wqm.f32(float %x)
  call void @llvm.amdgcn.exp.f32(i32 1, i32 15, float %value, float %value, float %value, float %value, i1 false, i1 true)
  %wanted = icmp sgt i32 %flag, 0
  br i1 %wanted, label %more, label %end
more:
  call void @llvm.amdgcn.exp.f32(i32 2, i32 15, float %x, float %x, float %x, float %x, i1 false, i1 true)
  br label %end
end:
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %x, float %x, float %x, float %x, i1 true, i1 true)
  ret void
}
