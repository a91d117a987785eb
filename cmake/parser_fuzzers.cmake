# Each tests/fuzz/NAME.c is a libFuzzer program fuzz-NAME, built on request. They share a copy of
# the code that reads input, which counts its edges.
file(GLOB reader_sources CONFIGURE_DEPENDS
  core/mir/text/*.c core/dag/*.c oracles/operands/*.c oracles/failure_log.c oracles/symptom.c
  fuzz/subjects/run_line.c fuzz/subjects/pipeline.c fuzz/triage/log.c fuzz/support/escape.c
  fuzz/findings/baseline.c fuzz/findings/finding.c fuzz/findings/write_up.c)
add_library(mirfuzz-readers OBJECT EXCLUDE_FROM_ALL ${reader_sources})
target_compile_options(mirfuzz-readers PRIVATE -fsanitize=fuzzer-no-link)
target_link_libraries(mirfuzz-readers PUBLIC mirfuzz-program)

file(GLOB parser_fuzzers CONFIGURE_DEPENDS tests/fuzz/*.c)
foreach(source ${parser_fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${source})
  target_compile_options(fuzz-${name} PRIVATE -UNDEBUG)
  # Not the program's own options: they link in every command, and with them the genome mutator.
  set_property(TARGET fuzz-${name} PROPERTY LINK_OPTIONS -fuse-ld=lld -fsanitize=fuzzer
               $<$<BOOL:${MIRFUZZ_SANITIZE}>:-fsanitize=address$<COMMA>undefined>)
  target_link_libraries(fuzz-${name} PRIVATE mirfuzz-readers)
endforeach()
