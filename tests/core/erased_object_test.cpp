#include <memory>
#include <utility>
#include <throng/core/erased_object.hpp>
#include "support/support.hpp"

namespace {

using throng::detail::ErasedObject;

TEST_CASE("an erased object stays where it is through moves, and is destroyed once") {
  test::CountingResource memory;
  const auto kept = std::make_shared<int>(1);
  const auto replaced = std::make_shared<int>(2);
  {
    ErasedObject first(kept, &memory);
    void* const address = first.get();
    ErasedObject second(replaced, &memory);
    second = ErasedObject(std::move(first));
    CHECK(second.get() == address);
    CHECK(*static_cast<std::shared_ptr<int>*>(address) == kept);
    CHECK(kept.use_count() == 2);
    CHECK(replaced.use_count() == 1);
  }
  CHECK(kept.use_count() == 1);
  CHECK(memory.allocations == 2);
  CHECK(memory.bytes_in_use == 0);
}

}  // namespace
