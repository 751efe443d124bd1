throng_add_example(pursuit)
