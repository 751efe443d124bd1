throng_find_peer(nanoflann nanoflann.hpp)
throng_add_bench(spatial NEEDS peer::nanoflann nanoflann_bench.cpp)
