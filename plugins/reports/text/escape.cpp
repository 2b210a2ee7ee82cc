#include "text/escape.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <boost/nowide/utf/convert.hpp>
#include <fmt/format.h>

namespace rostrum::reports {
namespace {

using Replacement = std::pair<char32_t, std::string_view>;

constexpr auto xml_replacements = std::to_array<Replacement>(
    {{U'&', "&amp;"}, {U'<', "&lt;"}, {U'>', "&gt;"}, {U'"', "&quot;"}, {U'\'', "&#39;"}});

// Brackets and the star are braced because a row's closing \\ would take them for its arguments.
constexpr auto latex_replacements = std::to_array<Replacement>({
    {U'&', "\\&"},
    {U'%', "\\%"},
    {U'$', "\\$"},
    {U'#', "\\#"},
    {U'_', "\\_"},
    {U'{', "\\{"},
    {U'}', "\\}"},
    {U'~', "\\textasciitilde{}"},
    {U'^', "\\textasciicircum{}"},
    {U'\\', "\\textbackslash{}"},
    {U'<', "\\textless{}"},
    {U'>', "\\textgreater{}"},
    {U'|', "\\textbar{}"},
    {U'`', "\\textasciigrave{}"},
    {U'[', "{[}"},
    {U']', "{]}"},
    {U'*', "{*}"},
    {U'–', "--"},
    {U'−', "$-$"},
    {U'±', "$\\pm$"},
    {U'×', "$\\times$"},
    {U'→', "$\\to$"},
    {U'♯', "$\\sharp$"},
    {U'♭', "$\\flat$"},
    {U'…', "\\dots{}"},
    {U'·', "$\\cdot$"},
    {U'†', "\\dag{}"},
    {U'’', "'"},
});

bool is_plain(char32_t letter) {
    return (letter >= U'a' && letter <= U'z') || (letter >= U'A' && letter <= U'Z') ||
           (letter >= U'0' && letter <= U'9');
}

void append(std::string& out, char32_t letter) {
    boost::nowide::utf::utf_traits<char>::encode(letter, std::back_inserter(out));
}

void append_escaped(std::string& out, char32_t letter, Language language) {
    if (language == Language::markdown) {
        // GitHub gives `$` and `@` meanings too: formulas and mentions.
        if (std::u32string_view(U"\\`*_[]<>|&#!~$@").find(letter) != std::u32string_view::npos) {
            out += '\\';
        }
        append(out, letter);
        return;
    }
    // Doubled, these would join into a dash or a quotation mark.
    if (language == Language::latex && (letter == U'-' || letter == U',' || letter == U'\'') &&
        out.ends_with(static_cast<char>(letter)))
        out += "{}";
    using Replacements = std::span<const Replacement>;
    const auto table = language == Language::xml ? Replacements(xml_replacements)
                                                 : Replacements(latex_replacements);
    if (const auto found = std::ranges::find(table, letter, &Replacement::first);
        found != table.end()) {
        out += found->second;
    } else if (language == Language::latex && letter > 0x7F && (letter < U'À' || letter > U'ÿ')) {
        // pdfLaTeX stops at a character that it has no font for; the macro falls back to its
        // number.
        out += fmt::format("\\anychar{{{}}}{{{:04X}}}", encode({&letter, 1}),
                           static_cast<unsigned>(letter));
    } else {
        append(out, letter);
    }
}

std::string_view last_part(std::string_view path) {
    path = path.substr(0, path.find_last_not_of('/') + 1);
    return path.substr(path.rfind('/') + 1);
}

} // namespace

std::u32string decode(std::string_view text) {
    return boost::nowide::utf::convert_string<char32_t>(text.data(), text.data() + text.size());
}

std::string encode(std::u32string_view text) {
    return boost::nowide::utf::convert_string<char>(text.data(), text.data() + text.size());
}

std::string escape(std::string_view text, Language language) {
    std::string out;
    out.reserve(text.size());
    for (const char32_t letter : decode(text)) {
        if (is_plain(letter)) {
            out += static_cast<char>(letter);
        } else if (letter < 0x20 || (letter >= 0x7F && letter < 0xA0) || letter == 0xFFFE ||
                   letter == 0xFFFF) {
            out += ' ';
        } else {
            append_escaped(out, letter, language);
        }
    }
    return out;
}

std::string without_paths(std::string_view text) {
    std::string out;
    for (std::size_t at = 0; at < text.size();) {
        const char before = at == 0 ? ' ' : text[at - 1];
        const bool opens = text[at] == '/' && at + 1 < text.size() && text[at + 1] != ' ' &&
                           std::string_view(" =\"'(,[").find(before) != std::string_view::npos;
        if (!opens) {
            out += text[at++];
            continue;
        }
        // A folder's name may hold spaces: a path runs to its closing quote, or on over words that
        // continue it.
        const bool quoted = before == '"' || before == '\'';
        std::size_t end = std::min(text.find(quoted ? before : ' ', at), text.size());
        for (std::size_t word = end; !quoted && word < text.size();) {
            const std::size_t next = std::min(text.find(' ', word + 1), text.size());
            const std::string_view following = text.substr(word + 1, next - word - 1);
            if (following.find_first_of("/-\"'{") == 0 ||
                following.find('=') != std::string_view::npos) {
                break;
            }
            end = following.find('/') == std::string_view::npos ? end : next;
            word = next;
        }
        const std::string_view path = text.substr(at, end - at);
        out += path.rfind('/') == 0 ? path : last_part(path);
        at = end;
    }
    return out;
}

std::string slug(std::string_view text) {
    constexpr std::size_t longest = 80;
    std::string out;
    for (const char32_t letter : decode(text.substr(0, longest))) {
        if (is_plain(letter)) {
            out +=
                static_cast<char>(letter >= U'A' && letter <= U'Z' ? letter - U'A' + U'a' : letter);
        } else if (!out.empty() && out.back() != '-') {
            out += '-';
        }
    }
    if (out.ends_with('-')) {
        out.pop_back();
    }
    return out;
}

} // namespace rostrum::reports
