#include <throng/adapters/cuda.cuh>

THRONG_CUDA_FIELD(float, throng::Square4, throng::Diffuse);
