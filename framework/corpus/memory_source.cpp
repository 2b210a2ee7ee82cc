#include "corpus/source.hpp"
#include "runtime/cancel.hpp"
#include "runtime/parallel.hpp"

#include <support/files.hpp>

#include <utility>

namespace rostrum::corpus {
namespace {

void append_item(const Score& score, std::deque<Entry>& entries) {
    entries.push_back({{score.name}, {}, &score});
}

void append_item(const SharedScore& shared, std::deque<Entry>& entries) {
    entries.push_back({{shared.name}, {}, shared.score.get()});
}

void append_item(const Document& document, std::deque<Entry>& entries) {
    append_entries(document, entries);
}

void append_item(const std::variant<SharedScore, Document>& item, std::deque<Entry>& entries) {
    std::visit([&](const auto& own) { append_item(own, entries); }, item);
}

template <class Item> auto& item_name(Item& item) {
    if constexpr (requires { item.name; }) {
        return item.name;
    } else {
        return std::visit([](auto& own) -> auto& { return own.name; }, item);
    }
}

template <class Item> class MemorySource final : public Source {
public:
    explicit MemorySource(std::vector<Item> items) : items_(std::move(items)) {
        UniqueNames names;
        for (std::size_t index = 0; index < items_.size(); ++index) {
            std::string& name = item_name(items_[index]);
            name = names.claim(name.empty() ? std::to_string(index) : name);
        }
    }

    std::string name() const override { return "the pieces in memory"; }
    std::size_t file_count() const override { return items_.size(); }

    Cursor begin(const NameFilter& wanted) const override {
        return [this, wanted, next = items_.begin()](std::deque<Entry>& entries) mutable {
            if (next == items_.end()) return false;
            if (!wanted || wanted(item_name(*next))) append_item(*next, entries);
            ++next;
            return true;
        };
    }

private:
    std::vector<Item> items_;
};

class PreloadedSource final : public Source {
public:
    explicit PreloadedSource(const Source& files) : name_(files.name()), files_(files.files()) {
        for (const Cursor next = files.begin({}); next(entries_);) runtime::throw_if_cancelled();
        runtime::parallel_for(entries_.size(), [&](std::size_t index) {
            runtime::throw_if_cancelled();
            Entry& entry = entries_[index];
            if (entry.file.empty()) return;
            try {
                read_file(std::exchange(entry.file, {}), entry.bytes, formats::max_file_bytes);
            } catch (const Error& error) {
                entry.failure = error.what();
            }
        });
    }

    std::string name() const override { return name_; }
    std::size_t file_count() const override { return entries_.size(); }
    std::vector<fs::path> files() const override { return files_; }

    Cursor begin(const NameFilter& wanted) const override {
        return [this, wanted, next = entries_.begin()](std::deque<Entry>& entries) mutable {
            if (next == entries_.end()) return false;
            if (!wanted || wanted(next->name)) entries.push_back(*next);
            ++next;
            return true;
        };
    }

private:
    std::string name_;
    std::vector<fs::path> files_;
    std::deque<Entry> entries_;
};

} // namespace

std::shared_ptr<const Source> memory_source(std::vector<Score> scores) {
    return std::make_shared<MemorySource<Score>>(std::move(scores));
}

std::shared_ptr<const Source> memory_source(std::vector<Document> documents) {
    return std::make_shared<MemorySource<Document>>(std::move(documents));
}

std::shared_ptr<const Source>
memory_source(std::vector<std::variant<SharedScore, Document>> items) {
    return std::make_shared<MemorySource<std::variant<SharedScore, Document>>>(std::move(items));
}

std::shared_ptr<const Source> preloaded_source(const Source& files) {
    return std::make_shared<PreloadedSource>(files);
}

} // namespace rostrum::corpus
