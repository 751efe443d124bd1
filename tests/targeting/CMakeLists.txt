throng_add_tests(targeting NEEDS peer::lemon optimum_test.cpp)
