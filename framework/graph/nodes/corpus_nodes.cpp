#include "corpus/selector.hpp"
#include "corpus/subsets.hpp"
#include "corpus/transforms.hpp"
#include "graph/catalogue.hpp"
#include "graph/figure_filter.hpp"

#include <support/json_text.hpp>

#include <fmt/format.h>

namespace rostrum::graph {
namespace {

using corpus::Corpus;
using namespace declare;

constexpr double a_great_many = 1e9;

corpus::Excerpts excerpts_of(const Job& job) {
    const bool in_bars = !job.param("bars").is_null();
    return {in_bars, job.param("start").number(), job.param(in_bars ? "bars" : "seconds").number(),
            static_cast<std::size_t>(job.param("count").integer())};
}

/// Whether a node on the way from the files or the model cuts several excerpts from a piece.
bool cuts_several(const Vertex& vertex) {
    if (vertex.has("model") || !vertex.has("corpus")) return false;
    return (vertex.type->name == "excerpt" && vertex.params["count"].integer() > 1) ||
           cuts_several(*vertex.input("corpus").vertex);
}

/// Some of the input's pieces. If they are a few of each piece's excerpts they stand alone, since
/// the rest of that piece may lie in another set.
PieceSet subset_of_input(const Job& job, const Corpus& kept) {
    const auto& input = job.input<PieceSet>("corpus");
    if (!input.whole || cuts_several(job.vertex)) return {kept, input.history};
    return {kept, input.history, corpus::namesakes(*input.whole, kept)};
}

using Apply = Corpus (*)(const Corpus&, const Job&);

PieceSet transformed(const Job& job, Apply apply) {
    const auto& [pieces, history, whole] = job.input<PieceSet>("corpus");
    const std::string& type = job.vertex.type->name;
    if (type == "filter" || type == "take") return subset_of_input(job, apply(pieces, job));
    if (type == "excerpt") {
        return {apply(pieces, job), history,
                corpus::with_start_as_primer(whole.value_or(pieces), excerpts_of(job))};
    }
    return {apply(pieces, job), history, whole ? std::optional(apply(*whole, job)) : std::nullopt};
}

NodeType transform(const char* name, const char* summary, registry::ParamSpecs params, Apply apply,
                   void (*check)(const Vertex&) = nullptr) {
    return {name,
            summary,
            {{"corpus"}},
            {{"corpus"}},
            std::move(params),
            [apply](const Job& job) { return Artifacts{{"corpus", transformed(job, apply)}}; },
            [check](const Vertex& vertex, const auto&...) {
                if (check) check(vertex);
            }};
}

std::optional<Metre> metre_param(const Value& metre) {
    return metre.is_null() ? std::nullopt : std::optional(corpus::parse_metre(metre.text()));
}

NodeType corpus_node() {
    return {.name = "corpus",
            .summary = "The pieces of a file, folder, glob or archive.",
            .outputs = {{"corpus"}},
            .params = {path("path", "Where they are.")},
            .run =
                [](const Job& job) {
                    const auto& given = job.vertex.pieces;
                    return Artifacts{
                        {"corpus",
                         PieceSet{given ? *given : Corpus::open(job.param("path").text()), {}}}};
                },
            .check =
                [](const Vertex& vertex, const auto&...) {
                    if (!vertex.pieces) one_of(vertex, {"path"});
                },
            .runs_alongside = true};
}

NodeType split_node() {
    return {"split",
            "Divides a corpus by a seeded hash of each piece's notes.",
            {{"corpus"}},
            {{"train"}, {"valid"}, {"test"}},
            {number("valid", "The share that goes to `valid`.", 0.1, 0, 1),
             number("test", "The share that goes to `test`.", 0.1, 0, 1), seed()},
            [](const Job& job) {
                const auto parts = corpus::split(job.pieces("corpus"), job.param("valid").number(),
                                                 job.param("test").number(), job.seed());
                return Artifacts{{"train", subset_of_input(job, parts.train)},
                                 {"valid", subset_of_input(job, parts.valid)},
                                 {"test", subset_of_input(job, parts.test)}};
            },
            [](const Vertex& vertex, const auto&...) {
                const double sum = vertex.params["valid"].number() + vertex.params["test"].number();
                if (sum > 1 + 1e-9)
                    throw UsageError(
                        fmt::format("'valid' and 'test' sum to {:g}, which is more than 1", sum));
            }};
}

NodeType filter_node() {
    NodeType type = transform(
        "filter", "Keeps the pieces that meet every condition given.",
        {integer("min_notes", "The fewest pitched notes.", {}, 0, a_great_many),
         integer("max_notes", "The most pitched notes.", {}, 0, a_great_many),
         integer("min_bars", "The fewest bars.", {}, 0, a_great_many),
         integer("max_bars", "The most bars.", {}, 0, a_great_many),
         number("min_seconds", "The least length.", {}, 0, a_great_many),
         number("max_seconds", "The greatest length.", {}, 0, a_great_many),
         list_of(text("metre", "Main metres to keep, such as 4/4.")),
         text("mode", "Of the key that the notes suggest.", {}, {"major", "minor"}),
         flag("on_grid", "Whether the onsets lie on the grid.", {}),
         text("name", "A glob for the piece's name."),
         text("metric", "A metric whose value is a number, to hold between `min` and `max`. A "
                        "piece without a value is left out."),
         number("min", "The least value of `metric`.", {}, -1e15, 1e15),
         number("max", "The greatest value of `metric`.", {}, -1e15, 1e15),
         number("min_score", "The least score that the judge gives a piece, by `reference`.", {}, 0,
                1),
         integer("best", "Of the pieces that meet the rest, so many with the highest scores.", {},
                 1, a_great_many)},
        [](const Corpus& pieces, const Job& job) {
            return filter_by_figures(corpus::filter(pieces, job.vertex.params), job);
        });
    type.inputs.push_back({"reference", PortType::corpus, true});
    type.check = [](Vertex& vertex, const Installation& installation, const fs::path& folder) {
        std::ranges::for_each(vertex.params["metre"].items(), metre_param);
        check_figure_filter(vertex, installation, folder);
    };
    return type;
}

NodeType excerpt_node() {
    return transform(
        "excerpt",
        "Cuts excerpts of one length, from the first full bar or first note after any primer.",
        {integer("bars", "The length in bars.", {}, 1, 1e5),
         number("seconds", "The length in seconds.", {}, 0.1, 1e6),
         number("start", "Bars or seconds to pass over first.", 0.0, 0, 1e6),
         integer("count", "The most excerpts from one piece, end to end.", 1, 1, 1e5)},
        [](const Corpus& pieces, const Job& job) {
            return corpus::excerpt(pieces, excerpts_of(job));
        },
        [](const Vertex& vertex) { one_of(vertex, {"bars", "seconds"}); });
}

NodeType transpose_node() {
    return transform(
        "transpose", "Moves pieces by an interval, or each to one key.",
        {integer("semitones", "The interval.", {}, -127, 127),
         text("key", "Such as C: major pieces go there, and minor ones to its relative minor.")},
        [](const Corpus& pieces, const Job& job) {
            return job.param("key").is_null()
                       ? corpus::transpose_by(pieces,
                                              static_cast<int>(job.param("semitones").integer()))
                       : corpus::transpose_to(pieces, corpus::parse_key(job.param("key").text()));
        },
        [](const Vertex& vertex) {
            one_of(vertex, {"semitones", "key"});
            if (vertex.params["key"].is_text()) corpus::parse_key(vertex.params["key"].text());
        });
}

NodeType quantize_node() {
    return transform(
        "quantize", "Finds the grid's phase and snaps the notes to it.",
        {integer("steps_per_quarter", "4 is a grid of sixteenths.", 4, 1, 96),
         text("metre", "A metre to impose, such as 4/4; the downbeat is found from the notes. A "
                       "metre that is not believable becomes 4/4.")},
        [](const Corpus& pieces, const Job& job) {
            return corpus::quantize(pieces,
                                    static_cast<int>(job.param("steps_per_quarter").integer()),
                                    metre_param(job.param("metre")));
        },
        [](const Vertex& vertex) { metre_param(vertex.params["metre"]); });
}

} // namespace

std::vector<NodeType> corpus_nodes() {
    return {corpus_node(),
            split_node(),
            transform(
                "select", "Keeps some tracks.",
                {text("tracks", "all, first, melody, drums, an index, a family or a name.", "all")},
                [](const Corpus& pieces, const Job& job) {
                    return corpus::select(pieces, job.param("tracks").text());
                },
                [](const Vertex& vertex) {
                    std::ignore = corpus::Selector(vertex.params["tracks"].text());
                }),
            filter_node(),
            excerpt_node(),
            transpose_node(),
            quantize_node(),
            transform("sustain", "Lengthens notes by the sustain pedal.", {},
                      [](const Corpus& pieces, const Job&) { return corpus::sustain(pieces); }),
            transform(
                "take", "Keeps a number of pieces.",
                {integer("count", "How many.", {}, 1, a_great_many),
                 flag("random", "Draw them by the seed; otherwise take the first.", true), seed()},
                [](const Corpus& pieces, const Job& job) {
                    return corpus::take(pieces, job.param("count").integer(),
                                        job.param("random").boolean() ? std::optional(job.seed())
                                                                      : std::nullopt);
                },
                [](const Vertex& vertex) { one_of(vertex, {"count"}); })};
}

} // namespace rostrum::graph
