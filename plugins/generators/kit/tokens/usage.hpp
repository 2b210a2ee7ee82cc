#pragma once

#include <rostrum/host.hpp>
#include <rostrum/value.hpp>

#include <cstddef>
#include <map>
#include <string>

namespace rostrum::generators {

/// How much of a corpus a generator could use, and why not the rest.
class Usage {
public:
    void use() { ++used_; }
    /// Counts a piece that is left out. The reason completes "12 ...", as in "without pitched
    /// notes".
    void skip(const std::string& reason) { ++skipped_[reason]; }
    /// Counts a piece that needed a repair, worded as for `skip`.
    void remark(const std::string& remark) { ++remarks_[remark]; }

    void operator+=(const Usage& more);

    /// Logs the account of the pieces, which are `what` ("training pieces", "primers"). Throws if
    /// none was usable, saying what was found and what is `needed`.
    void report(const Host& host, const std::string& what, const std::string& needed) const;

    /// Adds `pieces_used`, `pieces_skipped`, and the counts by reason under `skipped` and
    /// `repaired`.
    void record(Value& figures) const;

private:
    using Counts = std::map<std::string, std::size_t>;

    [[nodiscard]] std::size_t skipped() const;

    std::size_t used_ = 0;
    Counts skipped_;
    Counts remarks_;
};

/// Adds the members of `more` to the object `figures`.
void merge(Value& figures, const Value& more);

} // namespace rostrum::generators
