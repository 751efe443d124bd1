throng_add_example(sweep)
target_sources(sweep PRIVATE ../pursuit/chase.cpp ../pursuit/maps.cpp ../pursuit/replay.cpp)
