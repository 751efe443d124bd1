throng_add_tests(matching DATA NEEDS peer::lemon lemon_test.cpp)
