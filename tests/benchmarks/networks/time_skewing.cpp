// Prints the time and peak memory of one head's relative logits, by skewing and by look-up.

#include "kit/layers/skewing.hpp"

#include <c10/util/ThreadLocalDebugInfo.h>
#include <fmt/format.h>

#include <chrono>

namespace rostrum::generators {
namespace {

/// Hears of every tensor that is allocated or freed on this thread.
struct PeakMemory final : c10::MemoryReportingInfoBase {
    void reportMemoryUsage(void* /*pointer*/, std::int64_t change, std::size_t /*allocated*/,
                           std::size_t /*reserved*/, c10::Device /*device*/) override {
        held += change;
        peak = std::max(peak, held);
    }
    bool memoryProfilingEnabled() const override { return true; }

    std::int64_t held = 0;
    std::int64_t peak = 0;
};

void print_cost(const char* method, const std::function<torch::Tensor()>& logits,
                std::size_t kept_bytes) {
    std::chrono::duration<double, std::milli> best(HUGE_VAL);
    for (int round = 0; round < 8; ++round) {
        const auto start = std::chrono::steady_clock::now();
        logits();
        best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    }
    const auto memory = std::make_shared<PeakMemory>();
    const c10::DebugInfoGuard listening(c10::DebugInfoKind::PROFILER_STATE, memory);
    logits();
    fmt::println("| {} | {:.2f} | {:.1f} |", method, best.count(),
                 (static_cast<double>(memory->peak) + static_cast<double>(kept_bytes)) / 1e6);
}

void compare() {
    constexpr std::int64_t length = 650;
    constexpr std::int64_t head_size = 64;
    const torch::Tensor queries = torch::randn({length, head_size});
    const torch::Tensor table = torch::randn({length, head_size});
    const torch::Tensor positions = torch::arange(length);
    const torch::Tensor rows =
        (length - 1 - (positions.unsqueeze(1) - positions).clamp_min(0)).flatten();
    // The direct method keeps its buffer between rounds, so that it is not charged for fresh pages.
    torch::Tensor gathered = torch::empty({length * length, head_size});

    const auto skewed = [&] { return skew_own_block(queries.mm(table.t())); };
    const auto direct = [&] {
        torch::index_select_out(gathered, table, 0, rows);
        return gathered.view({length, length, head_size}).bmm(queries.unsqueeze(2)).squeeze(2);
    };
    if (!skewed().tril().allclose(direct().tril(), 1e-3, 1e-3))
        throw std::runtime_error("the two methods disagree");
    fmt::println("| Relative logits of one head, length {} | ms | Peak MB |\n|---|--:|--:|",
                 length);
    print_cost("skewing", skewed, 0);
    print_cost("direct", direct, gathered.nbytes());
}

} // namespace
} // namespace rostrum::generators

int main() try { rostrum::generators::compare(); } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
