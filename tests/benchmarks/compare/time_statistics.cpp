// Times the statistics alone, for bench.py. The argument is a file of float64 rows of the nine
// features: the reference, then as many candidates.
#include "evaluate/set_metrics.hpp"
#include "runtime/parallel.hpp"
#include "stats/set_comparison.hpp"
#include "support/plugins.hpp"

#include <support/files.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

#include <chrono>
#include <cstring>

namespace {

using namespace rostrum;

constexpr std::array<std::size_t, 9> widths{1, 12, 144, 1, 1, 1, 1, 12, 144};

stats::Table table_of(std::span<const double> rows) {
    stats::Table table;
    for (const std::size_t width : widths) table.push_back({.width = width});
    for (auto next = rows.begin(); next != rows.end();) {
        for (auto& [width, values] : table) {
            values.insert(values.end(), next, next + static_cast<std::ptrdiff_t>(width));
            next += static_cast<std::ptrdiff_t>(width);
        }
    }
    return table;
}

template <class Work> Value timed(Work work) {
    const auto start = std::chrono::steady_clock::now();
    const Value value = work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return Value::object({{"value", value}, {"seconds", taken.count()}});
}

Value time_all(const std::string& bytes) {
    std::vector<double> numbers(bytes.size() / sizeof(double));
    std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(double));
    const auto real = std::span(numbers).first(numbers.size() / 2);
    const auto made = std::span(numbers).last(numbers.size() / 2);
    const stats::Table reference = table_of(real);
    const stats::Table candidate = table_of(made);
    Value times;
    times["score"] = timed([&] {
        return stats::compare_sets(reference, std::array{&candidate}, {}).front().score.value;
    });
    const registry::SetRequest request{.feature_widths = {widths.begin(), widths.end()},
                                       .reference = {.features = real},
                                       .candidates = {{.features = made}},
                                       .distances = evaluate::lend_distances};
    const registry::Services services{.parallel_for = runtime::parallel_for};
    for (const char* name : {"frechet_distance", "kernel_distance", "precision_recall"}) {
        const registry::SetMetric metric(test::configured(name));
        times[name] = timed([&] { return metric.measure(request, services).front()["value"]; });
    }
    return times;
}

} // namespace

int main(int count, char** arguments) {
    const rostrum_status status = to_status([&] {
        if (count != 2) throw UsageError("usage: time_statistics TABLE");
        fmt::print("{}\n", to_json(time_all(read_file(arguments[1]))));
    });
    if (status.code != ROSTRUM_OK) std::puts(status.message);
    return status.code;
}
