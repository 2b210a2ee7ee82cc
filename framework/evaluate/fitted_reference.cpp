#include "evaluate/fitted_reference.hpp"

namespace rostrum::evaluate {
namespace {

/// All that decides the measurements of the reference and the fit of its judges.
Value key_of_fit(const Evaluation& evaluation) {
    const auto describe = [](const auto& metrics) {
        Value list = Value::list();
        for (const auto& metric : metrics) {
            const auto& [manifest, params] = metric.plugin;
            list.push_back(
                Value::list({metric.label, manifest->name, manifest->library_digest, params}));
        }
        return list;
    };
    return Value::list({evaluation.reference->pieces.digest(), evaluation.tracks, evaluation.by,
                        std::to_string(evaluation.seed), evaluation.pair_limit,
                        evaluation.leaves_out_given(), describe(evaluation.metrics),
                        describe(evaluation.panel)});
}

} // namespace

FittedReference::FittedReference(const Evaluation& evaluation, const Features& features)
    : parts(find_parts(evaluation, inputs_of(evaluation))), judges(evaluation) {
    if (!evaluation.reference) return;
    set = measure_set(*evaluation.reference, evaluation, features, parts, judges,
                      evaluation.pair_limit);
    check_has_pieces(*set);
    judges.fit(*set, evaluation, parts);
    set->source = nullptr;
}

std::shared_ptr<FittedReference> ReferenceCache::find_or_fit(const Evaluation& evaluation,
                                                             const Features& features) {
    constexpr std::size_t most_kept = 4;
    Value key = key_of_fit(evaluation);
    const auto found = std::ranges::find(entries_, key, &Entry::key);
    if (found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
    } else {
        entries_.push_front(
            {std::move(key), std::make_shared<FittedReference>(evaluation, features)});
        if (entries_.size() > most_kept) entries_.pop_back();
    }
    return entries_.front().fitted;
}

} // namespace rostrum::evaluate
