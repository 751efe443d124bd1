# A scene as a user would gate it, and the same scene with a slowdown planted. They stay out of the
# folder of benchmark programs.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(name scene scene_planted)
  add_executable(${name} scene.cpp)
  target_link_libraries(${name} PRIVATE throng_program benchmark::benchmark)
endforeach()
target_compile_definitions(scene PRIVATE EXTRA_FRAMES=0)
target_compile_definitions(scene_planted PRIVATE EXTRA_FRAMES=1)
set_target_properties(scene_planted PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
