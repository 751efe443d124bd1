throng_add_tests(behavior)
