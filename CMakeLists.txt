cmake_minimum_required(VERSION 3.21)
project(throng VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Header-only crowd simulation: assembly, interaction, targeting and diffusion")

option(THRONG_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(THRONG_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(THRONG_BENCH "Build the benchmarks" OFF)
option(THRONG_HEADER_CHECK "Compile each header alone under strict warnings" OFF)
option(THRONG_FUZZ "Link the fuzz target with libFuzzer" OFF)
option(THRONG_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
throng_need_eigen()

add_library(throng INTERFACE)
add_library(throng::throng ALIAS throng)
target_compile_features(throng INTERFACE cxx_std_20)
target_include_directories(throng INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
find_package(Threads REQUIRED)
target_link_libraries(throng INTERFACE Eigen3::Eigen Threads::Threads)

if(THRONG_INSTALL)
  include(cmake/install.cmake)
endif()

if(THRONG_EXAMPLES OR THRONG_TESTS OR THRONG_BENCH OR THRONG_HEADER_CHECK)
  include(cmake/programs.cmake)
endif()
if(THRONG_EXAMPLES)
  add_subdirectory(examples)
endif()
if(THRONG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(THRONG_BENCH)
  add_subdirectory(bench)
endif()
if(THRONG_HEADER_CHECK)
  include(cmake/header_check.cmake)
endif()
