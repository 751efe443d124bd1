test_example(pursuit chase EXPECT "reached EQUAL starts" "trials EQUAL 200"
  "hiding/caught GREATER 190" "plain/caught LESS 40" "hiding/mean_ticks LESS plain/mean_ticks")

set(maps ${THRONG_DATA_DIR}/maps)
foreach(name arena den312d ht_chantry Paris_1_256 AR0011SR)
  test_example(pursuit ${name} NEEDS ${maps}/${name}.map
    ARGS --map ${maps}/${name}.map --scen ${maps}/${name}.map.scen
    EXPECT "reached EQUAL starts" "starts GREATER 150" "length_ratio LESS 1.02")
endforeach()

# The first column of the mask is cut off from the rest, and transparent pixels are open.
set(inputs ${CMAKE_CURRENT_LIST_DIR}/../../diffusion/inputs)
test_example(pursuit mask ARGS --map ${inputs}/mask.png --scen ${inputs}/mask.scen
  EXPECT "starts EQUAL 3" "reached EQUAL 2" "unreachable EQUAL 1" "length_ratio EQUAL 1")
test_example(pursuit pale ARGS --map ${inputs}/pale.png REFUSES "no pixel is opaque and darker")
test_example(pursuit ragged ARGS --map ${inputs}/ragged.map REFUSES "line 6: row 1 has 2 cells")
test_example(pursuit other_map ARGS --scen ${inputs}/mask.scen REFUSES "for a map of 7 by 3")
