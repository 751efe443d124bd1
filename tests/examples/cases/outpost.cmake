test_example(outpost default EXPECT
  "raiders_slain EQUAL 240" "workers_lost GREATER 0" "workers_at_post EQUAL 40"
  "bricks_broken GREATER 10" "bricks_laid GREATER ports" "docked EQUAL ports")
test_example(outpost peace ARGS --raiders 0 --steps 300 EXPECT
  "workers_at_post EQUAL 40" "bricks_laid EQUAL ports" "bricks_broken EQUAL 0")
test_example(outpost overrun ARGS --workers 5 --raiders 300 --steps 400 EXPECT
  "raiders GREATER 400" "docked LESS ports")
test_example(outpost nobody ARGS --workers 0 REFUSES "workers")
