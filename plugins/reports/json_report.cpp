#include <rostrum/report.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include <fmt/compile.h>

#include "text/escape.hpp"

namespace rostrum::reports {
namespace {

/// Nearly all of the file is the values of each piece: mostly zeros, and shares that recur. A
/// general JSON library would make a node of each, and take longer than the comparison itself.
class JsonWriter {
public:
    explicit JsonWriter(const ReportJob& job) : job_(&job) { text_.reserve(2 * part_size); }

    void write_file() {
        write(job_->results(), 0);
        job_->append(file_name, text_ += '\n');
    }

private:
    static constexpr const char* file_name = "results.json";
    /// The text goes to the host in parts that stay in the processor's cache.
    static constexpr std::size_t part_size = std::size_t{1} << 17U;

    /// A number and its digits, followed by a comma.
    struct Spelling {
        std::uint64_t bits = 0;
        std::array<char, 31> digits{'0', ','};
        std::uint8_t length = 2;
    };

    const Spelling& spell(double number) {
        const auto bits = std::bit_cast<std::uint64_t>(number);
        Spelling& spelling = recent_[(bits * 0x9e3779b97f4a7c15ULL) >> (64U - recent_bits)];
        if (spelling.bits != bits) {
            char* const begin = spelling.digits.data();
            const char* end = std::isfinite(number)
                                  ? fmt::format_to(begin, FMT_COMPILE("{},"), number)
                                  : std::copy_n("null,", 5, begin);
            spelling.bits = bits;
            spelling.length = static_cast<std::uint8_t>(end - begin);
        }
        return spelling;
    }

    /// Separated by commas, with the shortest digits that read back exactly.
    void write_numbers(std::span<const double> numbers) {
        constexpr std::size_t batch = 256;
        std::array<char, batch * sizeof(Spelling::digits)> buffer;
        for (std::size_t first = 0; first < numbers.size(); first += batch) {
            if (text_.size() >= part_size) {
                job_->append(file_name, text_);
                text_.clear();
            }
            char* end = buffer.data();
            for (const double number :
                 numbers.subspan(first, std::min(batch, numbers.size() - first))) {
                const Spelling& spelling = spell(number);
                std::memcpy(end, spelling.digits.data(), spelling.digits.size());
                end += spelling.length;
            }
            text_.append(buffer.data(), end);
        }
        if (!numbers.empty()) text_.pop_back();
    }

    void new_line(std::size_t depth) {
        text_ += '\n';
        text_.append(depth, ' ');
    }

    void write_branch(const Value& branch, std::size_t depth) {
        const auto& items = branch.items();
        const bool one_line = std::ranges::none_of(
            items, [](const Value& item) { return item.is_object() || item.size() > 2; });
        text_ += branch.is_object() ? '{' : '[';
        write_numbers(branch.packed());
        for (std::size_t i = 0; i < items.size(); ++i) {
            if (i > 0) text_ += one_line ? ", " : ",";
            if (!one_line) new_line(depth + 1);
            if (branch.is_object()) {
                append_json_string(text_, branch.keys()[i]);
                text_ += ": ";
            }
            write(items[i], depth + 1);
        }
        if (!one_line) new_line(depth);
        text_ += branch.is_object() ? '}' : ']';
    }

    void write(const Value& value, std::size_t depth) {
        switch (value.type()) {
        case Value::Type::null: text_ += "null"; break;
        case Value::Type::boolean: text_ += value.boolean() ? "true" : "false"; break;
        case Value::Type::integer: text_ += fmt::format_int(value.integer()).c_str(); break;
        case Value::Type::number: write_numbers(std::array{value.number()}); break;
        case Value::Type::text: append_json_string(text_, value.text()); break;
        default: write_branch(value, depth);
        }
    }

    const ReportJob* job_;
    static constexpr unsigned recent_bits = 12;
    std::vector<Spelling> recent_{std::size_t{1} << recent_bits};
    std::string text_;
};

} // namespace

struct JsonReport {
    static constexpr About about{
        .name = "json_report", .version = 1, .summary = "Every result in full, as JSON."};

    void write(const ReportJob& job) const { JsonWriter(job).write_file(); }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::JsonReport)
