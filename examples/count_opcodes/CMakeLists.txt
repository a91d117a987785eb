cmake_minimum_required(VERSION 3.25)
project(count_opcodes C)

find_package(mirfuzz REQUIRED)
add_executable(count_opcodes count_opcodes.c)
target_link_libraries(count_opcodes PRIVATE mirfuzz::core)
