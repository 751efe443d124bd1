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

# Its paths are relative to its own folder, so that an unpacked archive works anywhere.
file(RELATIVE_PATH throng_pkgconfig_to_prefix
  ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH throng_prefix_to_headers ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/throng.pc.in throng.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/throng.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME throng-${PROJECT_VERSION})
  include(CPack)
endif()
