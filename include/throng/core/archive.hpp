#pragma once

// One `serialize` function lists a type's fields, and serves to save, restore and hash it:
//
//   struct Wolf {
//     float energy = 0;
//     void serialize(auto& archive) { archive(energy); }
//   };
//
// A free `serialize(archive, value)` beside the type works too. Numbers, enums, strings, vectors,
// arrays, pairs, optionals, fixed-size Eigen types and empty types need none. Numbers are stored
// at their own width, so use types that have one width everywhere: not `size_t` or `long`.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <optional>
#include <span>
#include <type_traits>
#include <throng/core/result.hpp>

namespace throng {
namespace detail {

/// Every bit pattern is a value and there is no padding, so its bytes are its stored form.
template <class T>
concept RawNumber = (std::is_arithmetic_v<T> || std::is_enum_v<T>) && !std::same_as<T, bool> &&
                    !std::same_as<T, long double>;

template <class T>
concept Contiguous = requires(T& values) {
  std::data(values);
  std::size(values);
};

template <class T>
concept Growable = Contiguous<T> && requires(T& values) {
  values.clear();
  values.resize(std::size_t{});
};

template <class T>
concept FixedLength = Contiguous<T> && (std::is_array_v<T> || requires {
                        std::tuple_size<T>::value;
                      } || (int{T::SizeAtCompileTime} > 0));

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class Archive, class T>
void transfer(Archive& archive, T& value);

template <class Archive, class T>
void transfer_each(Archive& archive, T* values, std::size_t count) {
  if constexpr (RawNumber<T>) {
    archive.bytes({reinterpret_cast<std::byte*>(values), count * sizeof(T)});
  } else {
    for (std::size_t index = 0; index < count; ++index) {
      transfer(archive, values[index]);
    }
  }
}

template <class Archive, Growable T>
void transfer_growable(Archive& archive, T& values) {
  using Element = typename T::value_type;
  std::uint64_t count = values.size();
  transfer(archive, count);
  if constexpr (RawNumber<Element>) {
    if constexpr (Archive::loading) {
      values.resize(archive.admit(count, sizeof(Element)));
    }
    transfer_each(archive, values.data(), values.size());
  } else if constexpr (!Archive::loading) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      archive.item(values.data()[index]);
    }
  } else {
    // One at a time, so that a false count takes little more memory than the bytes can fill.
    values.clear();
    std::size_t left = archive.admit(count, 1);
    if constexpr (requires { values.reserve(left); }) {
      values.reserve((std::min)(left, archive.unread().size() / sizeof(Element) * 4));
    }
    for (; left > 0 && archive.ok(); --left) {
      archive.item(values.emplace_back());
    }
  }
}

template <class Archive>
void transfer_flag(Archive& archive, bool& flag) {
  std::uint8_t byte = 0;
  if constexpr (Archive::loading) {
    transfer(archive, byte);
    archive.require(byte <= 1, "a flag is neither 0 nor 1");
    flag = byte == 1;
  } else {
    byte = flag ? 1 : 0;
    transfer(archive, byte);
  }
}

template <class Archive, Optional T>
void transfer_optional(Archive& archive, T& value) {
  bool present = value.has_value();
  transfer(archive, present);
  if constexpr (Archive::loading) {
    value.reset();
    if (present) {
      value.emplace();
    }
  }
  if (value) {
    transfer(archive, *value);
  }
}

template <class Archive, class T>
void transfer(Archive& archive, T& value) {
  if constexpr (requires { value.serialize(archive); }) {
    value.serialize(archive);
  } else if constexpr (requires { serialize(archive, value); }) {
    serialize(archive, value);
  } else if constexpr (std::same_as<T, bool>) {
    transfer_flag(archive, value);
  } else if constexpr (RawNumber<T>) {
    transfer_each(archive, &value, 1);
  } else if constexpr (Growable<T>) {
    transfer_growable(archive, value);
  } else if constexpr (FixedLength<T>) {
    transfer_each(archive, std::data(value), static_cast<std::size_t>(std::size(value)));
  } else if constexpr (Optional<T>) {
    transfer_optional(archive, value);
  } else if constexpr (requires { typename T::second_type; }) {
    archive(value.first, value.second);
  } else {
    static_assert(std::is_empty_v<T>, "this type needs `void serialize(auto& archive)`");
    bool placeholder = false;
    transfer(archive, placeholder);
  }
}

}  // namespace detail

/// Takes the bytes of a stream in order.
template <class S>
concept ByteSink = requires(S& sink, std::span<const std::byte> bytes) { sink.write(bytes); };

/// The archive that saves and hashes. It never changes what it is given.
template <ByteSink Sink>
class Writer {
 public:
  static constexpr bool loading = false;

  Writer(Sink& sink, std::uint32_t version) : sink_(&sink), version_(version) {}

  template <class... Ts>
  void operator()(const Ts&... values) {
    (detail::transfer(*this, const_cast<Ts&>(values)), ...);
  }

  /// The elements alone, for a run whose length the reader will know.
  template <class T>
  void elements(std::span<T> values) {
    detail::transfer_each(*this, const_cast<std::remove_const_t<T>*>(values.data()), values.size());
  }

  /// One element of a list. It takes at least a byte, which bounds the list's length.
  void item(const auto& value) {
    wrote_ = false;
    (*this)(value);
    if (!wrote_) {
      (*this)(false);
    }
  }

  void bytes(std::span<const std::byte> raw) {
    sink_->write(raw);
    if (!raw.empty()) {
      wrote_ = true;
    }
  }

  [[nodiscard]] std::uint32_t version() const { return version_; }

 private:
  Sink* sink_;
  std::uint32_t version_;
  bool wrote_ = false;
};

/// The archive that restores. It keeps its first error, and reads zeros from then on.
template <class = void>
class BasicReader {
 public:
  static constexpr bool loading = true;

  BasicReader(std::span<const std::byte> source, std::uint32_t version)
      : rest_(source), version_(version) {}

  template <class... Ts>
  void operator()(Ts&... values) {
    (detail::transfer(*this, values), ...);
  }

  template <class T>
  void elements(std::span<T> values) {
    detail::transfer_each(*this, values.data(), values.size());
  }

  void item(auto& value) {
    const std::size_t before = rest_.size();
    (*this)(value);
    if (bool placeholder = false; rest_.size() == before) {
      (*this)(placeholder);
    }
  }

  void bytes(std::span<std::byte> raw) {
    if (raw.empty()) {
      return;
    }
    if (raw.size() <= rest_.size()) [[likely]] {
      std::memcpy(raw.data(), rest_.data(), raw.size());
      rest_ = rest_.subspan(raw.size());
    } else {
      std::memset(raw.data(), 0, raw.size());
      run_out();
    }
  }

  /// `count`, if the unread bytes can hold that many items of `item_size`. Otherwise fails, with 0.
  std::size_t admit(std::uint64_t count, std::size_t item_size) {
    const bool fits = require(count <= rest_.size() / item_size, "it lists more than it holds");
    return fits ? static_cast<std::size_t>(count) : 0;
  }

  /// Fails with the given reason unless the condition holds. Returns `ok()`.
  template <MessagePart... Parts>
  bool require(bool condition, const Parts&... reason) {
    if (!condition) [[unlikely]] {
      fail({ErrorCode::malformed, reason...});
    }
    return ok();
  }

  void fail(const Error& error) {
    if (ok()) {
      outcome_ = error;
      rest_ = {};
    }
  }

  [[nodiscard]] bool ok() const { return outcome_.ok(); }
  [[nodiscard]] const Result<>& outcome() const { return outcome_; }
  [[nodiscard]] std::span<const std::byte> unread() const { return rest_; }
  /// The format version that wrote these bytes: what a migration branches on.
  [[nodiscard]] std::uint32_t version() const { return version_; }

 private:
  THRONG_COLD void run_out() { fail({ErrorCode::malformed, "it ends too soon"}); }

  std::span<const std::byte> rest_;
  std::uint32_t version_;
  Result<> outcome_;
};
using Reader = BasicReader<>;

}  // namespace throng
