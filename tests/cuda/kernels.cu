#include <throng/adapters/cuda.cuh>
#include "predation.hpp"

THRONG_CUDA_FIELD(float, throng::Square4, throng::Diffuse);
THRONG_CUDA_FIELD(double, throng::Square8, throng::GrayScott<double>);
THRONG_CUDA_FIELD(float, throng::Hex6, test::Predation);
THRONG_CUDA_FIELD(float, throng::Cube6, throng::Diffuse);
