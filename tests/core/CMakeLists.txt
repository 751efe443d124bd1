throng_add_tests(core)
