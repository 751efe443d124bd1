throng_add_example(sims)
