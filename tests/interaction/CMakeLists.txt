throng_add_tests(interaction DATA)
target_include_directories(test_interaction PRIVATE ${PROJECT_SOURCE_DIR}/examples)
