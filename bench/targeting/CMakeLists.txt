throng_add_bench(targeting NEEDS peer::lemon lemon_bench.cpp)
target_include_directories(bench_targeting PRIVATE ${PROJECT_SOURCE_DIR}/tests)
