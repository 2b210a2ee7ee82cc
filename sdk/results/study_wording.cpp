#include <results/study_wording.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace rostrum::results::wording {

std::string label_text(const Value& value) {
    if (value.is_text()) return value.text();
    if (value.type() == Value::Type::boolean) return value.boolean() ? "true" : "false";
    if (value.is_number()) return fmt::to_string(value.number());
    std::vector<std::string> parts;
    for (const Value& item : value.items()) parts.push_back(label_text(item));
    for (const double item : value.packed()) parts.push_back(fmt::to_string(item));
    return parts.empty() ? "-" : fmt::to_string(fmt::join(parts, ","));
}

std::string label_list(const Value& labels) {
    std::vector<std::string> parts;
    for (const std::string& key : labels.keys())
        parts.push_back(key + "=" + label_text(labels[key]));
    return fmt::to_string(fmt::join(parts, " "));
}

std::string best_checkpoints(const std::vector<std::string>& labels, bool is_audited) {
    return fmt::format("Each system stands at its best {}{}. Its score is cross-validated, so the "
                       "choice does not flatter it.{}",
                       fmt::join(labels, " and "), is_audited ? " that does not copy" : "",
                       is_audited ? "" : " Copying was not checked: that needs the training set.");
}

std::string irregular(Irregularity kind, const std::vector<std::string>& items) {
    constexpr std::size_t most_named = 4;
    constexpr std::array leads{"Missing", "Passed over for copying",
                               "Passed over, since half of the seeds or more lack them",
                               "The seeds share no checkpoint, so each has its own best",
                               "With one seed, and so taken to vary as the other systems do"};
    return fmt::format(
        "{}: {}{}.", leads.at(static_cast<std::size_t>(kind)),
        fmt::join(std::span(items).first(std::min(items.size(), most_named)), "; "),
        items.size() > most_named ? fmt::format("; and {} more", items.size() - most_named) : "");
}

std::string no_second_seed() {
    return "No system has a second seed, so the intervals cover sampling but not training.";
}

std::string seeds_hide_the_gap() {
    return "Its seeds are too few or too unlike to tell how far it lies below real music.";
}

std::string of_replicate(std::string_view set, std::string_view sentence) {
    return fmt::format("{} ({}).", sentence.substr(0, sentence.find_last_not_of('.') + 1), set);
}

} // namespace rostrum::results::wording
