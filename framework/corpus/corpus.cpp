#include "corpus/corpus.hpp"

#include "corpus/pass.hpp"

#include <support/digest.hpp>

#include <fmt/format.h>

#include <set>

namespace rostrum::corpus {

/// The build derives this from the sources of the readers and transforms.
extern const char* const code_digest;

namespace {

/// Copies the piece, since the visit comes after its worker has moved on.
Commit deferred_visit(const Score& score, const registry::Visit& visit) {
    auto copy = std::make_shared<Score>(score);
    return [copy, piece = copy->view(), &visit] { visit(piece); };
}

} // namespace

Corpus Corpus::open(const std::filesystem::path& path) {
    return Corpus(file_source(path));
}

Corpus Corpus::of(std::vector<Score> scores) {
    return Corpus(memory_source(std::move(scores)));
}

Corpus Corpus::of(std::vector<Document> documents) {
    return Corpus(memory_source(std::move(documents)));
}

Corpus Corpus::of_mixed(std::vector<std::variant<SharedScore, Document>> items) {
    return Corpus(memory_source(std::move(items)));
}

Corpus Corpus::preloaded() const {
    Corpus next = *this;
    if (source_->can_change()) next.source_ = preloaded_source(*source_);
    return next;
}

Corpus Corpus::then(std::string_view recipe, Stage stage, NameFilter keeps_skipped) const {
    Corpus next = *this;
    next.steps_.push_back({std::move(stage), std::move(keeps_skipped)});
    next.recipe_ += fmt::format("|{}", recipe);
    return next;
}

Corpus Corpus::may_be_unreadable() const {
    Corpus next = *this;
    next.may_be_unreadable_ = true;
    return next;
}

Tally Corpus::map(const std::function<Commit(Score&)>& work) const {
    return map([&](Score& score, const Faults&) { return work(score); });
}

Tally Corpus::map(const Pass::Work& work) const {
    return Pass(*this, work).run();
}

Tally Corpus::for_each(const registry::Visit& visit) const {
    return map([&](Score& score) { return deferred_visit(score, visit); });
}

void Corpus::for_each_named(const std::vector<std::string>& names,
                            const registry::Visit& visit) const {
    map_named(names, [&](Score& score) { return deferred_visit(score, visit); });
}

void Corpus::map_named(const std::vector<std::string>& names,
                       const std::function<Commit(Score&)>& work) const {
    // A tune is FILE#NUMBER and an excerpt PIECE#NUMBER, so each such prefix may be the file.
    const std::set<std::string> pieces(names.begin(), names.end());
    std::set<std::string> prefixes = pieces;
    for (const std::string& name : names) {
        for (std::size_t at = 0; (at = name.find('#', at + 1)) != std::string::npos;)
            prefixes.insert(name.substr(0, at));
    }
    Pass(
        *this,
        [&](Score& score, const Faults&) {
            return pieces.contains(score.name) ? work(score) : Commit();
        },
        [&](const std::string& name) { return prefixes.contains(name); })
        .run();
}

std::size_t Corpus::file_count() const {
    return source_->file_count();
}

std::vector<std::filesystem::path> Corpus::files() const {
    return source_->files();
}

std::string Corpus::content_digest() const {
    if (source_->digest().empty()) Pass(*this, {}).run();
    return recipe_.empty() ? source_->digest() : rostrum::digest(source_->digest() + recipe_);
}

std::string Corpus::digest() const {
    return rostrum::digest(content_digest() + code_digest);
}

registry::PieceStream Corpus::stream(std::string name) const {
    return {std::move(name),
            [corpus = *this](const registry::Visit& visit) { corpus.for_each(visit); },
            [corpus = *this](const registry::Work& work) {
                corpus.map([&](Score& score) { return work(score.view()); });
            }};
}

} // namespace rostrum::corpus
