throng_add_example(models)
