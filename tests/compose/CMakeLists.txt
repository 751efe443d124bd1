throng_add_tests(compose)
