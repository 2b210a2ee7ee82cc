#include "formats/abc/tune.hpp"

#include "formats/abc/ensemble.hpp"
#include "formats/abc/lines.hpp"
#include "formats/abc/music.hpp"
#include "formats/limits.hpp"
#include "formats/text.hpp"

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
    if (command == "drummap") return map_drum(in, style);
    in.skip_blanks();
    int value = in.signed_number();
    if (command == "program") {
        in.skip_blanks();
        value = in.number().value_or(value); // A channel may come first.
        style.program = std::clamp(value, 0, 127);
    } else if (command == "channel") {
        style.is_on_drum_channel = value == 10;
    } else if (command == "transpose") {
        style.midi_transposition = value;
    }
}

void apply_directive(std::string_view text, Style& style) {
    Scanner in(text);
    if (in.eat("MIDI")) {
        in.skip_blanks();
        apply_midi_directive(in, style);
    } else if (in.eat("percmap")) {
        map_drum(in, style);
    } else if (in.eat("propagate-accidentals")) {
        const std::string_view reach = read_word(in);
        style.accidental_reach =
            reach == "octave" ? AccidentalReach::own_octave : AccidentalReach::all_octaves;
        if (reach == "not") style.accidental_reach = AccidentalReach::own_note;
    }
}

/// Whether a line such as "Verse 2:" names the part of a song that follows.
bool is_section_heading(std::string_view line) {
    constexpr std::size_t longest_heading = 24;
    constexpr std::array words{"verse", "chorus", "refrain", "bridge", "intro",
                               "outro", "coda",   "part",    "section"};
    return line.size() <= longest_heading && std::ranges::any_of(words, [&](std::string_view word) {
               return !std::ranges::search(line, word, {}, to_lower).empty();
           });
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
        } else {
            after_prose_ = !read_text(without_closing_remark(line), after_gap && has_music_);
            ended_ = after_prose_ && after_gap && has_music_ && !is_section_heading(line);
        }
    }

    notation::WrittenScore finish() && {
        if (!in_body_) throw FormatError("the tune has no K: field");
        notation::WrittenScore written;
        // A form that names a section the tune lacks is a remark, such as "P:SOLO".
        if (form_.find_first_not_of(sections_) == std::string::npos) written.form = form_;
        std::vector<std::string_view> ids;
        for (Voice& voice : voices_) {
            ids.push_back(voice.id());
            written.parts.push_back(std::move(voice).finish());
        }
        join_voices(layout_, ids, written.parts);
        written.faults = arrange_bars(written.parts, tune_);
        written.faults.add(tune_.faults);
        if (bars_to_come_ > 0) written.faults.add(Fault::truncated);
        return written;
    }

private:
    static constexpr std::size_t npos = std::string_view::npos;

    /// Reads the music of a line that is no field, and gives false if it is prose. An empty line
    /// ends a tune, but people also space their lines of music with them.
    bool read_text(std::string_view line, bool after_gap) {
        const std::size_t barline = line.find('|');
        std::size_t word = find_word(line, tune_.defined_letters);
        if (barline == npos) {
            const bool is_music = in_body_ && !after_gap && !after_prose_;
            if (word != npos || !(is_music || at_inline_field(Scanner(line)))) return false;
        } else if (word < barline) {
            // A label may stand before music, as in "Verse 1: CDEF|".
            const std::size_t colon = line.find(": ", word);
            if (colon < barline && line.substr(0, colon).find("hord") != npos)
                return false; // It lists chords.
            if (colon < barline && in_body_ &&
                !has_prose(line.substr(colon), tune_.defined_letters)) {
                line.remove_prefix(colon + 1);
                word = npos;
            } else if (!in_body_ || after_gap || after_prose_ || !is_mostly_music(line)) {
                return false;
            }
        } else if ((!in_body_ || after_gap || after_prose_) && word < line.rfind('|')) {
            return false;
        }
        if (current_ != nullptr) current_->break_line(line);
        read_around_words(line, word);
        return true;
    }

    /// Whether a line that starts with a word is garbled music, and no sentence about barlines.
    [[nodiscard]] bool is_mostly_music(std::string_view line) const {
        std::ptrdiff_t balance = 0;
        for (Scanner in(line); !in.done();) {
            const std::string_view bar = in.take_through('|');
            if (has_prose(bar, tune_.defined_letters)) {
                --balance;
            } else if (std::ranges::any_of(bar, is_note_letter)) {
                ++balance;
            }
        }
        return balance >= 0;
    }

    /// Words after the last barline are a remark. Words within the music are a fault.
    void read_around_words(std::string_view line, std::size_t word) {
        for (; word != npos; word = find_word(line, tune_.defined_letters)) {
            const std::string_view music = music_before_word(line.substr(0, word));
            read_music_line(music);
            const std::size_t barline = line.find('|', word);
            if (barline == npos || music.ends_with("|]")) return;
            tune_.faults.add(Fault::garbled);
            line.remove_prefix(line[barline - 1] == ':' ? barline - 1 : barline);
        }
        read_music_line(line);
    }

    void read_music_line(std::string_view text) {
        if (text.starts_with("[r:") || text.starts_with("[V:")) align_system(text);
        for (Scanner line(text); !line.done();) {
            if (at_inline_field(line)) {
                line.take();
                const std::string_view field = line.take_while([](char c) { return c != ']'; });
                if (line.eat(']')) {
                    read_field({.name = field.front(), .value = trimmed(field.substr(2))});
                } else {
                    tune_.faults.add(Fault::unclosed);
                }
                line.skip_blanks();
            } else if (in_body_) {
                has_music_ = true;
                read_music(line, voice());
            } else {
                throw FormatError("music comes before the K: field");
            }
        }
    }

    /// Some models give each line one bar of all voices, and leave out the voices that rest. They
    /// may count the bars that are done and to come, as in "[r:3/12]".
    void align_system(std::string_view line) {
        Scanner in(line.substr(3));
        bool is_new_system = false;
        if (line[1] == 'r') {
            is_new_system = in.number() && in.eat('/');
            bars_to_come_ = is_new_system ? in.number().value_or(0) : 0;
        } else if (tune_.is_interleaved || line.find("[V:", 3) != npos) {
            Scanner value(in.take_through(']'));
            const auto first = std::ranges::find(voices_, read_word(value), &Voice::id);
            is_new_system = std::any_of(first, voices_.end(),
                                        [&](const Voice& voice) { return &voice == current_; });
        }
        if (!is_new_system) return;
        tune_.is_interleaved = tune_.is_converted = true;
        const auto most = std::ranges::max_element(voices_, {}, &Voice::bar_count);
        system_start_ = most == voices_.end() ? 0 : most->bar_count();
    }

    void read_field(const Field& field) {
        after_prose_ = false;
        switch (field.name) {
        case 'X': ended_ = has_music_; return;
        case 'V': return enter_voice(field.value);
        case 'P': return read_section(field.value);
        case 'U': return define_symbol(field.value, tune_);
        case 'I': read_layout(field.value); break;
        case 'K':
            if (!in_body_) return end_header(field.value);
            break;
        case 'Q':
            // It may count unit notes, and the header may give their length later.
            if (!in_body_ && read_tempo(field.value, notation::quarter_note))
                header_tempo_ = field.value;
            if (!in_body_) return;
            break;
        case 'L':
        case 'M': break;
        default: return;
        }
        if (current_ != nullptr && (in_body_ || field.name == 'I')) {
            return apply_field(field, current_->style());
        }
        apply_field(field, shared_style_);
        for (Voice& each : voices_) apply_field(field, each.style());
        current_ = nullptr;
    }

    void apply_field(const Field& field, Style& style) {
        if (field.name == 'K') {
            if (!read_key(field.value, style.key, style.clef)) tune_.faults.add(Fault::garbled);
            style.has_new_key = true;
        } else if (field.name == 'M') {
            style.metre = read_metre(field.value);
            style.has_new_metre = true;
        } else if (field.name == 'L') {
            style.unit_length = read_unit_length(field.value);
        } else if (field.name == 'I') {
            apply_directive(field.value, style);
        } else if (const auto tempo = read_tempo(field.value, style.unit())) {
            style.tempo = tempo;
        }
    }

    void end_header(std::string_view key) {
        if (!read_key(key, shared_style_.key, shared_style_.clef)) {
            throw FormatError("K: " + excerpt(key) + " is not a key such as G, F#m or Ddor");
        }
        shared_style_.unit_length = shared_style_.unit();
        shared_style_.tempo = read_tempo(header_tempo_, shared_style_.unit_length);
        for (Voice& each : voices_) {
            Style& style = each.style();
            style.key = shared_style_.key;
            style.clef.inherit(shared_style_.clef);
            style.unit_length = shared_style_.unit_length;
            style.tempo = shared_style_.tempo;
        }
        in_body_ = true;
        current_ = nullptr;
    }

    void read_layout(std::string_view directive) {
        Scanner in(directive);
        const std::string_view name = in.take_while(is_letter);
        const bool groups_voices = name == "score" || name == "staves";
        if (groups_voices) layout_ = in.take_through('%');
        if (groups_voices || (name == "linebreak" && trimmed(in.rest()) == "$"))
            tune_.is_converted = true;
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
            current_ = &voices_.emplace_back(id, shared_style_, tune_);
            current_->set_section(section_);
        } else {
            current_ = &*known;
        }
        if (read_voice_properties(in.rest(), current_->name(), current_->style().clef)) {
            tune_.is_converted = true;
        }
        current_->skip_to_bar(system_start_);
    }

    /// Music before any "V:" in the body belongs to the first voice.
    Voice& voice() {
        if (current_ == nullptr) enter_voice(voices_.empty() ? "1" : voices_.front().id());
        return *current_;
    }

    TuneState tune_;
    Style shared_style_;
    std::deque<Voice> voices_;
    Voice* current_ = nullptr; ///< It is null while fields hold for all voices.
    std::string_view header_tempo_;
    std::string_view layout_;
    std::size_t system_start_ = 0; ///< The bar at which the voices of an interleaved line begin.
    int bars_to_come_ = 0;
    std::string form_;
    std::string sections_; ///< The letters met so far.
    char section_ = 0;
    bool in_body_ = false;
    bool has_music_ = false;
    bool in_text_block_ = false;
    bool after_gap_ = false;
    bool after_prose_ = false;
    bool ended_ = false;
};

} // namespace

notation::WrittenScore read_tune(std::string_view text) {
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
