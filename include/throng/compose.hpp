#pragma once

#include <throng/compose/ensemble_crew.hpp>
#include <throng/compose/field_emission.hpp>
#include <throng/compose/field_senses.hpp>
#include <throng/compose/placed_scent.hpp>
#include <throng/compose/scent_routes.hpp>
#include <throng/compose/society.hpp>
