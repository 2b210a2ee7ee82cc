#pragma once

#include "corpus/corpus.hpp"

#include <support/files.hpp>

#include <map>
#include <mutex>

namespace rostrum::graph {

/// Collects a generator's pieces as MIDI, so that they read the same from memory as from the cache.
class SampleStore {
public:
    /// Past `max_bytes`, all the pieces go to the folder that `make_folder` gives.
    SampleStore(std::size_t count, std::size_t max_bytes, std::function<fs::path()> make_folder);

    /// Any thread may call this.
    void add(std::size_t index, const Piece& piece);

    std::size_t bytes_in_memory() const { return bytes_; }
    corpus::Corpus corpus() &&;

private:
    std::size_t digits_;
    std::size_t max_bytes_;
    std::function<fs::path()> make_folder_;
    std::mutex mutex_;
    std::map<std::string, std::string> in_memory_;
    std::size_t bytes_ = 0;
    fs::path folder_;
};

} // namespace rostrum::graph
