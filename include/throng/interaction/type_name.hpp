#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

namespace throng {
namespace detail::ioda {

template <class T>
constexpr std::string_view signature_with() {
#ifdef _MSC_VER
  return __FUNCSIG__;
#else
  return __PRETTY_FUNCTION__;
#endif
}

/// A type's name without its scope. That of a template's instance ends in `>`, and comes out empty.
template <class T>
constexpr std::string_view identifier_of() {
  constexpr std::string_view probe = "double";
  const std::string_view known = signature_with<double>();
  std::string_view text = signature_with<T>();
  text.remove_suffix(known.size() - known.rfind(probe) - probe.size());
  return text.substr(text.find_last_of(" :<>") + 1);
}

template <class T>
constexpr std::string_view chosen_name() {
  if constexpr (requires { typename std::bool_constant<std::string_view(T::name).empty()>; }) {
    return T::name;
  } else {
    return identifier_of<T>();
  }
}

}  // namespace detail::ioda

/// How matrix files and snapshots know a type: by its `static constexpr` member `name` if it has
/// one, and otherwise by its identifier.
template <class T>
inline constexpr std::string_view type_name = detail::ioda::chosen_name<T>();

/// A class, which must have a `name` if it is a template's instance.
template <class T>
concept NamedType = std::is_class_v<T> && !type_name<T>.empty();

}  // namespace throng
