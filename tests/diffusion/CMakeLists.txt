throng_add_tests(diffusion DATA)
