throng_add_bench(core)
