#include <memory>
#include <string>
#include <throng/core/result.hpp>
#include <throng/core/text.hpp>
#include "support/support.hpp"

namespace {
using throng::Error;
using throng::ErrorCode;

TEST_CASE("an error joins text and numbers without allocating") {
  const auto before = test::heap_allocations();
  const Error error = Error{ErrorCode::malformed, "cost ", -1.5, ' ', 'x', 7U}.at("row ", 3);
  CHECK(test::heap_allocations() == before);
  CHECK(std::string(error.c_str()) == "row 3: cost -1.5 x7");
}

TEST_CASE("a long message is cut and says so") {
  const Error error{ErrorCode::malformed, std::string(1000, 'a'), 5};
  CHECK(std::string(error.c_str()) == std::string(Error::max_length - 3, 'a') + "...");
}

TEST_CASE("a result carries a move-only value, and THRONG_TRY passes an error on") {
  const auto make = [](const throng::Result<>& first) -> throng::Result<std::unique_ptr<int>> {
    THRONG_TRY(first);
    return std::make_unique<int>(4);
  };
  CHECK(*make({}).value() == 4);
  CHECK(test::fails_with(make(Error{ErrorCode::not_found, "gone"}), "gone"));
}

TEST_CASE("copying, moving and assigning results keeps one count of each value") {
  using Shared = throng::Result<std::shared_ptr<int>>;
  const auto counted = std::make_shared<int>(1);
  {
    const Shared first = counted;
    Shared second = first;
    CHECK(counted.use_count() == 3);
    second = Error{ErrorCode::not_found, "gone"};
    CHECK(counted.use_count() == 2);
    CHECK(test::fails_with(Shared(second), "gone"));
    second = first;
    const Shared third = std::move(second);
    CHECK(*third == counted);
    CHECK(counted.use_count() == 3);
  }
  CHECK(counted.use_count() == 1);
  static_assert(!std::is_copy_constructible_v<throng::Result<std::unique_ptr<int>>>);
}

TEST_CASE("lines end in LF, CRLF or CR, after an optional byte order mark") {
  auto lines = test::must(throng::detail::Lines::open("\xEF\xBB\xBFx\r\n\ny\rz"));
  std::string joined;
  while (const auto line = lines.next()) {
    joined += std::string(*line) + '|';
  }
  CHECK(joined == "x||y|z|");
  CHECK(lines.number() == 4);
  CHECK(test::fails_with(throng::detail::Lines::open({"x\0y\0", 4}), "UTF-16"));
}

TEST_CASE("a number must fill its text") {
  CHECK(throng::detail::parse_number<double>("-1.5e2").value_or(0) == -150);
  for (const char* text : {"0,8", "", "1e", "1.2.3", "nan", "0x10", "1e999"}) {
    CHECK_FALSE(throng::detail::parse_number<double>(text).has_value());
  }
  CHECK_FALSE(throng::detail::parse_number<int>("99999999999").has_value());
  CHECK_FALSE(throng::detail::parse_number<int>("").has_value());
}

}  // namespace
