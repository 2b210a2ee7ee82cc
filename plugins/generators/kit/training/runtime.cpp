#include "kit/training/runtime.hpp"

// LibTorch brings omp.h. Naming it here could find a second one, of another compiler.
#include <ATen/autocast_mode.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace rostrum::generators {
namespace {

bool& kernels_chosen() {
    static bool chosen = true;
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

std::function<void()>& interrupt_check() {
    thread_local std::function<void()> check;
    return check;
}

/// Returns the generators that `torch::manual_seed` seeds.
std::vector<at::Generator> default_generators() {
    std::vector<at::Generator> all{at::globalContext().defaultGenerator(torch::kCPU)};
    for (c10::DeviceIndex gpu = 0; gpu < static_cast<c10::DeviceIndex>(torch::cuda::device_count());
         ++gpu)
        all.push_back(at::globalContext().defaultGenerator({torch::kCUDA, gpu}));
    return all;
}

} // namespace

InterruptScope::InterruptScope(std::function<void()> check)
    : before_(std::exchange(interrupt_check(), std::move(check))) {}

InterruptScope::~InterruptScope() {
    interrupt_check() = std::move(before_);
}

void check_interrupt() {
    if (const auto& check = interrupt_check()) check();
}

Runtime::Runtime(const std::string& device, int threads, std::uint64_t seed)
    : device_(choose_device(device)), threads_before_(at::get_num_threads()) {
    for (const at::Generator& generator : default_generators())
        random_states_before_.emplace_back(generator, generator.get_state());
    at::set_num_threads(threads);
    torch::manual_seed(seed);
}

Runtime::Runtime(const std::string& device, const Host& host, std::uint64_t seed)
    : Runtime(device, host.threads(), seed) {
    cancellation_.emplace([host] { host.throw_if_cancelled(); });
}

Runtime::~Runtime() {
    at::set_num_threads(threads_before_);
    for (auto& [generator, state] : random_states_before_) generator.set_state(state);
}

Autocast::Autocast(torch::Device device, torch::DeviceType only) {
    if (device.type() != only || at::autocast::is_autocast_enabled(only)) return;
    enabled_ = only;
    type_before_ = at::autocast::get_autocast_dtype(only);
    at::autocast::set_autocast_dtype(only, torch::kBFloat16);
    at::autocast::set_autocast_enabled(only, true);
}

Autocast::~Autocast() {
    if (!enabled_) return;
    // The weights are about to change, so their rounded copies must go.
    at::autocast::clear_cache();
    at::autocast::set_autocast_enabled(*enabled_, false);
    at::autocast::set_autocast_dtype(*enabled_, type_before_);
}

torch::Tensor upload(const torch::Tensor& tensor, torch::Device device) {
    return (device.is_cuda() ? tensor.pin_memory() : tensor).to(device, /*non_blocking=*/true);
}

bool use_kernels(const torch::Tensor& tensor) {
    return kernels_chosen() && tensor.is_cpu() && tensor.scalar_type() != torch::kDouble;
}

ForcedKernels::ForcedKernels(bool use) : before_(std::exchange(kernels_chosen(), use)) {}

ForcedKernels::~ForcedKernels() {
    kernels_chosen() = before_;
}

// `at::set_num_threads` would change the number for all threads.
OneThread::OneThread() : before_(static_cast<int>(free_threads())) {
    if (before_ > 1) omp_set_num_threads(1);
}

OneThread::~OneThread() {
    if (before_ > 1) omp_set_num_threads(before_);
}

std::size_t free_threads() {
    return at::in_parallel_region() ? 1 : static_cast<std::size_t>(at::get_num_threads());
}

std::vector<std::vector<std::size_t>> deal_to_threads(std::span<const std::int64_t> lengths,
                                                      std::size_t threads) {
    std::vector<std::size_t> order(lengths.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return lengths[i]; });
    std::vector<std::vector<std::size_t>> hands(std::min(lengths.size(), threads));
    std::vector<std::int64_t> loads(hands.size());
    for (const std::size_t i : order) {
        const auto lightest = std::ranges::min_element(loads);
        hands[static_cast<std::size_t>(lightest - loads.begin())].push_back(i);
        *lightest += lengths[i];
    }
    return hands;
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
    const std::function<void()> check = interrupt_check();
    at::parallel_for(0, static_cast<std::int64_t>(count), 1,
                     [&](std::int64_t begin, std::int64_t end) {
                         const InterruptScope scope(check);
                         for (std::int64_t i = begin; i < end; ++i) {
                             check_interrupt();
                             work(static_cast<std::size_t>(i));
                         }
                     });
}

} // namespace rostrum::generators
