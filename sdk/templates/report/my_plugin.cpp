#include <rostrum/csv.hpp>
#include <rostrum/report.hpp>

struct MyPlugin {
    static constexpr rostrum::About about{
        .name = "my_plugin", .version = 1, .summary = "Writes each candidate's score."};

    static std::string scores(const rostrum::Value& results) {
        std::string text = "candidate,score\n";
        for (const rostrum::Value& rank : results["ranking"].items()) {
            const rostrum::Value& score = rank["score"]; // null where it is undefined
            text += rostrum::csv_field(rank["candidate"].text()) + ",";
            text += (score.is_null() ? "" : std::to_string(score.number())) + "\n";
        }
        return text;
    }

    void write(const rostrum::ReportJob& job) const {
        job.write("my_plugin.csv", scores(job.results()));
    }
};

ROSTRUM_PLUGINS(MyPlugin)
