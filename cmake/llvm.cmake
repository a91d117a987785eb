# The target `llvm`: LLVM 22, linked statically so that crash stacks name a pass's functions.
find_package(LLVM REQUIRED CONFIG QUIET HINTS /usr/lib/llvm-22/lib/cmake/llvm)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "${LLVM_DIR} is LLVM ${LLVM_PACKAGE_VERSION}, and mirfuzz links LLVM 22. "
                      "To test another release, build with 22 and run `mirfuzz ... --llc PATH`.")
endif()

llvm_map_components_to_libnames(llvm_libraries
  AMDGPUCodeGen AMDGPUAsmParser HexagonCodeGen HexagonAsmParser X86CodeGen X86AsmParser
  MIRParser IRReader Passes)

add_library(llvm INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(llvm INTERFACE ${llvm_libraries})
# Class layouts depend on NDEBUG, so the bridge must agree with the libraries.
if(NOT LLVM_ENABLE_ASSERTIONS)
  target_compile_definitions(llvm INTERFACE $<$<COMPILE_LANGUAGE:CXX>:NDEBUG>)
endif()
target_compile_options(llvm INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti;-fno-access-control;-Wno-shadow>")
target_compile_definitions(llvm INTERFACE MIRFUZZ_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
