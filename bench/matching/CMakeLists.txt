throng_add_bench(matching NEEDS peer::lemon lemon_bench.cpp)

# What python/peers.py loads, to time the Python solvers on the same problems in the same run.
if(TARGET peer::lemon)
  add_library(matching_contenders MODULE EXCLUDE_FROM_ALL python/contenders.cpp)
  target_include_directories(matching_contenders PRIVATE ..)
  target_link_libraries(matching_contenders PRIVATE throng_program peer::lemon)
endif()
