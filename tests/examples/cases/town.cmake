set(steady "without_target EQUAL 0" "home_changes EQUAL 0" "job_changes EQUAL 0")
test_example(town default EXPECT ${steady} "protesters GREATER 450" "homes_built GREATER 0"
  "deaths GREATER 0" "burials GREATER 0")
test_example(town one_citizen ARGS --citizens 1 --days 2 EXPECT ${steady})
test_example(town few_steps ARGS --citizens 300 --steps 5 EXPECT ${steady})

# Each of these is the town's own rules with one slip.
file(READ ${PROJECT_SOURCE_DIR}/examples/town/rules.json town_rules)
function(test_town_slip label right wrong message)
  string(REPLACE "${right}" "${wrong}" slipped "${town_rules}")
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/town_${label}.json "${slipped}")
  test_example(town ${label} ARGS --rules ${CMAKE_CURRENT_BINARY_DIR}/town_${label}.json
    REFUSES "${message}")
endfunction()
test_town_slip(misspelled_key [["aging"]] [["ageing"]] "/activities/6: the key 'ageing'")
test_town_slip(key_twice [["min": 4,]] [["min": 4, "min": 2,]] "the key .min. twice")
test_town_slip(min_above_max [["min": 4,]] [["min": 40,]] "mine: space 1: min 40")
test_town_slip(unknown_leaf "prefer heal" "prefer heel" "no action called 'prefer heel'")
test_town_slip(unknown_label "Engineer" "Enginer" "no label or variable called 'Enginer'")
test_town_slip(unused_tree [["idle", "tree"]] [["idel", "tree"]] "'idel' is for no activity")
test_town_slip(unknown_place [["home": {]] [["hut": {"activity": "sleep", "spaces": [{}]}, "home": {]]
  "builds no place called 'hut'")
