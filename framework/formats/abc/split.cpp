#include "formats/abc/lines.hpp"
#include "formats/abc/prose.hpp"
#include "formats/formats.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <iterator>
#include <unordered_map>
#include <utility>

namespace rostrum::formats::abc {
namespace {

struct TuneStart {
    std::size_t offset = 0;
    std::size_t line = 1;
    int number = 0;
};

/// A language model may explain a field, as in "M:3/4 is the metre of a waltz".
bool explains_field(std::string_view value) {
    return std::ranges::count(value, ' ') > 2 && has_prose(value);
}

/// Finds where tunes start: at each "X:", and where that is left out, at the top of the file and at
/// each further header that music follows.
class TuneFinder {
public:
    explicit TuneFinder(std::string_view text) : text_(text), lines_(text) {}

    std::vector<TuneStart> find() && {
        while (const auto line = lines_.next()) {
            const Field field = as_field(*line).value_or(Field{});
            if (field.name == 'X' && !has_prose(field.value)) {
                start_numbered(*line, field.value);
            } else if (field.name != 0 || line->starts_with('%')) {
                add_to_header(*line, field.name);
            } else if (line->empty()) {
                after_gap_ = true;
            } else {
                read_text(*line);
            }
        }
        return std::move(starts_);
    }

private:
    /// Fields that follow one another.
    struct Header {
        TuneStart start;
        bool is_set_apart = false;
        bool has_key = false;
        bool has_title = false;
        bool has_rhythm = false;
        bool is_inline = false;
    };

    [[nodiscard]] TuneStart start_at(std::string_view line) const {
        return {.offset = static_cast<std::size_t>(line.data() - text_.data()),
                .line = lines_.number(),
                .number = static_cast<int>(starts_.size()) + 1};
    }

    void add(const TuneStart& start) {
        starts_.push_back(start);
        limits::tunes.check(starts_.size());
    }

    void start_numbered(std::string_view line, std::string_view number) {
        // What stands above the first tune without being music is the file's header.
        if (!is_numbered_ && !has_music_ && starts_.size() == 1) starts_.clear();
        TuneStart start = start_at(line);
        start.number = Scanner(number).number().value_or(start.number);
        add(start);
        is_numbered_ = true;
        has_music_ = after_gap_ = false;
        header_.reset();
    }

    void add_to_header(std::string_view line, char name) {
        const bool is_set_apart = std::exchange(after_gap_, false) || lines_.opened_run_on();
        const bool may_open = name != 'V' && name != 'P' && name != 'w';
        if (lines_.is_within_run_on() || (!may_open && !(header_ && header_->has_key)))
            goes_on_ = true;
        if (!header_ ||
            (!header_->is_set_apart && !header_->has_title && (is_set_apart || name == 'T'))) {
            header_ = Header{.start = start_at(line), .is_set_apart = is_set_apart && may_open};
        }
        header_->has_key = header_->has_key || name == 'K';
        header_->has_title = header_->has_title || name == 'T';
        header_->has_rhythm = header_->has_rhythm || name == 'M' || name == 'L';
    }

    void read_text(std::string_view line) {
        // Some models write the header as inline fields.
        for (Scanner in(line); at_inline_field(in) && in.peek(1) != 'V'; in.skip_blanks()) {
            const bool opens_header = !header_;
            add_to_header(line, in.peek(1));
            if (opens_header) header_->is_inline = true;
            in.take_through(']');
            if (in.done()) return;
        }
        const std::size_t barline = line.find('|');
        if (barline != std::string_view::npos && header_ && header_->has_key) {
            if (has_music_ && starts_tune(*header_)) add(header_->start);
            if (!has_music_) first_header_ = *header_;
            has_music_ = true;
        }
        goes_on_ = line.ends_with("||") || line.ends_with('\\');
        after_gap_ =
            barline == std::string_view::npos && (line.starts_with("```") || has_prose(line));
        // A line of music with no barline may stand between a header and the first bar.
        if (has_music_) header_.reset();
    }

    /// A change of key or metre within a tune has no title, and no gap above it. A model's book may
    /// have neither, and then each header looks like the first.
    [[nodiscard]] bool starts_tune(const Header& header) const {
        if (is_numbered_) return header.has_title && header.is_set_apart;
        if (header.has_title) return true;
        const Header& first = first_header_;
        if (header.is_set_apart) return header.has_rhythm || !(first.has_title || first.has_rhythm);
        return !goes_on_ && header.has_rhythm && first.has_rhythm && !first.has_title &&
               header.is_inline == first.is_inline;
    }

    std::string_view text_;
    Lines lines_;
    std::vector<TuneStart> starts_{{.number = 1}};
    std::optional<Header> header_;
    Header first_header_;
    bool is_numbered_ = false;
    bool has_music_ = false;
    bool goes_on_ = false; ///< The fields at hand are those of a further section or voice.
    bool after_gap_ = false;
};

/// What the lines above the first tune set for all. Every tune gets a copy, so a long preface or
/// page layout is left behind.
std::string playback_fields(std::string_view header) {
    std::string fields;
    for (Lines lines(header); const auto line = lines.next();) {
        const Field field = as_field(*line).value_or(Field{});
        const bool plays = field.value.starts_with("MIDI") ||
                           field.value.starts_with("propagate") ||
                           field.value.starts_with("percmap");
        const bool is_rhythm =
            (field.name == 'L' || field.name == 'M') && !explains_field(field.value);
        if (is_rhythm || field.name == 'U' || (field.name == 'I' && plays)) {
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
    // Text that is copied from a web page has no-break spaces for its blanks.
    std::string with_blanks;
    if (text.find("\u00A0") != std::string_view::npos) {
        boost::algorithm::replace_all_copy(std::back_inserter(with_blanks), text, "\u00A0", " ");
        text = with_blanks;
    }
    const std::vector<abc::TuneStart> starts = abc::TuneFinder(text).find();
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
