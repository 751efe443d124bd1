#pragma once

#include <throng/diffusion/field.hpp>
#include <throng/diffusion/flee.hpp>
#include <throng/diffusion/grid_map.hpp>
#include <throng/diffusion/influence.hpp>
#include <throng/diffusion/moving_ai.hpp>
#include <throng/diffusion/rules.hpp>
#include <throng/diffusion/sampling.hpp>
#include <throng/diffusion/scent.hpp>
