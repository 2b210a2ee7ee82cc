#include "library.hpp"

#include <registry/activity.hpp>
#include <registry/handles.hpp>

#include <fmt/format.h>

#include <atomic>
#include <deque>

namespace rostrum::registry {
namespace {

constexpr double undefined_value = std::numeric_limits<double>::quiet_NaN();

/// Sums the values that a metric gives for the units of one piece.
struct UnitSum {
    std::span<double> sum;
    std::vector<double>* units;
    std::size_t defined = 0;
    std::optional<std::size_t> wrong_size;

    void add(std::span<const double> unit) {
        if (!unit.empty() && unit.size() != sum.size()) wrong_size = unit.size();
        bool is_finite = unit.size() == sum.size();
        for (const double number : unit) is_finite &= std::isfinite(number);
        if (!is_finite) {
            if (units) units->insert(units->end(), sum.size(), undefined_value);
            return;
        }
        if (units) units->insert(units->end(), unit.begin(), unit.end());
        if (defined++ == 0) {
            std::ranges::copy(unit, sum.begin());
        } else {
            std::ranges::transform(unit, sum, sum.begin(), std::plus());
        }
    }
};

/// Owns the C form of a model.
struct LentModel {
    explicit LentModel(const StoredModel& model)
        : state(model.state), raw{sizeof(rostrum_model), model.folder.c_str(), state.get()} {}
    AbiValue state;
    rostrum_model raw;
};

struct ReportCall {
    const ReportRequest& request;
    const Services& services;
};

template <WriteMode mode>
rostrum_status take_report_file(void* self, const char* name, const char* bytes,
                                std::size_t count) {
    const auto& call = *static_cast<const ReportCall*>(self);
    return call.services.serve([&] { call.request.write(name, {bytes, count}, mode); });
}

} // namespace

Handle::Handle(Configured plugin) : plugin_(std::move(plugin)) {
    const auto plugins =
        manifest().linked ? std::vector{*manifest().linked} : load_library(manifest().library);
    const auto found = std::ranges::find(plugins, manifest().name, &rostrum_plugin::name);
    if (found == plugins.end())
        throw Error(fmt::format("{} changed while in use", manifest().library.string()));
    const rostrum_plugin& raw = *found;
    switch (static_cast<Kind>(raw.kind)) {
    case Kind::metric: table_ = at_current_size<rostrum_metric>(raw.table); break;
    case Kind::set_metric: table_ = at_current_size<rostrum_set_metric>(raw.table); break;
    case Kind::pair_metric: table_ = at_current_size<rostrum_pair_metric>(raw.table); break;
    case Kind::generator: table_ = at_current_size<rostrum_generator>(raw.table); break;
    case Kind::report: table_ = at_current_size<rostrum_report>(raw.table); break;
    case Kind::transform: table_ = at_current_size<rostrum_transform>(raw.table); break;
    }
    instance_ = manifest().linked_instance;
    if (!raw.create) return;
    const Activity activity(raw.name);
    void* instance = nullptr;
    check(raw.create(AbiValue(params()).get(), &instance));
    instance_.reset(instance, raw.destroy ? raw.destroy : +[](void*) {});
}

void Handle::check(rostrum_status status) const {
    throw_if_failed(status, manifest().name + ": ");
}

void MetricHandle::check_place(const rostrum_place& place, const Piece& piece) const {
    if (place.start < 0 || place.end < place.start || place.start > piece.end()) {
        throw Error(fmt::format("{} pointed at ticks {} to {} of '{}', which ends at {}",
                                manifest().name, place.start, place.end, piece.name(),
                                piece.end()));
    }
    if (place.track < ROSTRUM_ALL_TRACKS || place.track >= std::ssize(piece.all_tracks())) {
        throw Error(fmt::format("{} pointed at track {} of '{}', whose tracks are 0 to {}",
                                manifest().name, place.track, piece.name(),
                                std::ssize(piece.all_tracks()) - 1));
    }
}

void MetricHandle::find(const Piece& piece,
                        const std::function<void(const rostrum_finding&)>& take) const {
    if (!finds()) return;
    const Activity activity(manifest().name.c_str(), piece.abi().name);
    // No exception may pass through a plugin, so the findings are kept until it returns.
    using Kept = std::vector<std::pair<rostrum_finding, std::string>>;
    Kept kept;
    const rostrum_status status = table<rostrum_metric>().find(
        instance(), &piece.abi(),
        {&kept, [](void* self, const rostrum_finding* found) {
             static_cast<Kept*>(self)->emplace_back(*found, found->text ? found->text : "");
         }});
    if (status.code != ROSTRUM_OK)
        throw_if_failed(status, fmt::format("{} failed on '{}': ", manifest().name, piece.name()));
    for (auto& [finding, text] : kept) {
        check_place(finding.place, piece);
        finding.text = text.c_str();
        take(finding);
    }
}

Metric::Metric(Configured plugin) : MetricHandle(std::move(plugin)) {
    if (!table<rostrum_metric>().shape) return;
    const rostrum_shape shape = table<rostrum_metric>().shape(instance());
    rows_.assign(shape.rows, shape.rows + shape.row_count);
    columns_.assign(shape.columns, shape.columns + shape.column_count);
    size_ =
        std::max<std::size_t>(shape.row_count, 1) * std::max<std::size_t>(shape.column_count, 1);
}

bool Metric::measure(const Piece& piece, std::span<double> value,
                     std::vector<double>* units) const {
    const Activity activity(manifest().name.c_str(), piece.abi().name);
    UnitSum total{value, units};
    const rostrum_status status = table<rostrum_metric>().measure(
        instance(), &piece.abi(),
        {&total, [](void* self, const double* numbers, std::size_t count) {
             static_cast<UnitSum*>(self)->add({numbers, numbers ? count : 0});
         }});
    if (status.code != ROSTRUM_OK)
        throw_if_failed(status, fmt::format("{} failed on '{}': ", manifest().name, piece.name()));
    if (total.wrong_size) {
        throw Error(fmt::format("{} gave {} numbers for '{}', but its shape has {}",
                                manifest().name, *total.wrong_size, piece.name(), size_));
    }
    if (total.defined == 0) std::ranges::fill(value, undefined_value);
    if (total.defined > 1) {
        for (double& number : value) number /= static_cast<double>(total.defined);
    }
    return total.defined > 0;
}

std::vector<Value> SetMetric::measure(const SetRequest& request, const Services& services) const {
    std::size_t columns = 0;
    for (const std::size_t width : request.feature_widths) columns += width;
    std::deque<LentCorpus> corpora;
    std::deque<rostrum_set> sets;
    const auto lend_set = [&](const SetInput& set) {
        return &sets.emplace_back(
            rostrum_set{sizeof(rostrum_set), corpora.emplace_back(set.pieces, services).get(),
                        set.features.data(), columns == 0 ? 0 : set.features.size() / columns,
                        request.feature_widths.data(), request.feature_widths.size()});
    };
    std::vector<const rostrum_set*> candidates(request.candidates.size());
    std::ranges::transform(request.candidates, candidates.begin(), lend_set);
    const rostrum_host host = lend(services);
    Value results;
    const rostrum_set_job job{
        sizeof(rostrum_set_job),
        &host,
        request.seed,
        lend_set(request.reference),
        candidates.data(),
        candidates.size(),
        request.train ? corpora.emplace_back(*request.train, services).get() : nullptr,
        &results,
        [](void* out, const rostrum_value* raw) {
            return to_status([&] { *static_cast<Value*>(out) = Value::from_abi(*raw); });
        },
        request.distances};
    const Activity activity(manifest().name.c_str());
    check(table<rostrum_set_metric>().measure(instance(), &job));
    if (results.items().size() != candidates.size() ||
        !std::ranges::all_of(results.items(), &Value::is_object)) {
        throw Error(manifest().name + " did not give an object for each candidate");
    }
    return results.items();
}

TrainOutcome Generator::train(const TrainRequest& request, const Services& services) const {
    const auto& functions = table<rostrum_generator>();
    const auto fit = request.extends ? functions.extend : functions.train;
    TrainOutcome outcome;
    if (!fit) return outcome;
    const rostrum_host host = lend(services);
    const LentCorpus corpus(request.corpus, services);
    const LentCorpus valid(request.valid, services);
    std::optional<LentModel> base;
    if (request.base) base.emplace(*request.base);
    const rostrum_train_job job{
        sizeof(rostrum_train_job),
        &host,
        request.seed,
        corpus.get(),
        valid.get(),
        base ? &base->raw : nullptr,
        request.model_folder.c_str(),
        request.checkpoint_folder.c_str(),
        &outcome,
        [](void* out, const rostrum_value* state, const rostrum_value* figures) {
            return to_status([&] {
                *static_cast<TrainOutcome*>(out) = {Value::from_abi(*state),
                                                    Value::from_abi(*figures)};
            });
        }};
    const Activity activity(manifest().name.c_str());
    check(fit(instance(), &job));
    return outcome;
}

Scorer Generator::scorer(const StoredModel& model, const Services& services) const {
    const rostrum_host host = lend(services);
    const LentModel lent(model);
    rostrum_scorer raw{};
    const Activity loading(manifest().name.c_str());
    check(table<rostrum_generator>().load_scorer(instance(), &lent.raw, &host, &raw));
    // The deleter holds the generator, which must outlive its scorer.
    const std::shared_ptr<void> loaded(
        raw.context, [raw, kept = *this](void* context) { raw.destroy(context); });
    return [self = *this, raw, loaded](const Piece& piece) {
        const Activity activity(self.manifest().name.c_str(), piece.abi().name);
        rostrum_likelihood found{};
        self.check(raw.score(loaded.get(), &piece.abi(), &found));
        return found;
    };
}

void Generator::sample(const SampleRequest& request, const Services& services) const {
    struct Receiver {
        const SampleRequest* request;
        const Services* services;
        std::vector<std::atomic<bool>> received;
    } receiver{&request, &services, std::vector<std::atomic<bool>>(request.count)};
    std::deque<LentCorpus> corpora;
    std::vector<const rostrum_corpus*> inputs;
    inputs.reserve(request.inputs.size());
    for (const PieceStream& input : request.inputs)
        inputs.push_back(corpora.emplace_back(input, services).get());
    const rostrum_host host = lend(services);
    const AbiValue params(request.params);
    const LentModel model(request.model);
    const rostrum_sample_job job{
        sizeof(rostrum_sample_job),
        &host,
        request.seed,
        request.count,
        request.operation.c_str(),
        params.get(),
        &model.raw,
        inputs.data(),
        inputs.size(),
        &receiver,
        [](void* self, std::size_t index, const rostrum_piece* piece) {
            auto& [asked, host_side, received] = *static_cast<Receiver*>(self);
            return host_side->serve([&] {
                if (index >= received.size() || received[index].exchange(true)) {
                    throw Error(fmt::format("piece {} was not asked for, or came twice", index));
                }
                asked->emit(index, Piece(*piece));
            });
        }};
    const Activity activity(manifest().name.c_str());
    check(table<rostrum_generator>().sample(instance(), &job));
    const auto made = std::count(receiver.received.begin(), receiver.received.end(), true);
    if (std::cmp_not_equal(made, request.count)) {
        throw Error(fmt::format("{} made {} of the {} pieces asked for", manifest().name, made,
                                request.count));
    }
}

void Report::write(const ReportRequest& request, const Services& services) const {
    const rostrum_host host = lend(services);
    const AbiValue results(*request.results);
    ReportCall call{request, services};
    const rostrum_report_job job{sizeof(rostrum_report_job),
                                 &host,
                                 results.get(),
                                 &call,
                                 take_report_file<WriteMode::replace>,
                                 [](void* self, const char* set, const char* const* names,
                                    std::size_t count, rostrum_visitor visitor) {
                                     const auto& own = *static_cast<const ReportCall*>(self);
                                     return own.services.serve([&] {
                                         own.request.pieces(set, {names, names + count},
                                                            as_function(visitor));
                                     });
                                 },
                                 take_report_file<WriteMode::append>};
    const Activity activity(manifest().name.c_str());
    check(table<rostrum_report>().write(instance(), &job));
}

} // namespace rostrum::registry
