throng_need_example_libraries()

add_library(example_common STATIC common/app.cpp common/picture.cpp)
target_include_directories(example_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(example_common
  PUBLIC throng_program stb::stb nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)
set_target_properties(example_common PROPERTIES UNITY_BUILD OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Makes the current folder's example. Takes the arguments of throng_add_program.
function(throng_add_example name)
  throng_add_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE example_common)
  target_compile_definitions(${name} PRIVATE EXAMPLE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

throng_add_subfolders()
