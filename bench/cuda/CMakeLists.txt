include(${PROJECT_SOURCE_DIR}/tests/cuda/kernels.cmake)
throng_add_kernels(bench_kernels kernels.cu)
if(TARGET bench_kernels)
  # It needs a GPU, so it lies apart from the programs that `./dev bench` runs.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  throng_add_program(bench_cuda)
  target_link_libraries(bench_cuda PRIVATE throng_program bench_kernels)
endif()
