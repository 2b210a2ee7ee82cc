#include <rostrum/report.hpp>
#include <support/json_text.hpp>

namespace rostrum::reports {

struct JsonReport {
    static constexpr About about{
        .name = "json_report", .version = 1, .summary = "Every result in full, as JSON."};

    void write(const ReportJob& job) const {
        stream_json(job.results(),
                    [&](std::string_view part) { job.append("results.json", part); });
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::JsonReport)
