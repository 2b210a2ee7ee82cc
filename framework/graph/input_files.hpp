#pragma once

#include "graph/job.hpp"

namespace rostrum::graph {

/// The files that a run reads, which it must not replace or delete.
class InputFiles {
public:
    /// The sources among `vertices` must have run.
    InputFiles(const std::vector<const Vertex*>& vertices, const Execution& outcome,
               const fs::path& real_out);

    /// The vertex that reads the file at this real path, or null.
    const Vertex* reader_of(const fs::path& file);

private:
    void list_corpora();

    /// Files and folders by their real paths.
    std::map<fs::path, const Vertex*> paths_;
    /// A large corpus is costly to resolve, so that waits until a music file is asked about.
    std::vector<std::pair<const Vertex*, corpus::Corpus>> unlisted_;
};

} // namespace rostrum::graph
