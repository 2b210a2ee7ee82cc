#include <rostrum/csv.hpp>
#include <rostrum/report.hpp>

#include <cmath>

#include <fmt/format.h>

#include "content/results.hpp"
#include "text/escape.hpp"

namespace rostrum::reports {
namespace {

/// One CSV file. A field of the tree becomes a column, or two if it is an interval or a span of
/// bars.
class Sheet {
public:
    Sheet(const std::vector<std::string>& labels, std::vector<std::string> fields)
        : fields_(std::move(fields)) {
        for (const auto& label : labels) add_text(label);
        for (const auto& field : fields_) {
            if (is_pair(field)) add_text(field + "_low");
            add_text(is_pair(field) ? field + "_high" : field);
        }
        text_.back() = '\n';
    }

    /// The labels, then the record's fields, then any further numbers.
    void add_row(std::initializer_list<std::string_view> labels, const Value& record,
                 std::span<const double> numbers = {}) {
        for (const auto label : labels) add_text(label);
        for (const auto& field : fields_) add_field(field, record[field]);
        for (const double number : numbers) add_number(number);
        text_.back() = '\n';
        has_rows_ = true;
    }

    void write(const ReportJob& job, const std::string& file) const {
        if (has_rows_) job.write(file, text_);
    }

private:
    static bool is_pair(const std::string& field) {
        return field.ends_with("interval") || field.ends_with("bars");
    }

    void add_text(std::string_view text) { text_ += csv_field(encode(decode(text))) + ','; }

    void add_number(double number) {
        if (std::isfinite(number)) fmt::format_to(std::back_inserter(text_), "{}", number);
        text_ += ',';
    }

    void add_field(const std::string& field, const Value& value) {
        if (is_pair(field)) {
            add_number(interval(value).low);
            add_number(interval(value).high);
        } else if (value.is_number() || value.is_null()) {
            add_number(number(value));
        } else {
            add_text(setting_text(value));
        }
    }

    std::vector<std::string> fields_;
    std::string text_;
    bool has_rows_ = false;
};

/// Calls `visit(name, tree)` for the whole pieces, whose name is empty, and for each track or
/// family.
void for_each_part(const Results& results, const auto& visit) {
    visit(std::string(), results.tree);
    for (const Value& part : items(results.tree["parts"]))
        visit(text(part["by"]) + ' ' + text(part["name"]), part);
}

Sheet list_sheet(const Results& results, std::string_view list, std::vector<std::string> fields) {
    Sheet sheet({"part"}, std::move(fields));
    for_each_part(results, [&](const std::string& part, const Value& tree) {
        for (const Value& record : items(tree[list])) sheet.add_row({part}, record);
    });
    return sheet;
}

Sheet statistics_sheet(const Results& results) {
    Sheet sheet({"part", "reference", "candidate", "feature"},
                {"score", "oa", "oa_interval", "kld", "candidate_oa", "candidate_oa_interval",
                 "candidate_kld", "intra_reference_mean", "intra_candidate_mean", "inter_mean",
                 "energy", "p_value", "p_adjusted", "note"});
    for_each_part(results, [&](const std::string& part, const Value& tree) {
        for (const Value& comparison : items(tree["comparisons"])) {
            for (const auto& [feature, figures] : members(comparison["features"])) {
                sheet.add_row(
                    {part, text(comparison["reference"]), text(comparison["candidate"]), feature},
                    figures);
            }
        }
    });
    return sheet;
}

Sheet means_sheet(const Results& results) {
    Sheet sheet({"part", "set", "feature", "entry", "mean", "sd", "defined", "undefined"}, {});
    for_each_part(results, [&](const std::string& part, const Value& tree) {
        for (const Value& set : measured_sets(tree)) {
            for (const Feature& feature : results.features) {
                const Value& counts = set["features"][feature.key];
                const auto means = feature.figures(set, "mean");
                const auto deviations = feature.figures(set, "sd");
                for (std::size_t i = 0; i < feature.size; ++i) {
                    sheet.add_row({part, text(set["name"]), feature.name, feature.entry_name(i)},
                                  {},
                                  std::array{means[i], deviations[i], number(counts["defined"]),
                                             number(counts["undefined"])});
                }
            }
        }
    });
    return sheet;
}

Sheet pieces_sheet(const Results& results) {
    std::vector<std::string> columns{"set", "piece"};
    for (const Feature& feature : results.features) {
        for (std::size_t i = 0; i < feature.size; ++i) {
            columns.push_back(feature.axes.empty()
                                  ? feature.name
                                  : fmt::format("{}[{}]", feature.name, feature.entry_name(i)));
        }
    }
    const std::size_t width = columns.size() - 2;
    Sheet sheet(columns, {});
    for (const Value& set : results.sets) {
        const auto names = items(set["names"]);
        std::vector<double> rows(names.size() * width, undefined);
        for (std::size_t column = 0; const Feature& feature : results.features) {
            const auto values = numbers(set["values"][feature.key]);
            for (std::size_t i = 0; i < std::min(values.size(), names.size() * feature.size); ++i) {
                rows[(i / feature.size * width) + column + (i % feature.size)] = values[i];
            }
            column += feature.size;
        }
        for (std::size_t piece = 0; piece < names.size(); ++piece) {
            sheet.add_row({text(set["name"]), text(names[piece])}, {},
                          std::span(rows).subspan(piece * width, width));
        }
    }
    return sheet;
}

Sheet copying_sheet(const Results& results) {
    Sheet sheet({"candidate"},
                {"name", "copied_share", "notes", "bars", "source", "source_bars", "semitones"});
    for (const Value& comparison : results.comparisons) {
        for (const Value& piece : items(comparison["copying"]["pieces"]))
            sheet.add_row({text(comparison["candidate"])}, piece);
    }
    return sheet;
}

Sheet set_metrics_sheet(const Results& results) {
    Sheet sheet({"candidate", "metric", "figure", "value"}, {});
    for (const Value& comparison : results.comparisons) {
        auto metrics = members(comparison["set_metrics"]);
        metrics.emplace_back("copying", comparison["copying"]);
        for (const auto& [metric, figures] : metrics) {
            for (const auto& [name, figure] : members(figures)) {
                if (figure.is_number())
                    sheet.add_row({text(comparison["candidate"]), metric, name}, {},
                                  std::array{figure.number()});
            }
        }
    }
    return sheet;
}

} // namespace

struct CsvReport {
    static constexpr About about{.name = "csv_report",
                                 .version = 1,
                                 .summary = "The results as CSV tables, at full precision."};

    void write(const ReportJob& job) const {
        const Results results(job.results());
        list_sheet(results, "ranking",
                   {"rank", "candidate", "score", "score_interval", "ceiling", "flagged"})
            .write(job, "csv/ranking.csv");
        list_sheet(
            results, "verdicts",
            {"a", "b", "difference", "difference_interval", "p_value", "p_adjusted", "ahead"})
            .write(job, "csv/verdicts.csv");
        statistics_sheet(results).write(job, "csv/statistics.csv");
        means_sheet(results).write(job, "csv/means.csv");
        pieces_sheet(results).write(job, "csv/pieces.csv");
        copying_sheet(results).write(job, "csv/copying.csv");
        set_metrics_sheet(results).write(job, "csv/set-metrics.csv");
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::CsvReport)
