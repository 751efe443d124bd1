throng_find_peer(opencv opencv2/imgproc.hpp SUFFIXES opencv4 LIBRARIES opencv_imgproc opencv_core)
throng_find_peer(halide Halide.h SUFFIXES halide14 LIBRARIES Halide14)
throng_find_peer(libtcod libtcod/path.h LIBRARIES tcod)
throng_add_bench(diffusion
  NEEDS peer::opencv opencv_bench.cpp
  NEEDS peer::halide halide_bench.cpp
  NEEDS peer::libtcod libtcod_bench.cpp)
