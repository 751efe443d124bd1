throng_add_tests(core)

add_executable(unchecked subjects/unchecked.cpp)
target_link_libraries(unchecked PRIVATE throng_program)
add_test(NAME core.unchecked COMMAND unchecked)
set_tests_properties(core.unchecked PROPERTIES PASS_REGULAR_EXPRESSION "throng: no wolf 7")
