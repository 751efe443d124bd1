# The needs of the body come first, so they are the ones that never become desperate.
test_example(sims household EXPECT
  "desperate_minutes/toilet EQUAL 0" "desperate_minutes/food EQUAL 0" "desperate_minutes/sleep EQUAL 0"
  "served_minutes/company GREATER 1000" "served_minutes/painting GREATER 1000")
test_example(sims alone ARGS --sims 1 --steps 1500
  EXPECT "served_minutes/company EQUAL 0" "desperate_minutes/food EQUAL 0")
