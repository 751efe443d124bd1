#pragma once

// NumPy's .npy format, version 1.0, in C order.

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <throng/core/fixed_vector.hpp>
#include <throng/core/result.hpp>
#include <throng/experiment/files.hpp>

namespace throng {

template <class T>
concept NpyNumber = std::is_arithmetic_v<T> && !std::same_as<T, long double>;

/// An Eigen matrix, array, map or expression, such as a field's view.
template <class T>
concept NpyMatrix = requires(const T& matrix) {
  { matrix.rows() * matrix.cols() } -> std::integral;
  requires NpyNumber<typename T::Scalar>;
};

/// A range of numbers, or of fixed-size vectors such as positions.
template <class T>
concept NpyRange = !NpyMatrix<T> && std::ranges::sized_range<const T> &&
                   (NpyNumber<std::ranges::range_value_t<const T>> ||
                    FixedVector<std::ranges::range_value_t<const T>>);

namespace detail::npy {

template <NpyNumber T>
std::string header(std::span<const std::size_t> shape) {
  constexpr char kind = std::same_as<T, bool>
                            ? 'b'
                            : (std::floating_point<T> ? 'f' : (std::is_signed_v<T> ? 'i' : 'u'));
  std::string text = std::string("{'descr': '") + (sizeof(T) == 1 ? '|' : '<') + kind +
                     std::to_string(sizeof(T)) + "', 'fortran_order': False, 'shape': (";
  for (const std::size_t length : shape) {
    text += std::to_string(length) + ", ";
  }
  text += ")}";
  constexpr std::size_t lead = 10;  // the magic, the version and the length
  text.append(63 - (lead + text.size()) % 64, ' ') += '\n';
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

/// `each(put)` passes every number to `put`, the last axis fastest.
template <NpyNumber T>
Result<> save(const files::Path& path, std::initializer_list<std::size_t> shape, const auto& each) {
  const files::Path draft = files::draft_of(path);
  std::ofstream stream(draft, std::ios::binary);
  std::string bytes = header<T>(shape);
  each([&](T number) {
    if (bytes.append(reinterpret_cast<const char*>(&number), sizeof number).size() >= 1U << 16U) {
      stream << bytes;
      bytes.clear();
    }
  });
  stream << bytes;
  return files::publish(stream, draft, path);
}

}  // namespace detail::npy

/// NumPy's `a[row, column]` is `matrix(row, column)`, whatever the storage order.
template <NpyMatrix Matrix>
Result<> save_npy(const std::filesystem::path& path, const Matrix& matrix) {
  const auto shape = {static_cast<std::size_t>(matrix.rows()),
                      static_cast<std::size_t>(matrix.cols())};
  const auto& cells = matrix.eval();
  return detail::npy::save<typename Matrix::Scalar>(path, shape, [&](const auto& put) {
    for (std::ptrdiff_t row = 0; row < matrix.rows(); ++row) {
      for (std::ptrdiff_t column = 0; column < matrix.cols(); ++column) {
        put(cells(row, column));
      }
    }
  });
}

/// Numbers in a shape of your choice, the last axis fastest: `{depth, height, width}`.
template <NpyRange Range>
  requires NpyNumber<std::ranges::range_value_t<const Range>>
Result<> save_npy(const std::filesystem::path& path, const Range& numbers,
                  std::initializer_list<std::size_t> shape) {
  double cells = 1;
  for (const std::size_t length : shape) {
    cells *= static_cast<double>(length);
  }
  if (shape.size() > 32 || cells != static_cast<double>(std::ranges::size(numbers))) {
    return Error{ErrorCode::invalid_argument,
                 "a shape of ",
                 shape.size(),
                 " axes and ",
                 cells,
                 " cells does not fit ",
                 std::ranges::size(numbers),
                 " numbers"};
  }
  return detail::npy::save<std::ranges::range_value_t<const Range>>(
      path, shape, [&](const auto& put) {
        for (const auto number : numbers) {
          put(number);
        }
      });
}

/// Numbers have the shape (n,), and vectors the shape (n, dimensions).
template <NpyRange Range>
Result<> save_npy(const std::filesystem::path& path, const Range& items) {
  using Item = std::ranges::range_value_t<const Range>;
  const auto count = static_cast<std::size_t>(std::ranges::size(items));
  if constexpr (NpyNumber<Item>) {
    return save_npy(path, items, {count});
  } else {
    constexpr int dimensions = Item::RowsAtCompileTime;
    return detail::npy::save<typename Item::Scalar>(
        path, {count, dimensions}, [&](const auto& put) {
          for (const auto& item : items) {
            for (int axis = 0; axis < dimensions; ++axis) {
              put(item[axis]);
            }
          }
        });
  }
}

}  // namespace throng
