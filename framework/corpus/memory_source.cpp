#include "corpus/source.hpp"

namespace rostrum::corpus {
namespace {

void append_item(const Score& score, std::deque<Entry>& entries) {
    entries.push_back({{score.name}, {}, &score});
}

void append_item(const Document& document, std::deque<Entry>& entries) {
    append_entries(document, entries);
}

template <class Item> class MemorySource final : public Source {
public:
    explicit MemorySource(std::vector<Item> items) : items_(std::move(items)) {
        UniqueNames names;
        for (std::size_t index = 0; index < items_.size(); ++index) {
            std::string& name = items_[index].name;
            name = names.claim(name.empty() ? std::to_string(index) : name);
        }
    }

    std::string name() const override { return "the pieces in memory"; }
    std::size_t file_count() const override { return items_.size(); }

    Cursor begin(const NameFilter& wanted) const override {
        return [this, wanted, next = items_.begin()](std::deque<Entry>& entries) mutable {
            if (next == items_.end()) return false;
            if (!wanted || wanted(next->name)) append_item(*next, entries);
            ++next;
            return true;
        };
    }

private:
    std::vector<Item> items_;
};

} // namespace

std::shared_ptr<const Source> memory_source(std::vector<Score> scores) {
    return std::make_shared<MemorySource<Score>>(std::move(scores));
}

std::shared_ptr<const Source> memory_source(std::vector<Document> documents) {
    return std::make_shared<MemorySource<Document>>(std::move(documents));
}

} // namespace rostrum::corpus
