#pragma once

// Tells Eigen's vectors by their members, so that code which only reads them need not include
// Eigen.

namespace throng {

/// An Eigen column vector, or an expression of one, whose size is known at compile time.
template <class V>
concept FixedVector = (int{V::ColsAtCompileTime} == 1) && (int{V::RowsAtCompileTime} > 0) &&
                      requires(const V& v) { v.squaredNorm(); };  // which an Eigen::Array lacks

}  // namespace throng
