#pragma once

#include "common/neural/torch.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace rostrum::generators {

/// LibTorch set up for one job: device, threads and seed. Make it before the network, which it
/// thereby seeds.
class Runtime {
public:
    /// `device` is auto, cpu or cuda. Throws if it asks for CUDA and there is none.
    Runtime(const std::string& device, int threads, std::uint64_t seed);

    [[nodiscard]] torch::Device device() const { return device_; }
    /// Whether bf16 products are faster here than fp32.
    [[nodiscard]] bool mixed_precision() const { return mixed_precision_; }

private:
    torch::Device device_;
    bool mixed_precision_;
};

/// While it lives, this thread's ATen products and convolutions run in bf16 if the runtime has
/// mixed precision. Put it around a forward pass, not around an update.
class Autocast {
public:
    explicit Autocast(const Runtime& runtime);
    ~Autocast();
    Autocast(const Autocast&) = delete;
    Autocast& operator=(const Autocast&) = delete;

private:
    torch::DeviceType device_;
    bool was_enabled_;
};

/// Whether our own bf16 kernels, rather than plain ATen, should work on this tensor.
bool use_kernels(const torch::Tensor& tensor);

/// While it lives, `use_kernels` gives this answer for all CPU tensors, so that tests can compare
/// the two paths.
class ForcedKernels {
public:
    explicit ForcedKernels(bool use);
    ~ForcedKernels();
    ForcedKernels(const ForcedKernels&) = delete;
    ForcedKernels& operator=(const ForcedKernels&) = delete;

private:
    bool before_;
};

/// Calls `work` with each number below `count`, on LibTorch's threads.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace rostrum::generators
