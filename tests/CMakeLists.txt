throng_need_test_libraries()

add_library(test_support STATIC support/main.cpp support/host.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC throng_program doctest::doctest rapidcheck)
target_compile_definitions(test_support
  PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_USE_STD_HEADERS EIGEN_NO_DEBUG
  PRIVATE THRONG_DATA_DIR="${THRONG_DATA_DIR}")
if(NOT MSVC)
  # -O1 halves the time to compile. The examples, which the tests also run, are at -O2.
  target_compile_options(test_support PUBLIC -O1 -UNDEBUG -D_GLIBCXX_ASSERTIONS -Werror)
endif()

# Makes the current folder's test program. Takes the arguments of throng_add_program. Cases in the
# doctest suite "data" read public data: they run as a test of their own, skipped if it is missing.
function(throng_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "DATA" "" "")
  throng_add_program(test_${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(test_${name} PRIVATE test_support)
  target_compile_definitions(test_${name} PRIVATE THRONG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND test_${name} --test-suite-exclude=data)
  set_tests_properties(${name} PROPERTIES LABELS unit)
  if(arg_DATA)
    add_test(NAME ${name}.data COMMAND test_${name} --test-suite=data)
    set_tests_properties(${name}.data PROPERTIES SKIP_RETURN_CODE 77)
  endif()
endfunction()

throng_add_subfolders()
