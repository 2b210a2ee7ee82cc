#include <rostrum/report.hpp>

#include <cmath>

#include "content/performance.hpp"
#include "document/templates.hpp"

namespace rostrum::reports {

/// Its results are `format`, `survey`, `title`, `task`, `questions`, `rounds` of song ids,
/// `rounds_heard`, `songs` (the names of the pieces in the set `songs`) and perhaps their
/// `recordings`. It is never told the systems, so it cannot give them away.
struct SurveyPage {
    static constexpr About about{.name = "survey_page",
                                 .version = 2,
                                 .summary =
                                     "The page of a blind listening test, for `survey build`.",
                                 .role = "internal"};

    void write(const ReportJob& job) const {
        const Value& survey = job.results();
        Value page = Value::object({{"songs", Value::list()}});
        for (const char* key :
             {"format", "survey", "title", "task", "questions", "rounds", "rounds_heard"})
            page[key] = survey[key];
        std::vector<std::string> ids;
        for (const Value& id : survey["songs"].items()) ids.push_back(id.text());
        job.pieces("songs", ids, [&](const Piece& piece) {
            const Performance performance(piece, {});
            const Value& recording = survey["recordings"][piece.name()];
            // More digits would show the tempo and ticks that a system writes.
            const double seconds = std::round(10 * performance.seconds) / 10;
            page["songs"].push_back(
                Value::object({{"id", piece.name()},
                               {"seconds", seconds},
                               {"sound_markup",
                                recording.is_null() ? Value(performance.encoded()) : recording}}));
        });
        page["is_recorded"] = survey.contains("recordings");
        job.write("survey.html", render("survey.html", page));
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::SurveyPage)
