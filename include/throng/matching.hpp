#pragma once

#include <throng/matching/costs.hpp>
#include <throng/matching/match.hpp>
#include <throng/matching/problem.hpp>
#include <throng/matching/solver.hpp>
