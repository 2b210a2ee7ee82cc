// time_metrics FOLDER NAME... prints the processor seconds that each metric or group takes on the
// folder's MIDI files, on one thread. Reading is left out; merging the tracks is charged to each.

#include "support/plugins.hpp"

#include <formats/formats.hpp>
#include <support/files.hpp>

#include <fmt/format.h>

#include <ctime>

namespace rostrum {
namespace {

double thread_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

std::vector<registry::Metric> metrics_named(const std::string& name) {
    std::vector<registry::Metric> metrics;
    for (const auto* member : test::builtins().group(name))
        metrics.emplace_back(test::configured(member->name));
    if (metrics.empty()) metrics.emplace_back(test::configured(name));
    return metrics;
}

double time_pass(std::vector<Score>& scores, const std::vector<registry::Metric>& metrics) {
    std::vector<double> value;
    double seconds = 0;
    Score current;
    for (Score& score : scores) {
        current.assign(score.view());
        const Piece piece = current.view();
        const double start = thread_seconds();
        for (const registry::Metric& metric : metrics) {
            value.resize(metric.size());
            metric.measure(piece, value);
        }
        seconds += thread_seconds() - start;
    }
    return seconds;
}

void run(const fs::path& folder, std::span<char*> names) {
    std::vector<Score> scores;
    for (const auto& file : fs::directory_iterator(folder)) {
        formats::decode(read_file(file.path()), formats::Format::midi, scores.emplace_back());
    }
    for (const char* name : names) {
        const auto metrics = metrics_named(name);
        fmt::println("{} {:.6f}", name,
                     std::min(time_pass(scores, metrics), time_pass(scores, metrics)));
    }
}

} // namespace
} // namespace rostrum

int main(int argc, char** argv) {
    const auto status = rostrum::to_status([&] {
        if (argc < 3) throw rostrum::UsageError("usage: time_metrics FOLDER NAME...");
        rostrum::run(argv[1], {argv + 2, argv + argc});
    });
    if (status.code != ROSTRUM_OK) std::fputs(status.message, stderr);
    return status.code;
}
