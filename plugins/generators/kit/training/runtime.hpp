#pragma once

#include "kit/torch.hpp"

#include <rostrum/host.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rostrum::generators {

/// While it lives, this thread's layers and optimisers call `check` before they compute, so that
/// it can end a long pass by throwing. It replaces any earlier check for that time.
class InterruptScope {
public:
    explicit InterruptScope(std::function<void()> check);
    ~InterruptScope();
    InterruptScope(const InterruptScope&) = delete;
    InterruptScope& operator=(const InterruptScope&) = delete;

private:
    std::function<void()> before_;
};

/// Runs this thread's check, if it has one.
void check_interrupt();

/// Sets LibTorch's threads and seed for one job, and puts back what it found, since they belong to
/// the whole process. Make it before the network, which it thereby seeds.
class Runtime {
public:
    /// `device` is auto, cpu or cuda. Throws if it asks for CUDA and there is none.
    Runtime(const std::string& device, int threads, std::uint64_t seed);
    /// Takes the host's threads, and makes the layers throw once the job is cancelled.
    Runtime(const std::string& device, const Host& host, std::uint64_t seed);
    ~Runtime();
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;

    [[nodiscard]] torch::Device device() const { return device_; }
    /// Whether bf16 products are faster here than fp32.
    [[nodiscard]] bool mixed_precision() const { return mixed_precision_; }

private:
    torch::Device device_;
    bool mixed_precision_;
    int threads_before_;
    std::vector<std::pair<at::Generator, torch::Tensor>> random_states_before_;
    std::optional<InterruptScope> cancellation_;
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

/// Calls `work` with each number below `count`, on LibTorch's threads and under this thread's
/// interrupt check.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace rostrum::generators
