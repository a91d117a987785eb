cmake_minimum_required(VERSION 3.25)
project(mirfuzz VERSION 0.1.1 LANGUAGES C CXX
        DESCRIPTION "Fuzzing and differential testing for LLVM's machine passes")

option(MIRFUZZ_SANITIZE "Build with ASan and UBSan" OFF)
option(MIRFUZZ_CORE_ONLY "Build only the core library, which needs no LLVM" OFF)
option(MIRFUZZ_TESTS "Build the tests" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
include(GNUInstallDirs)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
add_compile_definitions(_GNU_SOURCE)
if(MIRFUZZ_SANITIZE)
  # LLVM's inline allocators change under ASan, so the bridge would disagree with the libraries.
  add_compile_options(-O1 -g1 -fsanitize=undefined -fno-sanitize-recover=all
                      $<$<COMPILE_LANGUAGE:C>:-fsanitize=address>)
  add_link_options(-fsanitize=address,undefined)
else()
  add_compile_options(-O2 -g1)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

file(GLOB_RECURSE base_sources CONFIGURE_DEPENDS core/*.c)
file(GLOB_RECURSE tested_sources CONFIGURE_DEPENDS core/passes/*.c core/mir/operands/*.c)
list(REMOVE_ITEM base_sources ${tested_sources})

add_library(mirfuzz-base OBJECT ${base_sources})
target_include_directories(mirfuzz-base PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mirfuzz-base PRIVATE PkgConfig::YAML PkgConfig::XXHASH)

add_library(mirfuzz-core STATIC ${tested_sources} $<TARGET_OBJECTS:mirfuzz-base>)
target_include_directories(mirfuzz-core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(mirfuzz-core PRIVATE $<BUILD_INTERFACE:PkgConfig::YAML>
                      $<BUILD_INTERFACE:PkgConfig::XXHASH> $<INSTALL_INTERFACE:yaml>)

if(NOT MIRFUZZ_CORE_ONLY)
  include(cmake/llvm.cmake)
  include(cmake/program.cmake)
  if(MIRFUZZ_TESTS)
    include(cmake/tests.cmake)
  endif()
endif()
include(cmake/install.cmake)
