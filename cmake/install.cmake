# `cmake --install`: the program, the library, its headers, and a package for find_package(polya).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/polya)
install(TARGETS polya_cli)
if(TARGET polya_mpi)
  install(TARGETS polya_mpi OPTIONAL)
endif()
install(TARGETS polya EXPORT polya_targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/polya TYPE INCLUDE)
install(EXPORT polya_targets NAMESPACE polya:: FILE targets.cmake DESTINATION ${package_folder})

write_basic_package_version_file(polya-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/polya-config.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/polya-config-version.cmake DESTINATION ${package_folder})
