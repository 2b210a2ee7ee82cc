#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/table.hpp"

#include <rostrum/csv.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

namespace rostrum::cli {
namespace {

/// Turns rows into lines, one at a time, so that a million pieces need no memory.
class RowFormat {
public:
    RowFormat(std::vector<MeasuredMetric> features, Format format)
        : features_(std::move(features)), format_(format) {}

    std::string header() const {
        if (format_ == Format::json) return "{\"pieces\": [";
        std::string line =
            format_ == Format::csv ? "name" : fmt::format("{:<{}}", "name", name_width);
        for (const MeasuredMetric& feature : features_) {
            if (format_ == Format::table) {
                line += fmt::format("  {:<{}}", printable(feature.label), width_of(feature));
                continue;
            }
            for (std::size_t cell = 0; cell < feature.size; ++cell)
                line += "," + csv_field(printable(feature.label + cell_label(feature, cell, ":")));
        }
        return line;
    }

    std::string line(const PieceRow& row) const {
        std::string text;
        if (format_ == Format::json) return json(row);
        if (format_ == Format::csv) {
            append_numbers(text = csv_field(printable(row.name)) + ",", row.values, "");
            return text;
        }
        text = fmt::format("{:<{}}", printable(row.name), name_width);
        for (const MeasuredMetric& feature : features_)
            text +=
                fmt::format("  {:<{}}", brief(feature, values_of(feature, row)), width_of(feature));
        return text.erase(text.find_last_not_of(' ') + 1);
    }

private:
    static constexpr int name_width = 24;

    static std::span<const double> values_of(const MeasuredMetric& feature, const PieceRow& row) {
        return std::span(row.values).subspan(feature.offset, feature.size);
    }

    static std::size_t width_of(const MeasuredMetric& feature) {
        return std::max<std::size_t>(feature.label.size(), 9);
    }

    static std::string cell_label(const MeasuredMetric& feature, std::size_t cell,
                                  const std::string& prefix) {
        const auto& columns = feature.columns;
        if (columns.empty()) return "";
        return prefix + (feature.rows.empty() ? "" : feature.rows[cell / columns.size()] + ">") +
               columns[cell % columns.size()];
    }

    /// A table has no room for an array, so it shows the largest cell.
    static std::string brief(const MeasuredMetric& feature, std::span<const double> numbers) {
        const auto largest = std::ranges::max_element(numbers);
        if (numbers.size() == 1 || std::isnan(*largest)) return shown(*largest);
        return cell_label(feature, largest - numbers.begin(), "max ") + " " + shown(*largest);
    }

    static void append_value(std::string& text, const MeasuredMetric& feature,
                             std::span<const double> numbers) {
        const bool is_array = !feature.columns.empty() && !std::isnan(numbers[0]);
        if (is_array) text += '[';
        append_numbers(text, is_array ? numbers : numbers.first(1));
        if (is_array) text += ']';
    }

    std::string json(const PieceRow& row) const {
        std::string text = "{\"name\": " + to_json(row.name) + ", \"features\": {";
        std::string units;
        for (std::size_t index = 0; index < features_.size(); ++index) {
            const MeasuredMetric& feature = features_[index];
            const std::string& key = keys_[index];
            append_value(text += key, feature, values_of(feature, row));
            if (row.units.empty()) continue;
            units += key + "[";
            for (std::size_t at = 0; at < row.units[index].size(); at += feature.size) {
                append_value(units += at > 0 ? "," : "", feature,
                             std::span(row.units[index]).subspan(at, feature.size));
            }
            units += "]";
        }
        return text + (row.units.empty() ? "}}" : "}, \"units\": {" + units + "}}");
    }

    std::vector<MeasuredMetric> features_;
    Format format_;
    std::vector<std::string> keys_ = [this] {
        std::vector<std::string> keys;
        keys.reserve(features_.size());
        for (const MeasuredMetric& feature : features_)
            keys.push_back((keys.empty() ? "" : ", ") + to_json(feature.label) + ": ");
        return keys;
    }();
};

int print_features(const Call& call) {
    const bool is_json = call.format == Format::json;
    if (call.has("--units") && !is_json) throw UsageError("--units needs --format json");
    std::optional<RowFormat> format;
    std::string before_row;
    const RowSink printer{
        .begin =
            [&](const std::vector<MeasuredMetric>& metrics) {
                before_row = format.emplace(metrics, call.format).header() + "\n";
            },
        .format = [&](const PieceRow& row) { return format->line(row); },
        .row =
            [&](PieceRow&& row) {
                fmt::print("{}{}", std::exchange(before_row, is_json ? ",\n" : "\n"), row.text);
            }};
    const MeasureRequest request{call.sets("PATH"), call.params(MeasureRequest::parameters()),
                                 call.has("--units")};
    Value skipped = Value::list();
    for (const auto& [name, reason] : call.engine().measure(request, printer))
        skipped.push_back(Value::object({{"name", name}, {"reason", reason}}));
    fmt::println("{}", is_json ? "],\n\"skipped\": " + to_json(skipped) + "}" : "");
    return 0;
}

} // namespace

Commands feature_commands() {
    std::vector<Option> options = options_for(MeasureRequest::parameters());
    options.push_back(
        {"--units", "Also give the value of each bar, track or pair of tracks.", Option::flag});
    options.push_back({"PATH", "Files, folders, quoted globs or archives.", Option::many, true});
    return {{"features", "Print the metrics of each piece.", options, print_features}};
}

} // namespace rostrum::cli
