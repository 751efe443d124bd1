# What the project's own programs share. None of it reaches a project that uses the library.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(THRONG_DATA_DIR ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
  "Public test data; tests and benchmarks that need it are skipped if it is missing")

add_library(throng_program INTERFACE)
target_link_libraries(throng_program INTERFACE throng::throng)
if(MSVC)
  target_compile_options(throng_program INTERFACE /W4 /utf-8 /bigobj)
else()
  target_compile_options(throng_program INTERFACE -Wall -Wextra -Wconversion -Wshadow)
endif()

throng_find_peer(lemon lemon/network_simplex.h LIBRARIES lemon)
find_package(assimp QUIET)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
find_package(TBB QUIET)
find_package(OpenMP QUIET COMPONENTS CXX)

# Adds every subfolder that has a CMakeLists.txt. Its build folder ends in .dir, which leaves the
# plain name free for a program.
function(throng_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    add_subdirectory(${folder} ${name}.dir)
  endforeach()
endfunction()

# Makes a program from the current folder's .cpp files. Those named in `NEEDS <target> <files>...`
# are built only if that target exists, which also defines THRONG_HAS_<TARGET'S LAST WORD>.
function(throng_add_program target)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  add_executable(${target})
  set(needed "")
  foreach(word IN LISTS ARGN)
    if(word STREQUAL "NEEDS")
      set(needed "")
    elseif(needed STREQUAL "")
      set(needed ${word})
      if(TARGET ${needed})
        string(REGEX REPLACE ".*::" "" name ${needed})
        string(TOUPPER ${name} name)
        target_link_libraries(${target} PRIVATE ${needed})
        target_compile_definitions(${target} PRIVATE THRONG_HAS_${name})
      endif()
    elseif(NOT TARGET ${needed})
      list(REMOVE_ITEM sources ${word})
    endif()
  endforeach()
  target_sources(${target} PRIVATE ${sources})
endfunction()
