throng_add_tests(assembly DATA NEEDS assimp::assimp assimp_test.cpp NEEDS peer::lemon optimum_test.cpp)
