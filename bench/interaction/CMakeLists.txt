throng_add_bench(interaction)
target_include_directories(bench_interaction PRIVATE ${PROJECT_SOURCE_DIR}/examples)
