#include "formats/abc/lines.hpp"
#include "formats/formats.hpp"
#include "formats/scanner.hpp"

#include <unordered_map>

namespace rostrum::formats::abc {
namespace {

struct TuneStart {
    std::size_t offset = 0;
    std::size_t line = 1;
    int number = 0;
};

/// A tune starts at "X:". Where that is left out, one starts at the top of the file, and at each
/// title after music and a gap.
std::vector<TuneStart> find_tunes(std::string_view text) {
    std::vector<TuneStart> starts{{.number = 1}};
    bool numbered = false;
    bool after_key = false;
    bool after_music = false;
    bool after_gap = false;
    std::size_t offset = 0;
    for (Lines lines(text); const auto line = lines.next();
         offset = text.size() - lines.rest().size()) {
        const Field field = as_field(*line).value_or(Field{});
        if (field.name == 'X' || (field.name == 'T' && !numbered && after_music && after_gap)) {
            // What stands above the first tune without being music is the file's header.
            if (!numbered && !after_music && starts.size() == 1) starts.clear();
            const int next = static_cast<int>(starts.size()) + 1;
            numbered = field.name == 'X';
            starts.push_back({offset, lines.number(),
                              numbered ? Scanner(field.value).number().value_or(next) : next});
            limits::tunes.check(starts.size());
            after_key = after_music = false;
        }
        after_key = after_key || field.name == 'K';
        after_music = after_music ||
                      (after_key && field.name == 0 && line->find('|') != std::string_view::npos);
        after_gap = line->empty();
    }
    return starts;
}

/// What the lines above the first tune set for all. Every tune gets a copy, so a long preface or
/// page layout is left behind.
std::string playback_fields(std::string_view header) {
    std::string fields;
    for (Lines lines(header); const auto line = lines.next();) {
        const Field field = as_field(*line).value_or(Field{});
        const bool plays = field.value.starts_with("MIDI") || field.value.starts_with("propagate");
        if (field.name == 'L' || field.name == 'M' || (field.name == 'I' && plays)) {
            fields.append(line_number_comment)
                .append(std::to_string(lines.number()))
                .append("\n")
                .append(*line)
                .append("\n");
            limits::file_header_bytes.check(fields.size());
        }
    }
    return fields;
}

} // namespace
} // namespace rostrum::formats::abc

namespace rostrum::formats {

void split_abc(std::string_view text,
               const std::function<void(std::string label, std::string tune)>& take) {
    const std::vector<abc::TuneStart> starts = abc::find_tunes(text);
    const std::string header = abc::playback_fields(text.substr(0, starts.front().offset));
    std::unordered_map<int, int> uses;
    for (std::size_t index = 0; index < starts.size(); ++index) {
        const auto& [offset, line, number] = starts[index];
        const std::size_t end = index + 1 < starts.size() ? starts[index + 1].offset : text.size();
        std::string label = std::to_string(number);
        if (const int use = ++uses[number]; use > 1) label += "." + std::to_string(use);
        std::string tune = header;
        if (offset > 0)
            tune.append(abc::line_number_comment).append(std::to_string(line)).append("\n");
        take(std::move(label), std::move(tune.append(text.substr(offset, end - offset))));
    }
}

} // namespace rostrum::formats
