# Each tests/unit/NAME_test.c is a cmocka program; the other files there are their helpers.
enable_testing()
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB test_helpers CONFIGURE_DEPENDS tests/unit/*.c)
set(unit_tests ${test_helpers})
list(FILTER unit_tests INCLUDE REGEX "_test\\.c$")
list(FILTER test_helpers EXCLUDE REGEX "_test\\.c$")

add_library(mirfuzz-test-helpers STATIC ${test_helpers})
target_link_libraries(mirfuzz-test-helpers PUBLIC mirfuzz-program PkgConfig::CMOCKA)

foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE mirfuzz-test-helpers)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

add_test(NAME lit COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit --verbose ${PROJECT_SOURCE_DIR}/tests/lit
                          -Dbuild=${PROJECT_BINARY_DIR} -Dllvm_tools=${LLVM_TOOLS_BINARY_DIR})

add_test(NAME parser-fuzzers
         COMMAND ${PROJECT_SOURCE_DIR}/scripts/fuzz-parsers 0 ${PROJECT_BINARY_DIR})
