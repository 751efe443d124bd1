test_example(sweep lambda ARGS --replicates 20
  EXPECT "runs EQUAL 180" "failed EQUAL 0" "complete EQUAL 1" "hiding_ticks_high LESS plain_ticks_low")
test_example(sweep too_few ARGS --replicates 1 REFUSES "--replicates: '1' is not")
