#include "corpus/scores.hpp"
#include "evaluate/measured_set.hpp"
#include "stats/inference.hpp"
#include "stats/units.hpp"

#include <rostrum/embedding.hpp>
#include <support/digest.hpp>
#include <vectors/comparison.hpp>

#include <fmt/format.h>

#include <mutex>
#include <unordered_map>

namespace rostrum {
namespace {

bool are_finite(std::span<const double> numbers) {
    return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

/// The vectors of a set, in jackknife groups.
struct EmbeddedSet {
    vectors::Cloud cloud;
    std::size_t units = 0;
};

/// Asks a model for the vectors of sets. It keeps those of references, by their pieces' digests.
class Embedder {
public:
    explicit Embedder(Embedding model) : model(std::move(model)) {}

    EmbeddedSet embed(const SetJob& job, const Corpus& pieces, bool is_reference) {
        const std::scoped_lock lock(mutex_);
        std::size_t count = 0;
        pieces.for_each([&](const Piece&) { ++count; });
        std::vector<std::size_t> chosen = stats::shuffled_order(count, job.seed());
        chosen.resize(std::min(count, model.most_pieces));
        std::ranges::sort(chosen);

        Vectors own;
        Vectors& known = is_reference ? references_ : own;
        std::vector<std::pair<std::string, std::uint64_t>> keys_and_origins;
        std::vector<Score> batch;
        std::vector<std::string> batch_keys;
        const auto flush = [&] {
            job.host().progress(static_cast<double>(keys_and_origins.size()) /
                                    static_cast<double>(chosen.size()),
                                fmt::format("{} of '{}'", model.name, pieces.name()));
            embed_batch(std::exchange(batch, {}), std::exchange(batch_keys, {}), known);
        };
        std::size_t index = 0;
        pieces.for_each([&, all = corpus::Selector("all")](const Piece& piece) {
            if (!std::ranges::binary_search(chosen, index++)) return;
            Score score(piece);
            evaluate::keep_measured(score, all);
            if (score.view().notes().empty()) return;
            // A model may go by the name, as one that looks up stored vectors does.
            std::string key = score.name + '\0' + corpus::digest_of_score(score);
            keys_and_origins.emplace_back(
                key, piece.origin().empty() ? 0 : hash_bytes(piece.origin()) | 1U);
            if (known.contains(key)) return;
            batch.push_back(std::move(score));
            batch_keys.push_back(std::move(key));
            if (batch.size() == model.batch_size) flush();
        });
        if (!batch.empty()) flush();

        const std::size_t lost = std::erase_if(keys_and_origins, [&](const auto& piece) {
            return !are_finite(known.at(piece.first));
        });
        if (lost > 0) {
            job.host().warn(fmt::format("{} gave no finite vector for {} of the pieces of '{}'",
                                        model.name, lost, pieces.name()));
        }
        return grouped(keys_and_origins, known, job.seed());
    }

    const Embedding model;

private:
    using Vectors = std::unordered_map<std::string, std::vector<double>>;

    void embed_batch(std::vector<Score> batch, const std::vector<std::string>& keys,
                     Vectors& known) {
        const std::vector<double> numbers = model.embed(std::move(batch));
        if (dimensions_ == 0) dimensions_ = numbers.size() / keys.size();
        if (dimensions_ == 0 || numbers.size() != dimensions_ * keys.size()) {
            throw Error(fmt::format("it gave {} numbers for {} pieces; all its vectors must be "
                                    "equally long",
                                    numbers.size(), keys.size()));
        }
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const auto row = std::span(numbers).subspan(i * dimensions_, dimensions_);
            known[keys[i]].assign(row.begin(), row.end());
        }
    }

    EmbeddedSet grouped(std::span<const std::pair<std::string, std::uint64_t>> keys_and_origins,
                        const Vectors& known, std::uint64_t seed) const {
        stats::Origins origins;
        for (const auto& [key, origin] : keys_and_origins) origins.push_back(origin);
        const stats::Units units(origins, seed);
        const stats::GroupStarts starts = units.groups();
        vectors::Cloud cloud{.columns = dimensions_, .starts = {starts.begin(), starts.end()}};
        cloud.values.reserve(dimensions_ * origins.size());
        for (const std::size_t piece : units.order) {
            const std::vector<double>& row = known.at(keys_and_origins[piece].first);
            cloud.values.insert(cloud.values.end(), row.begin(), row.end());
        }
        return {std::move(cloud), units.count()};
    }

    std::mutex mutex_;
    std::size_t dimensions_ = 0;
    Vectors references_;
};

/// The root mean square distance between two of its rows, or 1 if all are the same.
double typical_distance(const vectors::Cloud& cloud) {
    evaluate::Moments moments(cloud.columns);
    for (std::size_t row = 0; row < cloud.size(); ++row)
        moments.add(std::span(cloud.values).subspan(row * cloud.columns, cloud.columns));
    double variance = 0;
    for (const double deviation : moments.deviation()) variance += deviation * deviation;
    return variance > 0 ? std::sqrt(2 * variance) : 1;
}

Value compare_embedded(const SetJob& job, const EmbeddedSet& real, const EmbeddedSet& made) {
    constexpr std::size_t neighbours = 3;
    constexpr double any = std::numeric_limits<double>::infinity();
    const std::array measures{vectors::frechet(), vectors::kernel(typical_distance(real.cloud)),
                              vectors::precision_recall(neighbours)};
    std::array<std::vector<vectors::Figure>, measures.size()> figures;
    job.host().parallel_for(measures.size(), [&](std::size_t i) {
        figures[i] = vectors::compare(job, real.cloud, made.cloud, measures[i]);
    });

    Value record = Value::object();
    const auto add = [&](const std::string& name, const vectors::Figure& figure, double least,
                         double most) {
        record[name] = figure.value;
        Value& interval = record[name + "_interval"];
        if (!figure.replicates.empty()) {
            stats::Estimate estimate{.value = figure.value};
            std::ranges::copy(figure.replicates, estimate.replicates.begin());
            const double margin =
                stats::JackknifeT(std::min(real.units, made.units)).margin(estimate);
            interval = Value::list(
                {std::max(least, figure.value - margin), std::min(most, figure.value + margin)});
        }
        record["matched_" + name] = figure.matched;
        record["baseline_" + name] = figure.baseline;
    };
    add("frechet_distance", figures[0][0], 0, any);
    add("kernel_distance", figures[1][0], -any, any);
    add("precision", figures[2][1], 0, 1);
    add("recall", figures[2][2], 0, 1);
    record["pieces"] = made.cloud.size();
    record["reference_pieces"] = real.cloud.size();
    record["baseline_pieces"] = vectors::baseline_size(real.cloud, made.cloud);
    record["dimensions"] = made.cloud.columns;
    return record;
}

struct EmbeddingMetric {
    std::unique_ptr<Embedder> embedder;
    rostrum_plugin about{};

    std::vector<Value> operator()(const SetJob& job) const {
        const EmbeddedSet real = embedder->embed(job, job.reference().pieces(), true);
        std::vector<Value> records;
        for (const Set& candidate : job.candidates())
            records.push_back(
                compare_embedded(job, real, embedder->embed(job, candidate.pieces(), false)));
        return records;
    }
};

} // namespace

LinkedPlugin link_embedding(Embedding embedding) {
    if (embedding.batch_size == 0 || embedding.most_pieces < 2)
        throw UsageError("an embedding needs a batch size from 1 up, and most_pieces from 2 up");
    const auto metric = std::make_shared<EmbeddingMetric>();
    metric->embedder = std::make_unique<Embedder>(std::move(embedding));
    metric->about = {.size = sizeof(rostrum_plugin),
                     .kind = ROSTRUM_SET_METRIC,
                     .table = detail::Adapter<EmbeddingMetric>::table(),
                     .name = metric->embedder->model.name.c_str(),
                     .summary = metric->embedder->model.summary.c_str()};
    return {&metric->about, metric};
}

double frechet_distance(FeatureRows real, FeatureRows made) {
    if (real.columns != made.columns || std::min(real.size(), made.size()) < 2)
        throw UsageError("each set needs two vectors or more, all of one length");
    if (!are_finite(real.values) || !are_finite(made.values))
        throw UsageError("the vectors must be finite");
    return vectors::frechet_distance(real, made);
}

} // namespace rostrum
