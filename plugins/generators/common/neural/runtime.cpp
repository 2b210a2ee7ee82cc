#include "common/neural/runtime.hpp"

#include "common/kernels/vector_math.hpp"

#include <ATen/autocast_mode.h>

#include <limits>
#include <stdexcept>
#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace rostrum::generators {
namespace {

bool& kernels_chosen() {
    static bool chosen = has_native_bf16();
    return chosen;
}

torch::Device choose_device(const std::string& name) {
    if (name == "cpu") {
        return torch::kCPU;
    }
    if (torch::cuda::is_available()) {
        return torch::kCUDA;
    }
    if (name == "cuda") {
        throw std::runtime_error(
            "device is 'cuda', but LibTorch finds no GPU: that needs a CUDA build of LibTorch and "
            "an NVIDIA driver. Use 'cpu' or 'auto'");
    }
    return torch::kCPU;
}

/// Every step frees and allocates the same large tensors. Left alone, glibc returns them to the
/// system each time, and faulting the pages back in costs as much as the arithmetic.
void keep_freed_memory() {
#ifdef __GLIBC__
    constexpr int mebibyte = 1 << 20;
    mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);
    mallopt(M_TRIM_THRESHOLD, 512 * mebibyte);
    mallopt(M_TOP_PAD, 64 * mebibyte);
#endif
}

} // namespace

Runtime::Runtime(const std::string& device, int threads, std::uint64_t seed)
    : device_(choose_device(device)), mixed_precision_(device_.is_cpu() && kernels_chosen()) {
    keep_freed_memory();
    at::set_num_threads(threads);
    torch::manual_seed(seed);
}

Autocast::Autocast(const Runtime& runtime)
    : device_(runtime.device().type()), was_enabled_(at::autocast::is_autocast_enabled(device_)) {
    at::autocast::set_autocast_dtype(device_, torch::kBFloat16);
    at::autocast::set_autocast_enabled(device_, runtime.mixed_precision());
}

Autocast::~Autocast() {
    at::autocast::clear_cache();
    at::autocast::set_autocast_enabled(device_, was_enabled_);
}

bool use_kernels(const torch::Tensor& tensor) {
    return kernels_chosen() && tensor.is_cpu() && tensor.scalar_type() != torch::kDouble;
}

ForcedKernels::ForcedKernels(bool use) : before_(std::exchange(kernels_chosen(), use)) {}

ForcedKernels::~ForcedKernels() {
    kernels_chosen() = before_;
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
    at::parallel_for(0, static_cast<std::int64_t>(count), 1,
                     [&](std::int64_t begin, std::int64_t end) {
                         for (std::int64_t i = begin; i < end; ++i) {
                             work(static_cast<std::size_t>(i));
                         }
                     });
}

} // namespace rostrum::generators
