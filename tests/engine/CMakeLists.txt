# Needs no test library, so that ./dev platforms can build the same sources with any compiler.
if(MSVC)
  return()
endif()

add_library(engine_flags INTERFACE)
target_link_libraries(engine_flags INTERFACE throng_program)
target_include_directories(engine_flags INTERFACE ..)
target_compile_options(engine_flags INTERFACE -fno-exceptions -fno-rtti -ffp-contract=off -Werror)

add_library(engine_scenes STATIC scenes.cpp)
target_link_libraries(engine_scenes PRIVATE engine_flags)

add_executable(engine main.cpp experiments.cpp ../support/host.cpp)
target_link_libraries(engine PRIVATE engine_flags engine_scenes)
set_target_properties(engine engine_scenes PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(main.cpp experiments.cpp PROPERTIES COMPILE_OPTIONS -O0)  # to build soon
add_test(NAME engine COMMAND engine ${CMAKE_CURRENT_SOURCE_DIR}/fixtures)
set_tests_properties(engine PROPERTIES LABELS unit)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  add_library(engine_plugin SHARED scenes.cpp)
  target_link_libraries(engine_plugin PRIVATE engine_flags)
  target_compile_options(engine_plugin PRIVATE -O0 -march=native -fvisibility=hidden)
  target_compile_definitions(engine_plugin PRIVATE ENGINE_PLUGIN INTERFACE ENGINE_HAS_PLUGIN)
  set_target_properties(engine_plugin PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(engine PRIVATE engine_plugin)
endif()
