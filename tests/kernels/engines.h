// A test fixture that runs once for each engine, and skips those that this machine lacks.
#ifndef TRIPFLEET_TESTS_KERNELS_ENGINES_H_
#define TRIPFLEET_TESTS_KERNELS_ENGINES_H_

#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "kernels/devices.h"
#include "kernels/engine.h"

namespace tripfleet {

class EachEngine : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const bool gpu = GetParam() == "gpu";
    auto devices = ChooseDevices(gpu ? "gpu" : "cpu", 2);
    if (!devices.ok()) GTEST_SKIP() << devices.status().message();
    if (!gpu) devices->front().capability = GetParam();
    auto opened = OpenEngine(devices->front());
    if (!gpu && !opened.ok()) GTEST_SKIP() << opened.status().message();
    ASSERT_TRUE(opened.ok()) << opened.status();
    engine_ = *std::move(opened);
  }

  std::unique_ptr<Engine> engine_;
};

}  // namespace tripfleet

#define INSTANTIATE_FOR_EACH_ENGINE(fixture)                                                  \
  INSTANTIATE_TEST_SUITE_P(On, fixture, testing::Values("gpu", "avx512", "avx2", "portable"), \
                           [](const auto& info) { return info.param; })

#endif  // TRIPFLEET_TESTS_KERNELS_ENGINES_H_
