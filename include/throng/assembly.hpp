#pragma once

#include <throng/assembly/ensemble.hpp>
#include <throng/assembly/growth.hpp>
#include <throng/assembly/least_squares.hpp>
#include <throng/assembly/port_sources.hpp>
