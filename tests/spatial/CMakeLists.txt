throng_add_tests(spatial)
