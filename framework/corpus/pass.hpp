#pragma once

#include "corpus/source.hpp"

namespace rostrum::corpus {

/// Lists in order, reads and works in parallel, and commits in order, with few batches in flight.
class Pass {
public:
    using Work = std::function<Commit(Score&, const Faults&)>;

    /// With no `work`, entries are digested and not decoded. With `wanted`, only those that it
    /// accepts are read.
    Pass(const Corpus& corpus, Work work, NameFilter wanted = {});

    Tally run();

private:
    struct Batch;
    /// What a worker reuses from piece to piece.
    struct Workspace {
        std::string bytes;
        Score score;
        Faults faults;
        std::size_t notes = 0;
    };

    Batch gather(std::size_t count);
    void process(Batch& batch);
    std::unique_ptr<Workspace> borrow_workspace();
    bool load(const Entry& entry, Workspace& space, Batch& batch) const;
    void use(const Entry& entry, Workspace& space, Batch& batch) const;
    void flow(std::size_t step, Score& score, Workspace& space, Batch& batch) const;
    void skip(Skipped skipped, std::size_t Tally::* cause, std::size_t next_step,
              Batch& batch) const;
    void commit(Batch& batch);
    void conclude() const;

    const Source& source_;
    std::span<const Corpus::Step> steps_;
    Work work_;
    NameFilter wanted_;
    bool takes_digest_;
    bool may_be_unreadable_;
    Cursor cursor_;
    std::deque<Entry> ready_;
    std::mutex spare_mutex_;
    std::vector<std::unique_ptr<Workspace>> spare_;
    Tally tally_;
    /// Everything skipped, also what a subset leaves out of the tally.
    std::vector<Skipped> all_skipped_;
    std::size_t readable_ = 0;
    std::string digests_;
};

} // namespace rostrum::corpus
