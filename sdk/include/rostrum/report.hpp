#pragma once

#include <rostrum/host.hpp>
#include <rostrum/plugin.hpp>

/// A report is a struct with `about`, optional `params`, and
///
///     void write(const ReportJob&) const;
namespace rostrum {

class ReportJob {
public:
    explicit ReportJob(const rostrum_report_job& raw)
        : raw_(&raw), results_(Value::from_abi(*raw.results, /*borrows=*/true)) {}

    Host host() const { return Host(*raw_->host); }
    /// The tree of results.json, with densities and training curves.
    const Value& results() const { return results_; }
    /// Hands a file to the host. `name` may hold folders, and stays inside the output folder.
    void write(const std::string& name, std::string_view bytes) const {
        throw_if_failed(raw_->write(raw_->context, name.c_str(), bytes.data(), bytes.size()));
    }
    /// Adds to a file that was written, so that a large one need not be held whole.
    void append(const std::string& name, std::string_view bytes) const {
        throw_if_failed(raw_->append(raw_->context, name.c_str(), bytes.data(), bytes.size()));
    }
    /// Calls `visit(const Piece&)` for the named pieces of a set, in the set's order.
    template <class Visit>
    void pieces(const std::string& set, const std::vector<std::string>& names, Visit visit) const {
        std::vector<const char*> raw_names;
        raw_names.reserve(names.size());
        for (const std::string& name : names) raw_names.push_back(name.c_str());
        throw_if_failed(raw_->pieces(raw_->context, set.c_str(), raw_names.data(), names.size(),
                                     as_visitor(visit)));
    }

private:
    const rostrum_report_job* raw_;
    Value results_;
};

namespace detail {

template <class R>
concept Report = requires(const R& report, const ReportJob& job) { report.write(job); };

template <Report R> struct Adapter<R> {
    static constexpr int kind = ROSTRUM_REPORT;
    using Instance = R;

    static const void* table() {
        static const rostrum_report table{
            sizeof(rostrum_report), [](const void* self, const rostrum_report_job* job) {
                return to_status([&] { static_cast<const R*>(self)->write(ReportJob(*job)); });
            }};
        return &table;
    }
};

} // namespace detail
} // namespace rostrum
