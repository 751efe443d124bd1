throng_add_bench(compose)
