# The mirfuzz program, and the library of all but its main() that the tests link too.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
# At a fixed address, LLVM's tables need no relocation at start-up.
add_link_options(-fuse-ld=lld "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>" -Wl,--gc-sections)

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS oracles/*.c oracles/*.cpp fuzz/*.c)
list(FILTER program_sources EXCLUDE REGEX "/main\\.c$")

add_library(mirfuzz-program STATIC ${program_sources} $<TARGET_OBJECTS:mirfuzz-base>)
target_include_directories(mirfuzz-program PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(mirfuzz-program PUBLIC MIRFUZZ_VERSION="${PROJECT_VERSION}")
target_link_libraries(mirfuzz-program PUBLIC
  llvm PkgConfig::YAML PkgConfig::XXHASH PkgConfig::JANSSON PkgConfig::SQLITE m)

# The program has its own copy of the code under test, which counts its edges.
add_library(mirfuzz-guiding OBJECT ${tested_sources})
target_include_directories(mirfuzz-guiding PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(mirfuzz-guiding PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
target_sources(mirfuzz-program PRIVATE $<TARGET_OBJECTS:mirfuzz-guiding>)

include(cmake/engines.cmake)
include(cmake/parser_fuzzers.cmake)

add_executable(mirfuzz fuzz/cli/main.c)
target_link_libraries(mirfuzz PRIVATE mirfuzz-program)
# LLVM's verifier allocates so much that glibc's malloc takes a tenth of a case.
if(NOT MIRFUZZ_SANITIZE)
  target_link_libraries(mirfuzz PRIVATE -l:libtcmalloc_minimal.so.4)
endif()

# data_path() looks beside the program, here as in an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/mirfuzz)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus ${PROJECT_BINARY_DIR}/share/mirfuzz/corpus SYMBOLIC)

# Each tests/bench/NAME.c is a program bench-NAME, built on request.
file(GLOB benchmarks CONFIGURE_DEPENDS tests/bench/*.c)
foreach(source ${benchmarks})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench-${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench-${name} PRIVATE mirfuzz-program)
endforeach()
