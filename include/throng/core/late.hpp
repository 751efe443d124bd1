#pragma once

// A compiler instantiates what a template names as soon as it reads it, unless that depends on one
// of the template's parameters. These aliases add the dependence, so that a file which only
// includes a class pays nothing for its members.

#include <memory_resource>
#include <vector>

namespace throng::detail {

template <class T, class Use>
struct Postponed {
  using type = T;
};

/// `T` itself. `Use` is any parameter of the enclosing template.
template <class T, class Use>
using Late = typename Postponed<T, Use>::type;

template <class T, class Use>
using LateVector = Late<std::pmr::vector<T>, Use>;

}  // namespace throng::detail
