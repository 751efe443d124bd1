#pragma once

#include <throng/interaction/halo.hpp>
#include <throng/interaction/matrix_file.hpp>
#include <throng/interaction/observer.hpp>
#include <throng/interaction/simultaneous.hpp>
#include <throng/interaction/world.hpp>
