throng_add_example(town)
