#include "markov/token_file.hpp"

#include <rostrum/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <utility>

namespace rostrum::generators {

std::string format_tokens(std::span<const Tokens> sequences) {
    std::string text;
    for (const Tokens& tokens : sequences) text += fmt::format("{}\n", fmt::join(tokens, " "));
    return text;
}

std::vector<Tokens> parse_tokens(std::string_view text, int vocabulary) {
    std::vector<Tokens> sequences;
    Tokens line;
    while (!text.empty() || !line.empty() || sequences.empty()) {
        Token token = no_token;
        const char* end = std::from_chars(text.data(), text.data() + text.size(), token).ptr;
        text.remove_prefix(static_cast<std::size_t>(end - text.data()));
        if (token < 0 || token >= vocabulary ||
            !(text.starts_with(' ') || text.starts_with('\n'))) {
            throw Error(
                fmt::format("the model is damaged: line {} of {} must be tokens from 0 to {}",
                            sequences.size() + 1, tokens_file, vocabulary - 1));
        }
        line.push_back(token);
        if (text.front() == '\n') sequences.push_back(std::exchange(line, {}));
        text.remove_prefix(1);
    }
    return sequences;
}

} // namespace rostrum::generators
