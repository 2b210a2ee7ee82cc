#include "kit/tokens/usage.hpp"

#include <fmt/format.h>

namespace rostrum::generators {

std::size_t Usage::skipped() const {
    std::size_t total = 0;
    for (const auto& [reason, count] : skipped_) {
        total += count;
    }
    return total;
}

void Usage::operator+=(const Usage& more) {
    used_ += more.used_;
    for (const auto& [reason, count] : more.skipped_) skipped_[reason] += count;
    for (const auto& [remark, count] : more.remarks_) remarks_[remark] += count;
}

void Usage::report(const Host& host, const std::string& what, const std::string& needed) const {
    const auto listed = [](const char* heading, const Counts& counts) {
        std::string text;
        for (const auto& [reason, count] : counts) {
            text += fmt::format("{}{} {}", text.empty() ? heading : ", ", count, reason);
        }
        return text;
    };
    const std::string left_out = listed("; left out: ", skipped_);
    if (used_ == 0) {
        throw Error(fmt::format("none of the {} {} is usable{}. Needed: {}", skipped(), what,
                                left_out, needed));
    }
    host.info(fmt::format("using {} of {} {}{}{}", used_, used_ + skipped(), what, left_out,
                          listed("; repaired: ", remarks_)));
}

void Usage::record(Value& figures) const {
    figures["pieces_used"] = used_;
    figures["pieces_skipped"] = skipped();
    for (const auto& [reason, count] : skipped_) {
        figures["skipped"][reason] = count;
    }
    for (const auto& [remark, count] : remarks_) {
        figures["repaired"][remark] = count;
    }
}

void merge(Value& figures, const Value& more) {
    for (const std::string& key : more.keys()) {
        figures[key] = more[key];
    }
}

} // namespace rostrum::generators
