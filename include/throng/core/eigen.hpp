#pragma once

// The library's only include of Eigen. X11 and Windows define macros that break it.
#pragma push_macro("Success")
#pragma push_macro("min")
#pragma push_macro("max")
#undef Success
#undef min
#undef max
#include <Eigen/Core>
#pragma pop_macro("max")
#pragma pop_macro("min")
#pragma pop_macro("Success")
