// Results are mostly the values of each piece: zeros, and shares that recur. A general JSON library
// would make a node of each, and take longer than the comparison itself.
#include <support/json_text.hpp>

#include <boost/nowide/utf/utf.hpp>
#include <fmt/compile.h>

#include <array>
#include <bit>
#include <cstring>

namespace rostrum {
namespace {

/// A number and its digits, followed by a comma.
struct Spelling {
    std::uint64_t bits = 0;
    std::array<char, 31> digits{'0', ','};
    std::uint8_t length = 2;
};

constexpr unsigned spelling_table_bits = 12;

/// Finds a finite number in the table of recent ones, or puts it there.
const Spelling& spell(double number, std::span<Spelling> recent) {
    const auto bits = std::bit_cast<std::uint64_t>(number);
    Spelling& spelling = recent[(bits * 0x9e3779b97f4a7c15ULL) >> (64U - spelling_table_bits)];
    if (spelling.bits != bits) {
        char* const begin = spelling.digits.data();
        spelling.bits = bits;
        spelling.length =
            static_cast<std::uint8_t>(fmt::format_to(begin, FMT_COMPILE("{},"), number) - begin);
    }
    return spelling;
}

/// Bytes that are not UTF-8 become U+FFFD. Control characters are escaped, also those that JSON
/// allows, since a terminal obeys them.
void append_string(std::string& out, std::string_view text) {
    namespace utf = boost::nowide::utf;
    const auto is_plain = [](unsigned char byte) {
        return byte >= 0x20 && byte < 0x7F && byte != '"' && byte != '\\';
    };
    out += '"';
    for (auto at = text.begin(); at != text.end();) {
        const auto start = std::find_if_not(at, text.end(), is_plain);
        out.append(at, start);
        at = start;
        if (at == text.end()) break;
        const utf::code_point letter = utf::utf_traits<char>::decode(at, text.end());
        if (letter == utf::illegal || letter == utf::incomplete) {
            out += "\uFFFD";
            at = start + 1;
        } else if (letter == '"' || letter == '\\' || letter == '\n') {
            out += {'\\', letter == '\n' ? 'n' : static_cast<char>(letter)};
        } else if (letter < 0xA0) {
            out += fmt::format("\\u{:04x}", letter);
        } else {
            out.append(start, at);
        }
    }
    out += '"';
}

/// Parts of this size stay in the processor's cache.
constexpr std::size_t json_part_size = std::size_t{1} << 17U;

struct JsonWriter {
    std::string& text;
    /// The spaces for each level, or negative for one line without spaces.
    int indent = -1;
    const std::function<void(std::string_view)>* take_part = nullptr;

    void write(const Value& value, std::size_t depth = 0) {
        switch (value.type()) {
        case Value::Type::null: text += "null"; break;
        case Value::Type::boolean: text += value.boolean() ? "true" : "false"; break;
        case Value::Type::integer: text += fmt::format_int(value.integer()).c_str(); break;
        case Value::Type::number: write_real(value.number()); break;
        case Value::Type::text: append_string(text, value.text()); break;
        case Value::Type::numbers: write_packed(value.packed()); break;
        default: write_branch(value, depth);
        }
    }

    /// A whole number keeps its point, so that it reads back as the same type.
    void write_real(double number) {
        const std::size_t start = text.size();
        append_numbers(text, std::array{number});
        if (text.find_first_of(".e", start) == std::string::npos) text += ".0";
    }

    void write_packed(std::span<const double> numbers) {
        constexpr std::size_t batch = 4096;
        text += '[';
        for (std::size_t first = 0; first < numbers.size(); first += batch) {
            if (first > 0) text += ',';
            hand_over_if_full();
            append_numbers(text, numbers.subspan(first, std::min(batch, numbers.size() - first)));
        }
        text += ']';
    }

    void write_branch(const Value& branch, std::size_t depth) {
        const auto& items = branch.items();
        const bool one_line =
            indent < 0 ||
            std::ranges::none_of(
                items, [](const Value& item) { return item.is_object() || item.size() > 2; });
        text += branch.is_object() ? '{' : '[';
        for (std::size_t i = 0; i < items.size(); ++i) {
            hand_over_if_full();
            if (i > 0) text += one_line && indent >= 0 ? ", " : ",";
            if (!one_line) new_line(depth + 1);
            if (branch.is_object()) {
                append_string(text, branch.keys()[i]);
                text += indent < 0 ? ":" : ": ";
            }
            write(items[i], depth + 1);
        }
        if (!one_line) new_line(depth);
        text += branch.is_object() ? '}' : ']';
    }

    void new_line(std::size_t depth) {
        text += '\n';
        text.append(depth * static_cast<std::size_t>(indent), ' ');
    }

    void hand_over_if_full() {
        if (!take_part || text.size() < json_part_size) return;
        (*take_part)(text);
        text.clear();
    }
};

} // namespace

void append_numbers(std::string& text, std::span<const double> numbers,
                    std::string_view undefined) {
    thread_local std::vector<Spelling> table(std::size_t{1} << spelling_table_bits);
    const std::span<Spelling> recent = table;
    Spelling gap{.length = static_cast<std::uint8_t>(undefined.size() + 1)};
    gap.digits.at(undefined.size()) = ',';
    undefined.copy(gap.digits.data(), undefined.size());

    constexpr std::size_t batch = 256;
    std::array<char, batch * sizeof(Spelling::digits)> buffer;
    for (std::size_t first = 0; first < numbers.size(); first += batch) {
        char* end = buffer.data();
        for (const double number :
             numbers.subspan(first, std::min(batch, numbers.size() - first))) {
            const Spelling& spelling = std::isfinite(number) ? spell(number, recent) : gap;
            std::memcpy(end, spelling.digits.data(), spelling.digits.size());
            end += spelling.length;
        }
        text.append(buffer.data(), end);
    }
    if (!numbers.empty()) text.pop_back();
}

std::string to_json(const Value& value, int indent) {
    std::string text;
    JsonWriter{text, indent}.write(value);
    return text;
}

void stream_json(const Value& value, const std::function<void(std::string_view)>& take_part) {
    std::string text;
    text.reserve(2 * json_part_size);
    JsonWriter{text, 1, &take_part}.write(value);
    take_part(text += '\n');
}

} // namespace rostrum
