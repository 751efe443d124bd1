#pragma once

#include <throng/experiment/npy.hpp>
#include <throng/experiment/recorder.hpp>
#include <throng/experiment/replay_page.hpp>
#include <throng/experiment/sweep.hpp>
