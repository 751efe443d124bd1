set(everything "")
foreach(interaction SeekTarget Fire Explode Confront Intercept Engage Escape CreateSquad Join Follow
    FightBack LaunchFighter Disband Merge)
  list(APPEND everything "performed/${interaction} GREATER 0")
endforeach()
list(APPEND everything "population/BFighter GREATER 150" "population/WFighter GREATER 150")

test_example(galaxian default EXPECT ${everything})
test_example(galaxian sequential ARGS --schedule sequential --steps 1000 EXPECT ${everything})
test_example(galaxian fleet ARGS --ships 6000 --steps 60 EXPECT "population/BFighter GREATER 2000")
test_example(galaxian public_matrix ARGS --matrix ${THRONG_DATA_DIR}/galaxian.matrix --steps 1000
  NEEDS ${THRONG_DATA_DIR}/galaxian.matrix EXPECT ${everything})
test_example(galaxian not_a_matrix ARGS --matrix ${PROJECT_SOURCE_DIR}/LICENSE REFUSES "line 1: ")
