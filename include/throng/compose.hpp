#pragma once

#include <throng/compose/society.hpp>
