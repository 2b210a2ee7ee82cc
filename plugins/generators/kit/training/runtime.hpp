#pragma once

#include "kit/torch.hpp"

#include <rostrum/host.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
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

private:
    torch::Device device_;
    int threads_before_;
    std::vector<std::pair<at::Generator, torch::Tensor>> random_states_before_;
    std::optional<InterruptScope> cancellation_;
};

/// A GPU takes a batch in passes of at most so many positions, which fill it and fit its memory.
inline constexpr std::size_t rows_on_a_gpu = 32'768;

/// While it lives, this thread's ATen operations on a GPU multiply in bf16, and keep sums, norms
/// and losses in fp32. It should cover the way forth, and not the way back.
class Autocast {
public:
    /// It acts on devices of the type `only`, which tests set to the CPU.
    explicit Autocast(torch::Device device, torch::DeviceType only = torch::kCUDA);
    ~Autocast();
    Autocast(const Autocast&) = delete;
    Autocast& operator=(const Autocast&) = delete;

private:
    std::optional<torch::DeviceType> enabled_;
    torch::ScalarType type_before_ = torch::kBFloat16;
};

/// Sends a CPU tensor to the device without waiting for the work that is queued there.
torch::Tensor upload(const torch::Tensor& tensor, torch::Device device);

/// Whether our own kernels, rather than plain ATen, should work on this tensor.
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

/// While it lives, the layers and ATen start no threads from this one.
class OneThread {
public:
    OneThread();
    ~OneThread();
    OneThread(const OneThread&) = delete;
    OneThread& operator=(const OneThread&) = delete;

private:
    int before_;
};

/// The threads that `in_parallel` would use from here.
std::size_t free_threads();

/// Deals out the indices of sequences, longest first, each to the thread with the fewest rows so
/// far. No hand is empty.
std::vector<std::vector<std::size_t>> deal_to_threads(std::span<const std::int64_t> lengths,
                                                      std::size_t threads);

/// Calls `work` with each number below `count`, on LibTorch's threads and under this thread's
/// interrupt check.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace rostrum::generators
