# Each tests/fuzz/NAME.c is a libFuzzer program fuzz-NAME, built on request. It has its own copy of
# the parsers, which counts its edges.
file(GLOB parser_sources CONFIGURE_DEPENDS core/mir/text/*.c oracles/operands/*.c)
file(GLOB parser_fuzzers CONFIGURE_DEPENDS tests/fuzz/*.c)
foreach(source ${parser_fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${source} ${parser_sources})
  target_compile_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  # Not the program's own options: they link in every command, and with them the genome mutator.
  set_property(TARGET fuzz-${name} PROPERTY LINK_OPTIONS -fuse-ld=lld -fsanitize=fuzzer
               $<$<BOOL:${MIRFUZZ_SANITIZE}>:-fsanitize=address$<COMMA>undefined>)
  target_link_libraries(fuzz-${name} PRIVATE mirfuzz-program)
endforeach()
