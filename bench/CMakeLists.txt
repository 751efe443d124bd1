throng_need_benchmark()

add_library(bench_common STATIC common/main.cpp)
target_include_directories(bench_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_common PUBLIC throng_program benchmark::benchmark)
target_compile_definitions(bench_common PUBLIC
  THRONG_DATA_DIR="${THRONG_DATA_DIR}" THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Makes the current folder's benchmark program. Takes the arguments of throng_add_program.
function(throng_add_bench name)
  throng_add_program(bench_${name} ${ARGN})
  target_link_libraries(bench_${name} PRIVATE bench_common)
endfunction()

throng_add_subfolders()
