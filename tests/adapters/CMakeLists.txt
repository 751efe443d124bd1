if(TARGET TBB::tbb OR TARGET OpenMP::OpenMP_CXX)
  throng_add_tests(adapters NEEDS TBB::tbb tbb_test.cpp NEEDS OpenMP::OpenMP_CXX openmp_test.cpp)
endif()

# Those runtimes are not instrumented, so ThreadSanitizer cannot see how they synchronize.
if(TEST adapters AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=thread")
  set_tests_properties(adapters PROPERTIES DISABLED ON)
endif()
