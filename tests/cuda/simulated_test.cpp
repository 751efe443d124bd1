#include <limits>
#include "cuda/compare.hpp"
#include "cuda/simulated_driver.hpp"

namespace {

using namespace throng;
using test::fails_with;
using test::must;

struct Simulated {
  test::SimulatedDriver<float, Square4, Diffuse> driver;
  Field<> host = must(Field<>::create({.size = {200, 100}}));
  cuda::DeviceField<> device = must(cuda::DeviceField<>::create(host, nullptr, driver));
};

TEST_CASE("the kernels, run on the CPU, equal Field bit for bit") {
  test::compare_every_type([]<class T, class S, class Rule>(
                               T, S, Rule) -> auto& { return test::simulated<T, S, Rule>(); },
                           nullptr);
  test::compare_large_batches(test::simulated<float, Square4, Diffuse>());
}

TEST_CASE_FIXTURE(Simulated, "steps are fused, edits are batched, and layers stay on the device") {
  driver.bytes_copied = 0;
  must(device.step(16));
  CHECK(driver.launches == 2);
  CHECK(driver.bytes_copied == 0);
  for (int x = 0; x < 10; ++x) {
    must(device.set_wall({x, 5}));
  }
  must(device.step());
  CHECK(driver.launches == 4);
  CHECK(driver.bytes_copied < 2000);
}

TEST_CASE_FIXTURE(Simulated, "bad input is refused and changes nothing") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const std::vector<Vec2f> positions{{1, 1}, {nan, 1}};
  std::vector<float> values(2);
  CHECK(fails_with(device.set({200, 0}, 1), "outside the grid"));
  CHECK(fails_with(device.pin({0, 0}, 1, 7), "no layer 7"));
  CHECK(fails_with(device.add({0, 0}, nan), "a value"));
  CHECK(fails_with(device.set_lambda({0, 0}, -1), "lambda"));
  CHECK(fails_with(device.sample(positions, values), "position 1"));
  CHECK(fails_with(device.sample(positions, {}), "room for 0"));
  must(device.step(2));
  CHECK(must(device.download())->state_hash() == host.state_hash());
}

TEST_CASE_FIXTURE(Simulated, "too little device memory loses nothing and leaks nothing") {
  must(host.set({3, 4}, 1));
  must(device.set({3, 4}, 1));
  const std::size_t blocks = driver.blocks.size();
  driver.room = 1000;
  CHECK(fails_with(cuda::DeviceField<>::create(host, nullptr, driver), "too little"));
  CHECK(driver.blocks.size() == blocks);
  CHECK(fails_with(device.pin({1, 1}, 1), "too little"));
  CHECK(fails_with(device.edit([](Field<>&) { return Result<>(); }), "too little"));
  CHECK(fails_with(device.step(), "too little"));
  CHECK(must(device.download())->state_hash() == host.state_hash());
  driver.room = SIZE_MAX;
  must(device.step(5));
  host.step(5);
  CHECK(must(device.download())->state_hash() == host.state_hash());
}

}  // namespace
