#include <results/study_wording.hpp>
#include <rostrum/csv.hpp>
#include <rostrum/report.hpp>
#include <support/json_text.hpp>

#include <set>

#include <fmt/format.h>

#include "content/selection.hpp"
#include "text/escape.hpp"

namespace rostrum::reports {
namespace {

using results::Findings;
using results::Results;

/// One CSV file. An interval takes two columns, and a list of numbers one for each.
class CsvFile {
public:
    explicit CsvFile(const std::vector<std::string>& columns) {
        for (const std::string& column : columns) add(column);
        text_.back() = '\n';
    }

    void add_row(const auto&... cells) {
        (add(cells), ...);
        text_.back() = '\n';
        has_rows_ = true;
    }

    void write(const ReportJob& job, const std::string& file) const {
        if (has_rows_) job.write(file, text_);
    }

private:
    void add(const std::string& words) { text_ += csv_field(encode(decode(text(words)))) + ','; }
    void add(const std::optional<std::string>& words) { add(words.value_or("")); }
    void add(bool flag) { text_ += flag ? "true," : "false,"; }
    void add(std::size_t count) { text_ += std::to_string(count) + ','; }
    void add(double number) { add(std::span(&number, 1)); }
    void add(Interval ends) { add(std::array{ends.low, ends.high}); }
    void add(std::span<const double> numbers) {
        append_numbers(text_, numbers, "");
        if (!numbers.empty()) text_ += ',';
    }

    std::string text_;
    bool has_rows_ = false;
};

/// Calls `visit(name, findings)` for the whole pieces, whose name is empty, and for each part.
void for_each_part(const Results& results, const auto& visit) {
    visit(std::string(), results);
    for (const results::Part& part : results.parts) visit(part.by + ' ' + part.name, part);
}

CsvFile ranking_file(const Results& results) {
    CsvFile file({"part", "rank", "candidate", "score", "score_interval_low", "score_interval_high",
                  "ceiling", "flagged", "valid_share"});
    for_each_part(results, [&](const std::string& part, const Findings& findings) {
        for (const results::Rank& rank : findings.ranking) {
            file.add_row(part, rank.rank, rank.candidate, rank.score, rank.score_interval,
                         rank.ceiling, rank.flagged, rank.valid_share);
        }
    });
    return file;
}

CsvFile aspects_file(const Results& results) {
    CsvFile file({"part", "candidate", "aspect", "score", "score_interval_low",
                  "score_interval_high", "ceiling"});
    for_each_part(results, [&](const std::string& part, const Findings& findings) {
        for (const Comparison& comparison : findings.comparisons) {
            if (!comparison.aspects) continue;
            for (const auto& [aspect, scored] : *comparison.aspects) {
                file.add_row(part, comparison.candidate, aspect, scored.score,
                             scored.score_interval, scored.ceiling);
            }
        }
    });
    return file;
}

CsvFile detection_file(const Results& results) {
    CsvFile file({"part", "candidate", "auc", "auc_interval_low", "auc_interval_high"});
    for_each_part(results, [&](const std::string& part, const Findings& findings) {
        for (const Comparison& comparison : findings.comparisons) {
            if (const auto& detection = comparison.detection)
                file.add_row(part, comparison.candidate, detection->auc, detection->auc_interval);
        }
    });
    return file;
}

CsvFile paired_file(const Results& results) {
    CsvFile file({"part", "candidate", "metric", "mean", "interval_low", "interval_high", "chance",
                  "target", "targets", "missing"});
    for_each_part(results, [&](const std::string& part, const Findings& findings) {
        for (const Comparison& comparison : findings.comparisons) {
            if (!comparison.paired || !comparison.pairing) continue;
            const results::Pairing& pairing = *comparison.pairing;
            const auto add = [&](const std::string& metric, const results::PairedFigure& figure) {
                file.add_row(part, comparison.candidate, metric, figure.mean, figure.interval,
                             figure.chance, figure.target, pairing.targets, pairing.missing);
            };
            add("paired_score", pairing.score);
            for (const auto& [metric, figure] : *comparison.paired) add(metric, figure);
        }
    });
    return file;
}

CsvFile pairs_file(const Results& results) {
    std::vector<std::string> columns{"candidate", "target"};
    if (!results.pair_metrics) return CsvFile(columns);
    for (const auto& metric : *results.pair_metrics) columns.push_back(metric.name);
    CsvFile file(columns);
    for (const Comparison& comparison : results.comparisons) {
        const auto& pairing = comparison.pairing;
        if (!pairing || !pairing->names || !pairing->values) continue;
        for (std::size_t target = 0; target < pairing->names->size(); ++target) {
            std::vector<double> row;
            for (const auto& [metric, values] : *pairing->values) row.push_back(values.at(target));
            file.add_row(comparison.candidate, (*pairing->names)[target], row);
        }
    }
    return file;
}

CsvFile verdicts_file(const Results& results) {
    CsvFile file({"part", "a", "b", "difference", "difference_interval_low",
                  "difference_interval_high", "p_value", "p_adjusted", "ahead"});
    for_each_part(results, [&](const std::string& part, const Findings& findings) {
        for (const results::Verdict& verdict : findings.verdicts) {
            file.add_row(part, verdict.a, verdict.b, verdict.difference,
                         verdict.difference_interval, verdict.p_value, verdict.p_adjusted,
                         verdict.ahead);
        }
    });
    return file;
}

CsvFile study_file(const Results& results) {
    CsvFile file({"system", "labels", "chosen", "seeds", "figure", "mean", "interval_low",
                  "interval_high", "sd", "copied_share", "flagged"});
    if (!results.study) return file;
    for (const auto* rows : {&results.study->systems, &results.study->checkpoints}) {
        for (const results::StudyRow& row : *rows) {
            const auto add = [&](const std::string& figure, const results::SeedMean& share) {
                file.add_row(row.system, results::wording::label_list(row.labels),
                             rows == &results.study->systems, row.seeds, figure, share.mean,
                             share.interval, share.sd, row.copied_share, row.flagged);
            };
            add("score", row.score);
            if (row.paired_score) add("paired_score", *row.paired_score);
            for (const auto& [metric, mean] : row.paired) add(metric, mean);
            for (const auto& [aspect, share] : row.aspects) add(aspect, share);
            for (const auto& [feature, share] : row.features) add(feature, share);
        }
    }
    return file;
}

CsvFile statistics_file(const Results& results) {
    CsvFile file({"part",
                  "reference",
                  "candidate",
                  "feature",
                  "score",
                  "oa",
                  "oa_interval_low",
                  "oa_interval_high",
                  "kld",
                  "candidate_oa",
                  "candidate_oa_interval_low",
                  "candidate_oa_interval_high",
                  "candidate_kld",
                  "intra_reference_mean",
                  "intra_candidate_mean",
                  "inter_mean",
                  "energy",
                  "p_value",
                  "p_adjusted",
                  "note"});
    for_each_part(results, [&](const std::string& part, const Findings& findings) {
        for (const Comparison& comparison : findings.comparisons) {
            for (const auto& [feature, its] : comparison.features) {
                file.add_row(part, comparison.reference, comparison.candidate, feature, its.score,
                             its.oa, its.oa_interval, its.kld, its.candidate_oa,
                             its.candidate_oa_interval, its.candidate_kld, its.intra_reference_mean,
                             its.intra_candidate_mean, its.inter_mean, its.energy, its.p_value,
                             its.p_adjusted, its.note);
            }
        }
    });
    return file;
}

CsvFile sets_file(const Results& results) {
    std::set<std::string> kinds;
    for (const Set& set : results.sets) {
        for (const auto& [kind, count] : set.faults) kinds.insert(kind);
    }
    std::vector<std::string> columns{"set", "role", "pieces", "valid_share"};
    columns.insert(columns.end(), kinds.begin(), kinds.end());
    CsvFile file(columns);
    for (const Set& set : results.sets) {
        std::vector<double> counts;
        counts.reserve(kinds.size());
        for (const std::string& kind : kinds)
            counts.push_back(static_cast<double>(set.faults.of(kind)));
        file.add_row(set.name, std::string(name_of(set.role)), set.pieces, set.valid_share, counts);
    }
    return file;
}

CsvFile means_file(const Results& results, const std::vector<Feature>& features) {
    CsvFile file({"part", "set", "feature", "entry", "mean", "sd", "defined", "undefined"});
    for_each_part(results, [&](const std::string& part, const Findings& findings) {
        for (const Set& set : findings.sets) {
            for (const Feature& feature : features) {
                const results::FeatureSummary& its = set.features.of(feature.key);
                for (std::size_t i = 0; i < feature.size; ++i) {
                    file.add_row(part, set.name, feature.name, feature.entry_name(i),
                                 its.mean.at(i), its.sd.at(i), its.defined, its.undefined);
                }
            }
        }
    });
    return file;
}

CsvFile pieces_file(const Results& results, const std::vector<Feature>& features) {
    std::vector<std::string> columns{"set", "piece"};
    for (const Feature& feature : features) {
        for (std::size_t i = 0; i < feature.size; ++i) {
            columns.push_back(feature.axes.empty()
                                  ? feature.name
                                  : fmt::format("{}[{}]", feature.name, feature.entry_name(i)));
        }
    }
    Sets measured(results.sets.begin(), results.sets.end());
    measured.insert(measured.end(), results.replicates.begin(), results.replicates.end());
    const bool has_scores =
        std::ranges::any_of(measured, [](const Set& set) { return set.scores.has_value(); });
    if (has_scores) columns.emplace_back("score");
    const std::vector<std::string> aspects = results.aspect_names();
    for (const std::string& aspect : aspects) columns.push_back("score[" + aspect + "]");
    CsvFile file(columns);
    std::vector<double> row;
    const auto add = [&](const std::vector<double>& values, std::size_t piece, std::size_t size) {
        for (std::size_t i = piece * size; i < (piece + 1) * size; ++i)
            row.push_back(i < values.size() ? values[i] : undefined);
    };
    for (const Set& set : measured) {
        if (!set.names || !set.values) continue;
        const std::vector<double> scores = set.scores.value_or(std::vector<double>());
        for (std::size_t piece = 0; piece < set.names->size(); ++piece) {
            row.clear();
            for (const Feature& feature : features)
                add(set.values->of(feature.key), piece, feature.size);
            if (has_scores) add(scores, piece, 1);
            for (const std::string& aspect : aspects) add(set.aspects.of(aspect), piece, 1);
            file.add_row(set.name, (*set.names)[piece], row);
        }
    }
    return file;
}

CsvFile copying_file(const Results& results) {
    CsvFile file({"candidate", "name", "copied_share", "notes", "bars_low", "bars_high", "source",
                  "source_bars_low", "source_bars_high", "semitones"});
    for (const Comparison& comparison : results.comparisons) {
        const auto audit = results::copy_audit(comparison);
        if (!audit) continue;
        for (const results::CopiedPiece& piece : audit->pieces) {
            file.add_row(comparison.candidate, piece.name, piece.copied_share, piece.notes,
                         piece.bars, piece.source, piece.source_bars, piece.semitones);
        }
    }
    return file;
}

CsvFile set_metrics_file(const Results& results) {
    CsvFile file({"candidate", "metric", "figure", "value"});
    for (const Comparison& comparison : results.comparisons) {
        for (const auto* records : {&comparison.set_metrics, &comparison.audits}) {
            for (const auto& [metric, record] : *records) {
                for (const auto& [name, figure] : members(record)) {
                    if (figure.is_number())
                        file.add_row(comparison.candidate, metric, std::string(name),
                                     figure.number());
                    if (!name.ends_with("_interval") || figure.size() != 2) continue;
                    const std::vector<double> ends = numbers(figure);
                    const std::string stem(name.substr(0, name.rfind('_')));
                    file.add_row(comparison.candidate, metric, stem + "_low", ends.front());
                    file.add_row(comparison.candidate, metric, stem + "_high", ends.back());
                }
            }
        }
    }
    return file;
}

} // namespace

struct CsvReport {
    static constexpr About about{.name = "csv_report",
                                 .version = 1,
                                 .summary = "The results as CSV tables, at full precision."};

    void write(const ReportJob& job) const {
        const Results results = results::from_value(job.results());
        const std::vector<Feature> features = features_of(results);
        ranking_file(results).write(job, "csv/ranking.csv");
        aspects_file(results).write(job, "csv/aspects.csv");
        detection_file(results).write(job, "csv/detection.csv");
        paired_file(results).write(job, "csv/paired.csv");
        pairs_file(results).write(job, "csv/pairs.csv");
        verdicts_file(results).write(job, "csv/verdicts.csv");
        study_file(results).write(job, "csv/study.csv");
        statistics_file(results).write(job, "csv/statistics.csv");
        sets_file(results).write(job, "csv/sets.csv");
        means_file(results, features).write(job, "csv/means.csv");
        pieces_file(results, features).write(job, "csv/pieces.csv");
        copying_file(results).write(job, "csv/copying.csv");
        set_metrics_file(results).write(job, "csv/set-metrics.csv");
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::CsvReport)
