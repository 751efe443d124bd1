test_example(models flocking EXPECT "run_ms GREATER 0" "steps EQUAL 100" "alignment LESS 1")
test_example(models schelling ARGS --model schelling --size small EXPECT "happy GREATER 0.99")
test_example(models wolf_sheep ARGS --model wolf-sheep EXPECT "sheep GREATER 800" "wolves GREATER 1500")
test_example(models bad_model ARGS --model life REFUSES "--model")
