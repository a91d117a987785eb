# libFuzzer is part of the program. AFL++ is a separate program, which loads our mutator.
execute_process(
  COMMAND ${CMAKE_C_COMPILER} -print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
  OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
target_link_libraries(mirfuzz-program PUBLIC ${libfuzzer})

add_library(afl-mutator MODULE
  fuzz/engines/afl_mutator/main.c fuzz/generate/breeder.c fuzz/generate/genome.c)
target_include_directories(afl-mutator PRIVATE ${PROJECT_SOURCE_DIR})
# afl-fuzz has no sanitizer runtime.
target_compile_options(afl-mutator PRIVATE -fno-sanitize=all)
target_link_options(afl-mutator PRIVATE -fno-sanitize=all)
set_target_properties(afl-mutator PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/mirfuzz)
add_dependencies(mirfuzz-program afl-mutator)
install(TARGETS afl-mutator LIBRARY DESTINATION lib/mirfuzz)
