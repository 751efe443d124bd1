# Only Linux holds a process to RLIMIT_DATA.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

throng_add_tests(limits NEEDS assimp::assimp mesh_files_test.cpp)
target_link_libraries(test_limits PRIVATE engine_scenes)
# A refusal does next to no work, so this is quickest unoptimized.
add_library(limits_flags INTERFACE)
target_compile_options(limits_flags INTERFACE -O0)
target_link_libraries(test_limits PRIVATE limits_flags)

add_test(NAME limits.cap COMMAND test_limits "--test-case=the process cannot take 1 GB")
set_tests_properties(limits.cap PROPERTIES LABELS unit SKIP_REGULAR_EXPRESSION "skipped: ")
if(CMAKE_CXX_FLAGS MATCHES -fsanitize OR CMAKE_CXX_FLAGS_RELEASE MATCHES -fsanitize)
  target_compile_definitions(test_limits PRIVATE THRONG_SANITIZED)
endif()
