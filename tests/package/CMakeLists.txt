# Builds and runs the README's first program as an outside project, by each way of getting throng.
if(NOT Eigen3_FOUND OR CMAKE_CROSSCOMPILING)
  message(STATUS "throng: the package tests need an installed Eigen, so they are left out")
  return()
endif()

include(../docs/programs_in_page.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
programs_in_page(${PROJECT_SOURCE_DIR}/README.md ${CMAKE_CURRENT_BINARY_DIR} programs)
list(GET programs 0 program)

set(routes include_path)
if(THRONG_INSTALL)
  list(APPEND routes find_package)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND AND PROJECT_IS_TOP_LEVEL)
    list(APPEND routes archive_and_pkg_config)
  endif()
endif()
if(EXISTS ${PROJECT_SOURCE_DIR}/.git)
  list(APPEND routes fetch_content)
endif()

foreach(route IN LISTS routes)
  add_test(NAME package.${route} COMMAND ${CMAKE_COMMAND}
    -DROUTE=${route} -DPROGRAM=${program} -DSOURCE=${PROJECT_SOURCE_DIR} -DBUILD=${PROJECT_BINARY_DIR}
    -DCMAKE_CPACK_COMMAND=${CMAKE_CPACK_COMMAND}
    -DCOMPILER=${CMAKE_CXX_COMPILER} -DGENERATOR=${CMAKE_GENERATOR} -DEigen3_DIR=${Eigen3_DIR}
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${route} -P ${CMAKE_CURRENT_SOURCE_DIR}/build_consumer.cmake)
endforeach()
