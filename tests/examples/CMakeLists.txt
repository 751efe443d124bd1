# Runs the examples as a user would. Each has its cases in cases/<example>.cmake.
if(NOT THRONG_EXAMPLES)
  return()
endif()

# test_example(<example> <label> [ARGS <argument>...] [NEEDS <file>] [EXPECT <claim>...]
#              [REFUSES <regex>])
# Runs on 1 and on 2 threads, and checks for one state_hash, a picture, and each claim about the
# summary: "docked EQUAL ports", "performed/Fire GREATER 0". With REFUSES, expects exit code 2 and
# that message instead. Skips if the file in NEEDS is missing.
function(test_example example label)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "NEEDS;REFUSES" "ARGS;EXPECT")
  add_test(NAME example.${example}.${label} COMMAND ${CMAKE_COMMAND}
    -DPROGRAM=$<TARGET_FILE:${example}> -DOUT=${CMAKE_CURRENT_BINARY_DIR}/${example}.${label}
    "-DARGS=${arg_ARGS}" "-DEXPECT=${arg_EXPECT}" "-DNEEDS=${arg_NEEDS}" "-DREFUSES=${arg_REFUSES}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/run_example.cmake)
  set_tests_properties(example.${example}.${label} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped:")
endfunction()

file(GLOB case_files CONFIGURE_DEPENDS cases/*.cmake)
foreach(case_file IN LISTS case_files)
  cmake_path(GET case_file STEM example)
  add_test(NAME example.${example}.help COMMAND ${example} --help)
  set_tests_properties(example.${example}.help PROPERTIES PASS_REGULAR_EXPRESSION "--seed")
  test_example(${example} bad_option ARGS --threads -1 REFUSES "--threads: '-1' is not")
  include(${case_file})
endforeach()
