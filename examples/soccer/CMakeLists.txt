throng_add_example(soccer)
