#include "formats/abc/tune.hpp"

#include "formats/abc/lines.hpp"
#include "formats/abc/music.hpp"
#include "formats/limits.hpp"

#include <deque>

namespace rostrum::formats::abc {
namespace {

std::string_view read_word(Scanner& in) {
    in.skip_blanks();
    return in.take_while([](char c) { return !is_blank(c); });
}

void apply_midi_directive(Scanner& in, Style& style) {
    in.eat('=');
    const std::string_view command = read_word(in);
    in.skip_blanks();
    int value = in.signed_number();
    if (command == "program") {
        in.skip_blanks();
        value = in.number().value_or(value); // A channel may come first.
        style.program = std::clamp(value, 0, 127);
    } else if (command == "channel") {
        style.drums = value == 10;
    } else if (command == "transpose") {
        style.transposition.midi_semitones = value;
    }
}

void apply_directive(std::string_view text, Style& style) {
    Scanner in(text);
    if (in.eat("MIDI")) {
        in.skip_blanks();
        apply_midi_directive(in, style);
    } else if (in.eat("propagate-accidentals")) {
        const std::string_view reach = read_word(in);
        style.accidental_reach =
            reach == "octave" ? AccidentalReach::own_octave : AccidentalReach::all_octaves;
        if (reach == "not") style.accidental_reach = AccidentalReach::own_note;
    }
}

void apply_field(const Field& field, Style& style) {
    switch (field.name) {
    case 'K': read_key(field.value, style.key, style.transposition); break;
    case 'M': style.signature = read_metre(field.value); break;
    case 'L': style.unit_length = read_unit_length(field.value); break;
    case 'Q': style.tempo = read_tempo(field.value, style.unit()); break;
    case 'I': apply_directive(field.value, style); break;
    default: break;
    }
}

class TuneReader {
public:
    void read_line(std::string_view line) {
        const bool after_gap = std::exchange(after_gap_, line.empty() || line.starts_with("```"));
        if (ended_ || after_gap_) return;
        if (in_text_block_ || line.starts_with("%%begin")) {
            in_text_block_ = !line.starts_with("%%end");
        } else if (const auto field = as_field(line)) {
            read_field(*field);
        } else if (line.starts_with('%')) {
            after_gap_ = after_gap;
        } else if (is_music(line, after_gap)) {
            read_music_line(line);
        } else {
            ended_ = after_gap && has_music_;
        }
    }

    notation::Sheet finish() && {
        if (!in_body_) throw FormatError("the tune has no K: field");
        notation::Sheet sheet{.staves = {}, .form = std::move(form_), .faults = {}};
        for (Voice& voice : voices_) {
            sheet.staves.push_back(std::move(voice).finish());
        }
        // A form that names a section the tune lacks is a remark, such as "P:SOLO".
        if (sheet.form.find_first_not_of(sections_) != std::string::npos) sheet.form.clear();
        return sheet;
    }

private:
    /// An empty line ends a tune, but people also space their lines of music with them.
    [[nodiscard]] bool is_music(std::string_view line, bool after_gap) const {
        const bool has_barline = line.find('|') != std::string_view::npos;
        if (!in_body_ || (after_gap && has_music_)) {
            return (has_barline || line.starts_with("[K:")) && !has_prose(line);
        }
        return has_barline || !has_prose(line);
    }

    void read_music_line(std::string_view text) {
        for (Scanner line(text); !line.done();) {
            if (at_inline_field(line)) {
                line.take();
                const std::string_view field = line.take_through(']');
                read_field({.name = field.front(), .value = trimmed(field.substr(2))});
            } else if (in_body_) {
                has_music_ = true;
                read_music(line, voice());
            } else {
                throw FormatError("music comes before the K: field");
            }
        }
    }

    void read_field(const Field& field) {
        if (field.name == 'X') {
            ended_ = has_music_;
        } else if (field.name == 'V') {
            enter_voice(field.value);
        } else if (field.name == 'P') {
            read_section(field.value);
        } else if (current_ != nullptr && (in_body_ || field.name == 'I')) {
            apply_field(field, current_->style());
        } else {
            const bool ends_header = field.name == 'K' && !std::exchange(in_body_, true);
            const auto apply = [&](Style& style) {
                apply_field(field, style);
                style.unit_length = ends_header ? style.unit() : style.unit_length;
            };
            apply(shared_style_);
            for (Voice& each : voices_) {
                apply(each.style());
            }
            current_ = nullptr;
        }
    }

    void read_section(std::string_view value) {
        if (!in_body_) {
            form_ = read_form(value);
        } else if (!form_.empty() && !value.empty() && is_upper(value.front())) {
            section_ = value.front();
            if (sections_.find(section_) == std::string::npos) sections_ += section_;
            for (Voice& each : voices_) {
                each.set_section(section_);
            }
        }
    }

    void enter_voice(std::string_view value) {
        Scanner in(value);
        const std::string_view id = read_word(in);
        const auto known = std::ranges::find(voices_, id, &Voice::id);
        if (known == voices_.end()) {
            limits::voices.check(voices_.size() + 1);
            current_ = &voices_.emplace_back(id, shared_style_);
            current_->set_section(section_);
        } else {
            current_ = &*known;
        }
        read_voice_properties(in.rest(), current_->name(), current_->style().transposition);
    }

    /// Music before any "V:" in the body belongs to the first voice.
    Voice& voice() {
        if (current_ == nullptr) enter_voice(voices_.empty() ? "1" : voices_.front().id());
        return *current_;
    }

    Style shared_style_;
    std::deque<Voice> voices_;
    Voice* current_ = nullptr; ///< Null while fields hold for all voices.
    std::string form_;
    std::string sections_; ///< The letters met so far.
    char section_ = 0;
    bool in_body_ = false;
    bool has_music_ = false;
    bool in_text_block_ = false;
    bool after_gap_ = false;
    bool ended_ = false;
};

} // namespace

notation::Sheet read_tune(std::string_view text) {
    if (text.substr(0, 4).find('\0') != std::string_view::npos) {
        throw FormatError("the text is UTF-16; save it as UTF-8");
    }
    TuneReader reader;
    Lines lines(text);
    try {
        while (const auto line = lines.next()) reader.read_line(*line);
    } catch (const FormatError& error) {
        throw FormatError("line " + std::to_string(lines.number()) + ": " + error.what());
    }
    return std::move(reader).finish();
}

} // namespace rostrum::formats::abc
