throng_add_bench(behavior)
