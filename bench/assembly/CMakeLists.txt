throng_find_peer(nanoflann nanoflann.hpp)
throng_add_bench(assembly NEEDS peer::nanoflann nanoflann_bench.cpp NEEDS assimp::assimp mesh_bench.cpp)
