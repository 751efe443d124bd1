#pragma once

#include <throng/assembly.hpp>
#include <throng/behavior.hpp>
#include <throng/compose.hpp>
#include <throng/core.hpp>
#include <throng/diffusion.hpp>
#include <throng/experiment.hpp>
#include <throng/interaction.hpp>
#include <throng/matching.hpp>
#include <throng/spatial.hpp>
#include <throng/targeting.hpp>
