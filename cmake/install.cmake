include(CMakePackageConfigHelpers)
set(throng_package_dir ${CMAKE_INSTALL_DATADIR}/cmake/throng)

install(DIRECTORY include/throng TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(TARGETS throng EXPORT throngTargets)
install(EXPORT throngTargets NAMESPACE throng:: DESTINATION ${throng_package_dir})
write_basic_package_version_file(throngConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/throngConfig.cmake ${PROJECT_BINARY_DIR}/throngConfigVersion.cmake
  DESTINATION ${throng_package_dir})
