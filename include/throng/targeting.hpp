#pragma once

#include <throng/targeting/definitions.hpp>
#include <throng/targeting/edits.hpp>
#include <throng/targeting/explain.hpp>
#include <throng/targeting/queries.hpp>
#include <throng/targeting/selectors.hpp>
#include <throng/targeting/setup.hpp>
#include <throng/targeting/targeting.hpp>
#include <throng/targeting/updates.hpp>
