#pragma once

#include <throng/behavior/behavior.hpp>
#include <throng/behavior/node.hpp>
#include <throng/behavior/plans.hpp>
#include <throng/behavior/turn.hpp>
