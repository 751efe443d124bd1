# Makes a library from one .cu file, or says why not. nvcc runs as a plain command with its default
# arithmetic, apart from unity builds, clang-tidy and the C++ flags.
set(THRONG_CUDA_ARCH sm_90 CACHE STRING "The GPU architecture of the CUDA tests and benchmark")
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
string(REGEX MATCH "-fsanitize" sanitized "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}")

function(throng_add_kernels target source)
  if(sanitized)
    message(STATUS "CUDA is left out of this sanitizer build: no ${target}")
    return()
  endif()
  find_package(CUDAToolkit 12 QUIET)
  if(NOT CUDAToolkit_FOUND OR NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT TARGET CUDA::cudart_static)
    message(STATUS "CUDA is left out, since nvcc 12 or later was not found: no ${target}")
    return()
  endif()
  cmake_path(ABSOLUTE_PATH source)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}${CMAKE_CXX_OUTPUT_EXTENSION})
  add_custom_command(OUTPUT ${object}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -arch=${THRONG_CUDA_ARCH} -lineinfo
      -Werror all-warnings -I${PROJECT_SOURCE_DIR}/include -MD -MF ${object}.d
      -x cu -c ${source} -o ${object}
    DEPENDS ${source} DEPFILE ${object}.d VERBATIM)
  add_library(${target} STATIC ${object})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${target} PUBLIC CUDA::cudart_static)
endfunction()
