if(TARGET TBB::tbb OR TARGET OpenMP::OpenMP_CXX)
  throng_add_tests(adapters NEEDS TBB::tbb tbb_test.cpp NEEDS OpenMP::OpenMP_CXX openmp_test.cpp)
endif()
