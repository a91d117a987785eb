# Installation, and the Debian package.
include(CMakePackageConfigHelpers)

# The core library, with its headers, and pkg-config and CMake files.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/mirfuzz)
set(package_files ${CMAKE_INSTALL_LIBDIR}/cmake/mirfuzz)
set_target_properties(mirfuzz-core PROPERTIES EXPORT_NAME core)
install(TARGETS mirfuzz-core EXPORT mirfuzz INCLUDES DESTINATION ${headers})
install(DIRECTORY core DESTINATION ${headers} FILES_MATCHING PATTERN *.h)
install(EXPORT mirfuzz NAMESPACE mirfuzz:: FILE mirfuzz-config.cmake DESTINATION ${package_files})
write_basic_package_version_file(mirfuzz-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/mirfuzz-config-version.cmake DESTINATION ${package_files})

file(RELATIVE_PATH up_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(cmake/mirfuzz.pc.in mirfuzz.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/mirfuzz.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(MIRFUZZ_CORE_ONLY)
  return()
endif()

add_custom_command(TARGET mirfuzz POST_BUILD
  COMMAND mirfuzz --man-page > mirfuzz.1
  COMMAND mirfuzz --completion > mirfuzz.bash)
install(TARGETS mirfuzz)
install(DIRECTORY corpus DESTINATION ${CMAKE_INSTALL_DATADIR}/mirfuzz)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES ${PROJECT_BINARY_DIR}/mirfuzz.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/mirfuzz.bash RENAME mirfuzz
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# Not stripped: a crash's signature comes from the program's symbols.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The mirfuzz project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS llvm-22)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-22, lld-22, csmith, libcsmith-dev, qemu-user, afl++")
include(CPack)
