# The mirfuzz program, and the library of all but its main() that the tests link too.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
# At a fixed address, LLVM's tables need no relocation at start-up.
add_link_options(-fuse-ld=lld -no-pie -Wl,--gc-sections)

# The program has its own copy of the core, in which the code under test counts its edges.
set(guiding_sources ${core_sources})
list(FILTER guiding_sources INCLUDE REGEX "/core/(passes|mir/operands)/")
list(REMOVE_ITEM core_sources ${guiding_sources})
set_target_properties(mirfuzz-core PROPERTIES EXCLUDE_FROM_ALL ON)

file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS oracles/*.c oracles/*.cpp fuzz/*.c)
list(FILTER program_sources EXCLUDE REGEX "/main\\.c$")

add_library(mirfuzz-program STATIC ${core_sources} ${program_sources})
target_include_directories(mirfuzz-program PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(mirfuzz-program PUBLIC MIRFUZZ_VERSION="${PROJECT_VERSION}")
target_link_libraries(mirfuzz-program PUBLIC
  llvm PkgConfig::YAML PkgConfig::XXHASH PkgConfig::JANSSON PkgConfig::SQLITE m)

if(guiding_sources)
  add_library(mirfuzz-guiding OBJECT ${guiding_sources})
  target_include_directories(mirfuzz-guiding PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(mirfuzz-guiding PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  target_sources(mirfuzz-program PRIVATE $<TARGET_OBJECTS:mirfuzz-guiding>)
endif()

include(cmake/engines.cmake)

add_executable(mirfuzz fuzz/cli/main.c)
target_link_libraries(mirfuzz PRIVATE mirfuzz-program)

# data_path() looks beside the program, here as in an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/mirfuzz)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus ${PROJECT_BINARY_DIR}/share/mirfuzz/corpus SYMBOLIC)
