#include "graph/sample_store.hpp"

#include "formats/formats.hpp"

#include <fmt/format.h>

#include <utility>

namespace rostrum::graph {

SampleStore::SampleStore(std::size_t count, std::size_t max_bytes,
                         std::function<fs::path()> make_folder)
    : digits_(std::max<std::size_t>(3, std::to_string(count - 1).size())), max_bytes_(max_bytes),
      make_folder_(std::move(make_folder)) {}

void SampleStore::add(std::size_t index, const Piece& piece) {
    const std::string name = fmt::format("{:0{}}.mid", index, digits_);
    std::string bytes = formats::write_midi(piece);
    std::unique_lock lock(mutex_);
    if (folder_.empty() && bytes_ + bytes.size() <= max_bytes_) {
        bytes_ += bytes.size();
        bytes.shrink_to_fit();
        in_memory_[name] = std::move(bytes);
        return;
    }
    if (folder_.empty()) {
        folder_ = make_folder_();
        for (const auto& [held, midi] : std::exchange(in_memory_, {}))
            write_file(folder_ / held, midi);
        bytes_ = 0;
    }
    lock.unlock();
    write_file(folder_ / name, bytes);
}

corpus::Corpus SampleStore::corpus() && {
    if (!folder_.empty()) return corpus::Corpus::open(folder_);
    if (in_memory_.empty()) throw Error("the generator gave no piece");
    std::vector<corpus::Document> documents;
    documents.reserve(in_memory_.size());
    for (auto& [name, bytes] : in_memory_)
        documents.push_back({name, formats::Format::midi, std::move(bytes)});
    return corpus::Corpus::of(std::move(documents));
}

} // namespace rostrum::graph
