#include "benchmarks/music_transformer/measures.hpp"
#include "music_transformer/aten/attention.hpp"

#include <c10/util/ThreadLocalDebugInfo.h>

namespace rostrum::generators::transformer {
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

Value time_and_memory(const std::function<torch::Tensor()>& logits) {
    double best = HUGE_VAL;
    for (int round = 0; round < 8; ++round) best = std::min(best, seconds_for(logits));
    const auto memory = std::make_shared<PeakMemory>();
    const c10::DebugInfoGuard listening(c10::DebugInfoKind::PROFILER_STATE, memory);
    logits();
    return Value::object({{"seconds", best}, {"bytes", memory->peak}});
}

} // namespace

Value measure_skewing() {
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
        throw Error("the two methods disagree");
    Value looked_up = time_and_memory(direct);
    looked_up["bytes"] = looked_up["bytes"].integer() + gathered.nbytes();
    return Value::object({{"skewing", time_and_memory(skewed)}, {"direct", looked_up}});
}

} // namespace rostrum::generators::transformer
