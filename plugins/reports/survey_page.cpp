#include <rostrum/report.hpp>

#include <cmath>

#include "content/performance.hpp"
#include "content/tree.hpp"
#include "document/templates.hpp"

namespace rostrum::reports {

/// Its results are `format`, `survey`, `title`, `questions`, and `songs`: the names of the pieces
/// in the set `songs`. It is never told the systems, so it cannot give them away.
struct SurveyPage {
    static constexpr About about{.name = "survey_page",
                                 .version = 1,
                                 .summary =
                                     "The page of a blind listening test, for `survey build`.",
                                 .role = "internal"};

    void write(const ReportJob& job) const {
        Value page = job.results();
        std::vector<std::string> ids;
        for (const Value& id : items(page["songs"])) ids.push_back(id.text());
        page["songs"] = Value::list();
        double seconds = 0;
        job.pieces("songs", ids, [&](const Piece& piece) {
            const Performance performance(piece, {});
            seconds += performance.seconds;
            page["songs"].push_back(Value::object({{"id", piece.name()},
                                                   {"seconds", performance.seconds},
                                                   {"notes_markup", performance.encoded()}}));
        });
        page["minutes"] = counted(std::ceil(seconds / 60), "minute");
        job.write("survey.html", render("survey.html", page));
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::SurveyPage)
