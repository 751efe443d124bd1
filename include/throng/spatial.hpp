#pragma once

#include <throng/spatial/domain.hpp>
#include <throng/spatial/metric.hpp>
#include <throng/spatial/point_grid.hpp>
#include <throng/spatial/point_tree.hpp>
