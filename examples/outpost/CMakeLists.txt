throng_add_example(outpost)
