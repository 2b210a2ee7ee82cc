/// Invented results with every optional part, and a way to report on them.
#pragma once

#include "support/plugins.hpp"
#include "support/program.hpp"

#include <rostrum/builder.hpp>
#include <rostrum/results.hpp>
#include <support/files.hpp>
#include <support/json_text.hpp>

#include <gtest/gtest.h>

#include <map>

namespace rostrum::test::invented {

using Files = std::map<std::string, std::string>;

inline const std::string hostile =
    R"(=</script><img src=x onerror=alert(1)>"'_&%#$^~\x{{ a }}<< b >>|*é東)";

inline Value invented_results(const std::string& name) {
    std::string text = read_file(source_dir() / "tests/plugins/reports/results.json");
    std::string escaped = to_json(name);
    escaped = escaped.substr(1, escaped.size() - 2);
    // A path cannot hold the slash of the hostile name.
    text.replace(text.find("/NAME"), 5, "/lost");
    for (std::size_t at = 0; (at = text.find("NAME", at)) != std::string::npos;
         at += escaped.size())
        text.replace(at, 4, escaped);
    return parse_json(text);
}

inline Files run_report(const std::string& plugin, const Value& results, const Value& params = {}) {
    Files files;
    const auto pieces = [](const std::string&, const std::vector<std::string>& names,
                           const registry::Visit& visit) {
        for (const std::string& name : names) {
            Score score = name == "silent.mid" ? Score()
                                               : PieceBuilder()
                                                     .melody({60, 64, 67, 72}, 8)
                                                     .drums()
                                                     .melody({36, 38, 42})
                                                     .build();
            score.name = name;
            if (!score.tracks.empty()) {
                score.tracks[0].name = name;
                score.pedal = {{.tick = 0, .track = 0, .value = 127},
                               {.tick = 4800, .track = 0, .value = 0}};
            }
            visit(score.view());
        }
    };
    registry::Report(configured(plugin, params))
        .write({.results = &results,
                .write =
                    [&](const std::string& name, std::string_view bytes, WriteMode mode) {
                        if (mode == WriteMode::replace) files.erase(name);
                        files[name] += bytes;
                    },
                .pieces = pieces},
               {});
    return files;
}

inline testing::AssertionResult holds(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "no '" << part << "' in:\n" << text.substr(0, 4000);
}

/// The invented results, with copies of the first candidate ranked below the others.
inline Value with_more_systems(const std::vector<std::string>& names) {
    results::Results all = results::from_value(invented_results("n"));
    for (const std::string& name : names) {
        all.sets.emplace_back(all.sets[1]).name = name;
        all.comparisons.emplace_back(all.comparisons[0]).candidate = name;
        all.ranking.push_back({.rank = all.ranking.size() + 1, .candidate = name, .score = 0.5});
    }
    return to_value(all);
}

} // namespace rostrum::test::invented
